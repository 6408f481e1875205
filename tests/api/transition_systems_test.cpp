#include <fmt/format.h>
#include <gmock/gmock.h>

#include <list>
#include <squall/transition_systems.hpp>

#include "tests/support/device_test.hpp"
#include "tests/support/lts_oracle.hpp"
#include "tests/support/random_model.hpp"
#include "tests/support/run_squall.hpp"
#include "tests/support/scratch_file.hpp"

namespace squall::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

SQUALL_DEVICE_SUITE(Systems);

constexpr Equivalence kEquivalences[] = {Equivalence::Strong, Equivalence::Branching};

Model load(const Lts& lts) { return load_model(ScratchFile("system.aut", to_aut(lts)).path()); }

Model load(const Network& network) {
  std::list<ScratchFile> files;
  std::vector<std::string> paths;
  paths.reserve(network.components.size());
  for (const Lts& component : network.components)
    paths.push_back(files.emplace_back("p.aut", to_aut(component)).path());
  return load_model(ScratchFile("network.exp", to_exp(network, paths)).path());
}

std::string describe(const std::vector<int>& parts) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) text += fmt::format("{}p_{}={}", i == 0 ? "" : ", ", i + 1, parts[i]);
  return text;
}

TEST_P(Systems, NetworksMatchTheOracleAndTracesReplay) {
  for (int seed = 0; seed < case_count(80); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Network network = random_network(random);
    std::vector<int> distances;
    std::vector<std::vector<int>> parts;
    const Lts lts = compose(network, distances, parts);
    std::set<int> deadlocks;
    std::map<std::string, int> numbers;
    for (int state = 0; state < lts.states; ++state) numbers[describe(parts[state])] = *deadlocks.insert(state).first;
    for (const auto& transition : lts.transitions) deadlocks.erase(std::get<0>(transition));

    const Model model = load(network);
    const ModelSize size = explore(model, options()).model;
    EXPECT_EQ(size.states, lts.states);
    EXPECT_EQ(size.transitions, lts.transitions.size());
    EXPECT_EQ(size.deadlocks, deadlocks.size());
    const Lts quotient = quotient_of(lts, true);
    const ModelSize reduced = reduce(model, {Equivalence::Branching}, options()).quotient;
    EXPECT_EQ(reduced.states, quotient.states);
    EXPECT_EQ(reduced.transitions, quotient.transitions.size());

    const SearchReport found = search(model, {.deadlock = true}, options());
    ASSERT_EQ(found.finding, deadlocks.empty() ? Finding::Nothing : Finding::Deadlock);
    if (deadlocks.empty()) continue;
    EXPECT_EQ(found.trace.size(), distances[*deadlocks.begin()]);
    int state = numbers.at(found.initial_state);
    EXPECT_EQ(state, 0);
    for (const Step& step : found.trace) {
      EXPECT_TRUE(lts.transitions.contains({state, step.action, numbers.at(step.state)}));
      state = numbers.at(step.state);
    }
    EXPECT_TRUE(deadlocks.contains(state));
  }
}

TEST_P(Systems, QuotientsMatchTheOracle) {
  for (int seed = 0; seed < case_count(100); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Lts lts = random_lts(random, 60);
    const Model model = load(lts);
    for (const Equivalence equivalence : kEquivalences) {
      const ScratchFile exported("quotient.aut");
      const Lts expected = quotient_of(lts, equivalence == Equivalence::Branching);
      const ModelSize size = reduce(model, {equivalence, exported.path()}, options()).quotient;
      EXPECT_EQ(size.states, expected.states);
      EXPECT_EQ(size.transitions, expected.transitions.size());
      EXPECT_TRUE(compare(load_model(exported.path()), load(expected)).equivalent);
    }
  }
}

TEST_P(Systems, TheFormulaTellsInequivalentSystemsApart) {
  for (int seed = 0; seed < case_count(60); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Lts first = random_lts(random, 14);
    Lts second = first;
    second.transitions.insert(
        {random.between(0, first.states - 1), random.one_in(2) ? "" : "a", random.between(0, first.states - 1)});
    const Lts both = side_by_side(first, second);
    for (const Equivalence equivalence : kEquivalences) {
      const std::vector<int> classes = bisimulation_classes(both, equivalence == Equivalence::Branching);
      const CompareReport report = compare(load(first), load(second), equivalence, options());
      ASSERT_EQ(report.equivalent, classes[0] == classes[first.states]);
      const std::set<int> holds = satisfying_states(both, report.difference);
      EXPECT_EQ(holds.contains(0), !report.equivalent);
      EXPECT_FALSE(holds.contains(first.states));
    }
  }
}

// Two rings of 100,000 states, in step. Only where a ring closes does it show, so refinement takes 100,000 rounds.
TEST_P(Systems, LargeDeepComponents) {
  const int states = model_size(100'000, 1000);
  Lts ring{states, {}};
  for (int state = 0; state < states; ++state)
    ring.transitions.emplace(state, state == 0 ? "a" : "c", (state + 1) % states);
  const Model model = load(Network{{ring, ring}, {{"a", {0, 1}}, {"c", {0, 1}}}});
  EXPECT_EQ(reduce(model, {Equivalence::Strong}, options()).quotient.states, states);
  EXPECT_EQ(reduce(model, {Equivalence::Branching}, options()).quotient.states, 1);
}

TEST_P(Systems, Examples) {
  const Search monitored{.monitor = "models/mutex_monitor.aut"};
  EXPECT_EQ(search(load_model("models/mutex.exp"), monitored, options()).finding, Finding::Nothing);
  const SearchReport faulty = search(load_model("models/mutex_faulty.exp"), monitored, options());
  EXPECT_EQ(faulty.finding, Finding::Violation);
  EXPECT_EQ(faulty.trace.size(), 6);
  EXPECT_EQ(search(load_model("models/dining.exp"), {.deadlock = true}, options()).trace.size(), 4);
  const DecomposeReport crossing = decompose(load_model("models/crossing.exp"), options());
  EXPECT_EQ(crossing.sccs, 1);
  EXPECT_EQ(crossing.mecs, 1);
}

TEST_P(Systems, TracesInAPrismModel) {
  const Model model = parse_model(
      "dtmc module m x : [0..9]; [step] x<9 -> 0.5:(x'=x+1) + 0.5:(x'=min(9,x+3)); endmodule label \"far\" = x=7;");
  const SearchReport far = search(model, {.condition = "\"far\""}, options());
  EXPECT_EQ(far.finding, Finding::Condition);
  ASSERT_EQ(far.trace.size(), 3);
  EXPECT_EQ(far.trace.back().action, "step");
  EXPECT_EQ(far.trace.back().state, "x=7");
  EXPECT_EQ(search(model, {.deadlock = true}, options()).trace.size(), 3);
  EXPECT_EQ(search(model, {.condition = "x>9"}, options()).finding, Finding::Nothing);
}

TEST_P(Systems, AReducedMarkovModelGivesTheSameAnswers) {
  for (int seed = 0; seed < case_count(60); ++seed) {
    Random random(seed);
    const RandomModel drawn =
        random_model(random, {.type = random.pick(std::vector{ModelType::Dtmc, ModelType::Ctmc, ModelType::Mdp})});
    const std::string text =
        fmt::format("{}\nlabel \"goal\" = {};\nrewards {} : 2; [] true : 0.5; endrewards", drawn.text,
                    random_region(random, drawn).text, random_region(random, drawn).text);
    SCOPED_TRACE(text);
    const Model model = parse_model(text);
    Query query{.formulas = {"Pmax=? [ F \"goal\" ]", "Pmin=? [ F<=3 \"goal\" ]", "Rmin=? [ F \"goal\" ]",
                             "Rmax=? [ I=2 ]", "Rmax=? [ C<=2 ]"}};
    const CheckReport whole = check(model, query, options());
    const ScratchFile exported("quotient.umb");
    reduce(model, {.export_to = exported.path()}, options());
    const CheckReport reread = check(load_model(exported.path()), query, options());
    query.reduce = true;
    for (const CheckReport& other : {check(model, query, options()), reread}) {
      for (std::size_t i = 0; i < whole.results.size(); ++i) {
        ASSERT_FALSE(whole.results[i].error || other.results[i].error) << query.formulas[i];
        EXPECT_LE(other.results[i].lower, whole.results[i].upper) << query.formulas[i];
        EXPECT_GE(other.results[i].upper, whole.results[i].lower) << query.formulas[i];
      }
    }
  }
}

TEST_P(Systems, OnlyEqualProbabilitiesMerge) {
  const auto blocks = [](const std::string& first, const std::string& second) {
    const std::string text = fmt::format(
        "dtmc module m s : [0..5]; [] s=0 -> 0.5:(s'=1) + 0.5:(s'=2); [] s=1 -> {}; [] s=2 -> {}; [] s>2 -> true; "
        "endmodule "
        "label \"won\" = s=3 | s=4;",
        first, second);
    return reduce(parse_model(text), {}, options()).quotient.states;
  };
  EXPECT_EQ(blocks("0.1:(s'=3) + 0.2:(s'=4) + 0.7:(s'=5)", "0.3:(s'=3) + 0.7:(s'=5)"), 4);
  EXPECT_EQ(blocks("0.5:(s'=3) + 0.5:(s'=5)", "0.5:(s'=3) + 1e-40:(s'=4) + 0.5-1e-40:(s'=5)"), 5);
  EXPECT_EQ(blocks("1/3:(s'=3) + 2/3:(s'=5)", "0.33333333333333333333:(s'=3) + 0.66666666666666666667:(s'=5)"), 5);
}

TEST(SystemErrors, NameTheirCause) {
  const auto monitor_fault = [](const std::string& text, const std::string& message) {
    const ScratchFile monitor("monitor.aut", text);
    EXPECT_THAT([&] { search(load_model("models/mutex.exp"), {.monitor = monitor.path()}); },
                ThrowsMessage<InvalidInput>(HasSubstr(message)));
  };
  monitor_fault("des (0, 1, 2)\n(0, \"enter_1\", 1)\n", "no error state");
  monitor_fault("des (0, 2, 2)\n(0, \"entr_1\", 1)\n(1, \"error\", 1)\n", "did you mean 'enter_1'");
  const ScratchFile part("p.aut", "des (0, 1, 1)\n(0, a, 0)\n");
  const ScratchFile network("n.exp",
                            fmt::format("-- caf\xc3\xa9\npar using a * a -> a in \"{}\" end par", part.path()));
  EXPECT_THAT([&] { load_model(network.path()); },
              ThrowsMessage<InvalidInput>(HasSubstr("n.exp:2:11: error: this vector has 2")));
}

TEST(SystemCommands, AFindingExitsWithOne) {
  EXPECT_EQ(run_squall({"explore", "models/dining.exp", "--deadlock"}).status, 1);
  EXPECT_EQ(run_squall({"explore", "models/crossing.exp", "--deadlock"}).status, 0);
  EXPECT_EQ(run_squall({"compare", "models/mutex.exp", "models/mutex_faulty.exp"}).status, 1);
  EXPECT_EQ(run_squall({"compare", "models/mutex.exp", "models/mutex.exp", "--equivalence", "branching"}).status, 0);
}

}  // namespace
}  // namespace squall::test
