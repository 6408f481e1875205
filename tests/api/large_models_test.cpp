// Models large enough for the parallel paths, and for the limits at which data changes its layout.

#include <fmt/format.h>

#include <algorithm>

#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"
#include "tests/support/flat_model.hpp"
#include "tests/support/graph_oracle.hpp"

namespace squall::test {
namespace {

using Answers = std::vector<std::pair<std::string, Rational>>;

/// With one thread and with four, where there are threads to choose.
std::vector<Options> with_each_thread_count(Options options) {
  options.threads = 4;
  std::vector<Options> all{options};
  options.threads = 1;
  if (options.device == Device::Cpu) all.push_back(options);
  return all;
}

void expect_answers(const Model& model, const Answers& answers, const Options& options) {
  SCOPED_TRACE(fmt::format("{} threads, method {}, layout {}", options.threads, static_cast<int>(options.method),
                           static_cast<int>(options.layout)));
  Query query;
  for (const auto& [formula, exact] : answers) query.formulas.push_back(formula);
  const auto results = check(model, query, options).results;
  for (std::size_t index = 0; index < answers.size(); ++index)
    EXPECT_TRUE(encloses(results.at(index), answers[index].second));
}

void expect_with_each_thread_count(const std::string& text, const Answers& answers, const Options& options) {
  const auto model = parse_model(text);
  for (const auto& chosen : with_each_thread_count(options)) expect_answers(model, answers, chosen);
}

void expect_with_each_method_and_layout(const std::string& text, const Answers& answers, const Options& options) {
  const auto model = parse_model(text);
  for (int index = 0; Options chosen : with_each_method_and_layout(options)) {
    chosen.threads = index++ % 2 == 0 ? 4 : 1;
    expect_answers(model, answers, chosen);
  }
}

/// An MDP in which every state is initial. `targets` draws one choice of a state.
void expect_components(int size, const std::function<std::vector<int>(Random&, int)>& targets, const Options& options) {
  for (int seed = 0; seed < case_count(1); ++seed) {
    Random random(seed);
    FlatModel model{.type = ModelType::Mdp, .choices = Choices(size), .initial_states = size};
    for (int state = 0; state < size; ++state) {
      for (int left = random.between(1, 2); left > 0; --left) {
        auto drawn = targets(random, state);
        for (int& target : drawn) target = std::clamp(target, 0, size - 1);
        model.choices[state].push_back(uniform(drawn));
      }
    }
    const auto parsed = parse_model(to_prism(model));
    const std::vector<std::uint64_t> expected{scc_oracle(model.choices).size(), bottom_scc_oracle(model.choices).size(),
                                              mec_oracle(model.choices).size()};
    for (const auto& chosen : with_each_thread_count(options)) {
      const auto report = decompose(parsed, chosen);
      EXPECT_EQ((std::vector{report.sccs, report.bottom_sccs, report.mecs}), expected)
          << "seed " << seed << ", " << chosen.threads << " threads";
    }
  }
}

/// Joins what `item` gives for 0 to `count` - 1.
std::string repeat(int count, std::string_view separator, const std::function<std::string(int)>& item) {
  std::string text = item(0);
  for (int index = 1; index < count; ++index) text.append(separator).append(item(index));
  return text;
}

Rational power(int base, unsigned exponent) { return {pow(boost::multiprecision::cpp_int(base), exponent)}; }

SQUALL_DEVICE_SUITE(LargeModels);

TEST_P(LargeModels, ComponentsOfASparseRandomGraph) {
  const int size = model_size(20'000, 2000);
  expect_components(
      size,
      [=](Random& random, int state) {
        const int far = random.between(0, size - 1);
        return random.one_in(8) ? std::vector{far, state + 1} : std::vector{random.one_in(20) ? state ^ 1 : far};
      },
      options());
}

TEST_P(LargeModels, ComponentsOfADeepGraph) {
  expect_components(
      model_size(10'000, 1000),
      [](Random& random, int state) {
        return std::vector{state + random.between(-6, 3), state + random.between(0, 3)};
      },
      options());
}

TEST_P(LargeModels, ComponentsOfLongChainsOfSmallCycles) {
  for (const int direction : {1, -1}) {
    expect_components(
        3 * model_size(3000, 300),
        [=](Random& random, int state) {
          const int around = state - state % 3 + (state + 1) % 3;
          return random.one_in(2) ? std::vector{around} : std::vector{around, state + 3 * direction};
        },
        options());
  }
}

TEST_P(LargeModels, ComponentsAroundAStateWithManyPredecessors) {
  const int size = 2 * model_size(10'000, 1000);
  expect_components(
      size,
      [=](Random& random, int state) {
        if (state == size / 2) return std::vector{0, size - 1};
        return random.one_in(3) ? std::vector{state ^ 1} : std::vector{size / 2, state + random.between(-1, 4)};
      },
      options());
}

TEST_P(LargeModels, ValuesAroundAStateWithManyPredecessors) {
  // A tree of depth 14. Its leaves may give up, or go on to a state that wins one time in three and else starts over.
  expect_with_each_thread_count(R"(mdp
    const L = 16384;
    module m
      n : [-2..2*L-1] init 1;
      [] n>0 & n<L -> 0.5 : (n'=2*n) + 0.5 : (n'=2*n+1);
      [] n>=L -> (n'=0);
      [] n>=L+L/2 -> (n'=-2);
      [] n=0 -> 1/3 : (n'=-1) + 2/3 : (n'=1);
    endmodule)",
                                {{"Pmin=? [ F n=-1 ]", ratio(1, 4)},
                                 {"Pmax=? [ F n=-1 ]", Rational(1)},
                                 {"Tmin=? [ F n=-1 ]", Rational(48)},
                                 {"Smax=? [ n=-2 ]", ratio(3, 4)},
                                 {"Pmin=? [ F<=16 n=-1 ]", ratio(1, 6)}},
                                options());
}

TEST_P(LargeModels, ValuesAlongALongChainOfSmallCycles) {
  const int length = model_size(10'000, 20);
  expect_with_each_thread_count(fmt::format(R"(dtmc
    const L = {};
    module m
      x : [0..L];
      back : bool;
      [] x<L & !back -> 1/3 : (x'=x+1) + 2/3 : (back'=true);
      [] back -> (back'=false);
    endmodule)",
                                            length),
                                {{"T=? [ F x=L ]", Rational(5 * length)}}, options());
}

// In the next four, x is a fair walk whatever y does.
TEST_P(LargeModels, RowsOfHundredsOfEntries) {
  const auto scatter = repeat(300, " + ", [](int y) { return fmt::format("1/600 : (y'={})", y); });
  expect_with_each_method_and_layout(
      fmt::format(R"(dtmc
    module m
      x : [0..3] init 1;
      y : [0..299];
      [] x>0 & x<3 & mod(y, 4)=0 -> 1/4 : (x'=x-1) + 1/4 : (x'=x+1) + {};
      [] x>0 & x<3 & mod(y, 4)>0 -> 1/4 : (x'=x-1) + 1/4 : (x'=x+1) + 1/2 : (y'=y-1);
    endmodule)",
                  scatter),
      {{"P=? [ F x=3 ]", ratio(1, 3)}, {"T=? [ F x=0 | x=3 ]", Rational(4)}, {"P=? [ F<=3 x=3 ]", ratio(1, 8)}},
      options());
}

TEST_P(LargeModels, RowsAndChoicesOfThousandsOfEntries) {
  const auto scatter = repeat(2000, " + ", [](int y) { return fmt::format("1/4000 : (y'={})", y); });
  const auto module = fmt::format(R"(
    module m
      x : [0..3] init 1;
      y : [0..1999];
      [] x>0 & x<3 & y=0 -> 1/4 : (x'=x-1) + 1/4 : (x'=x+1) + {0};
      [] x>0 & x<3 & y=0 -> 1/4 : (x'=x+1) + {0} + 1/4 : (x'=x-1);
      [] x>0 & x<3 & y>0 -> 1/4 : (x'=x-1) + 1/4 : (x'=x+1) + 1/2 : (y'=0);
    endmodule)",
                                  scatter);
  for (const std::string type : {"dtmc", "mdp"}) {
    expect_with_each_method_and_layout(
        type + module, {{"Tmax=? [ F x=0 | x=3 ]", Rational(4)}, {"Pmin=? [ F<=3 x=3 ]", ratio(1, 8)}}, options());
  }
}

TEST_P(LargeModels, StatesWithHundredsOfChoices) {
  // The fastest and the slowest command lie in the middle of the list.
  const auto commands = repeat(300, "\n", [](int index) {
    return fmt::format("[] x>0 & x<3 -> {0}/800 : (x'=x-1) + {0}/800 : (x'=x+1) + 1-{0}/400 : (y'=mod(y+{1}, 20));",
                       100 + (7 * index + 100) % 300, index);
  });
  expect_with_each_method_and_layout(fmt::format("mdp module m x : [0..3] init 1; y : [0..19]; {} endmodule", commands),
                                     {{"Tmin=? [ F x=0 | x=3 ]", ratio(800, 399)},
                                      {"Tmax=? [ F x=0 | x=3 ]", Rational(8)},
                                      {"Pmax=? [ F<=1 x=0 ]", ratio(399, 800)}},
                                     options());
}

TEST_P(LargeModels, MoreDistinctProbabilitiesThanCodes) {
  expect_with_each_method_and_layout(R"(dtmc
    formula p = 0.25 + (2*y + x) / 200003;
    module m
      x : [0..3] init 1;
      y : [0..19999];
      [] x>0 & x<3 -> p : (x'=x-1) + p : (x'=x+1) + (1-2*p)/2 : (y'=mod(2*y, 20000)) + (1-2*p)/2 : (y'=mod(2*y+1, 20000));
    endmodule)",
                                     {{"P=? [ F x=3 ]", ratio(1, 3)}}, options());
}

TEST_P(LargeModels, LongFairWalk) {
  const int start = model_size(5000, 100);
  expect_with_each_thread_count(fmt::format("dtmc const L = 4*{0}; module m x : [0..L] init {0};"
                                            "[] x>0 & x<L -> 0.5 : (x'=x-1) + 0.5 : (x'=x+1); endmodule",
                                            start),
                                {{"P=? [ F x=L ]", ratio(1, 4)}, {"T=? [ F x=0 | x=L ]", Rational(3 * start * start)}},
                                options());
}

TEST_P(LargeModels, StiffQueue) {
  // The long-run share of x is in proportion to 1000^-x.
  const unsigned room = model_size(2000, 150);
  const Rational empty = Rational(999) * power(1000, room) / (power(1000, room + 1) - Rational(1));
  Rational time_to_four;
  for (unsigned level = 1; level <= 4; ++level) time_to_four += (power(1000, level) - Rational(1)) / Rational(999);
  expect_with_each_thread_count(fmt::format(R"(ctmc
    module m
      x : [0..{0}];
      [arrive] x<{0} -> 1 : (x'=x+1);
      [serve] x>0 -> 1000 : (x'=x-1);
    endmodule
    rewards [serve] true : 1; endrewards)",
                                            room),
                                {{"S=? [ x=4 ]", empty / power(1000, 4)},
                                 {"R=? [ S ]", Rational(1000) * (Rational(1) - empty)},
                                 {"T=? [ F x=4 ]", time_to_four}},
                                options());
}

TEST_P(LargeModels, WellThatTakesLongerToLeaveThanADoubleCanCount) {
  // Both slopes are alike, so the first step from the middle decides the odds.
  expect_with_each_thread_count(fmt::format(R"(ctmc
    const L = {};
    module m
      x : [-L..L] init 0;
      [] x=0 -> 1 : (x'=1) + 2 : (x'=-1);
      [] x>0 & x<L -> 1 : (x'=x+1) + 10 : (x'=x-1);
      [] x<0 & x>-L -> 1 : (x'=x-1) + 10 : (x'=x+1);
    endmodule)",
                                            model_size(2000, 400)),
                                {{"P=? [ F x=L ]", ratio(1, 3)}, {"S=? [ x<0 ]", ratio(2, 3)}}, options());
}

TEST_P(LargeModels, IndependentMachines) {
  const auto machines = repeat(14, "\n", [](int index) {
    return fmt::format(
        "module m{0} up{0} : bool; [] !up{0} -> {1} : (up{0}'=true); [] up{0} -> 2 : (up{0}'=false); endmodule", index,
        index + 1);
  });
  expect_with_each_thread_count(
      "ctmc\n" + machines + " rewards up1 : 1; !up1 : 1; endrewards",
      {{"S=? [ up0 & up3 ]", ratio(2, 9)}, {"T=? [ F up4 ]", ratio(1, 5)}, {"R=? [ C<=0.25 ]", ratio(1, 4)}},
      options());
}

TEST_P(LargeModels, ManyModulesSynchronise) {
  // Every tenth module tosses a coin in the one step that all take together.
  const auto modules = repeat(50, "\n", [](int index) {
    return fmt::format("module m{0} x{0} : [0..2]; [go] x{0}=0 -> {1} : (x{0}'=1) + 1-{1} : (x{0}'=2); endmodule",
                       index, index % 10 == 9 ? 0.5 : 1);
  });
  const auto model = parse_model("dtmc\n" + modules);
  EXPECT_EQ(explore(model, options()).model.states, 33U);
  expect_answers(model, {{"P=? [ F x0=1 & x9=2 & x49=1 ]", ratio(1, 4)}}, options());
}

TEST_P(LargeModels, StatesOfEveryWidth) {
  constexpr int kSwitches = 14;
  for (const int bits : {1, 6, 12, 30}) {
    const auto switches = repeat(kSwitches, "\n", [=](int index) {
      return fmt::format("module m{0} x{0} : [0..{1}]; [] x{0}=0 -> (x{0}'={1}); endmodule", index, (1 << bits) - 1);
    });
    const auto model = parse_model("dtmc\n" + switches);
    for (const auto& chosen : with_each_thread_count(options())) {
      const auto size = explore(model, chosen).model;
      EXPECT_EQ(size.states, 1U << kSwitches) << bits << " bits a variable";
      EXPECT_EQ(size.transitions, (kSwitches << (kSwitches - 1)) + 1U) << bits << " bits a variable";
      expect_answers(model, {{"P=? [ x0=0 & x7=0 U x13>0 ]", ratio(1, 3)}}, chosen);
    }
  }
}

}  // namespace
}  // namespace squall::test
