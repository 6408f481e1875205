// Building once and querying many times, from a model or from arrays.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <Eigen/Sparse>
#include <future>
#include <squall/state_space.hpp>

#include "kernels/engine.hpp"
#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"
#include "tests/support/measures.hpp"
#include "tests/support/statistics.hpp"

namespace squall::test {
namespace {

using squall::StateSpace;  // Not that of the oracles.
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// From 0, either bet on the goal 2 against the trap 3, or walk to 1 and back. State 4 is unreachable, and 3 has no
/// row.
struct Gamble {
  std::vector<int> first_choice{0, 2, 4, 5, 6, 7};
  std::vector<int> first_entry{0, 4, 5, 6, 8, 9, 9, 10};
  std::vector<int> columns{3, 2, 3, 4, 1, 0, 2, 3, 2, 0};
  std::vector<double> values{0.25, 0.5, 0.25, 0, 1, 1, 0.75, 0.25, 1, 1};
  std::vector<std::uint8_t> goal{0, 0, 7, 0, 0};
  std::vector<double> cost{1, 2, 4, 8, 0, 0, 16};

  [[nodiscard]] ArrayModel arrays() const {
    return {.type = ArrayModel::Type::Mdp,
            .transitions = {first_entry, columns, values},
            .first_choice = first_choice,
            .labels = {{"goal", goal}},
            .rewards = {{.name = "cost", .choices = cost}}};
  }
};

constexpr const char* kBestChance = "Pmax=? [ F \"goal\" ]";

/// A fair walk on 0..n, which reaches n from s with probability s/n.
Model walk(int n) {
  return parse_model(fmt::format(
      "dtmc module m s : [0..{0}] init 1; [] s>0 & s<{0} -> 0.5 : (s'=s-1) + 0.5 : (s'=s+1); endmodule", n));
}

SQUALL_DEVICE_SUITE(Built);

TEST_P(Built, ArraysKeepTheirNumbers) {
  const StateSpace space(Gamble().arrays(), options());
  EXPECT_EQ(space.report().model.states, 5U);
  EXPECT_EQ(space.report().model.deadlocks, 1U);
  EXPECT_EQ(space.states().choices(1).size(), 2U);
  EXPECT_EQ(space.states().first_choice(5), 7U);
  const Result result =
      space.check(Query{.formulas = {kBestChance}, .with_values = true, .with_strategy = true}).results[0];
  EXPECT_TRUE(encloses(result.values.at(4), Exact{ratio(3, 4)}));
  EXPECT_THAT(result.strategy.value_or(Strategy{}).afterwards, ElementsAre(1, 1, 0, 0, 0));
  EXPECT_TRUE(encloses(space.check("Rmin=? [ F state=2 | \"deadlock\" ]"), Rational(1)));
}

TEST_P(Built, BadArraysAreNamed) {
  const auto expect_rejected = [](const std::function<void(Gamble&)>& spoil, const std::string& reason) {
    Gamble gamble;
    spoil(gamble);
    EXPECT_THAT([&] { StateSpace(gamble.arrays(), options()); }, ThrowsMessage<InvalidInput>(HasSubstr(reason)));
  };
  expect_rejected([](Gamble& g) { g.columns[4] = 5; }, "columns[4]");
  expect_rejected([](Gamble& g) { g.columns[5] = -1; }, "columns[5]");
  expect_rejected([](Gamble& g) { g.columns.pop_back(); }, "length");
  expect_rejected([](Gamble& g) { g.first_entry[2] = 3; }, "first_entry[2]");
  expect_rejected([](Gamble& g) { g.first_entry[1] = -4; }, "first_entry[1]");
  expect_rejected([](Gamble& g) { g.first_entry.back() = 11; }, "first_entry[7]");
  expect_rejected([](Gamble& g) { g.first_choice[2] = 2; }, "first_choice[2]");
  expect_rejected([](Gamble& g) { g.values[3] = -0.0001; }, "values[3]");
  expect_rejected([](Gamble& g) { g.values[1] = std::nan(""); }, "values[1]");
  expect_rejected([](Gamble& g) { g.values[6] = 0.5; }, "state 1");
  expect_rejected([](Gamble& g) { g.values[5] = 0; }, "state 1");
  expect_rejected([](Gamble& g) { g.goal.pop_back(); }, "\"goal\"");
  expect_rejected([](Gamble& g) { g.cost[2] = -1; }, "reward 2");
}

TEST_P(Built, EigenMatricesOfEitherOrder) {
  Eigen::SparseMatrix<double> rates(3, 3);
  rates.insert(0, 2) = 3;
  rates.insert(0, 1) = 1;
  rates.insert(1, 0) = 2;
  const std::vector<double> per_jump{1, 1, 1};
  for (const SparseMatrix& matrix :
       {from_eigen(rates), from_eigen(Eigen::SparseMatrix<double, Eigen::RowMajor>(rates))}) {
    const StateSpace space(
        {.type = ArrayModel::Type::Ctmc, .transitions = matrix, .rewards = {{.name = "jumps", .choices = per_jump}}},
        options());
    EXPECT_TRUE(encloses(space.check("T=? [ F state=2 ]"), ratio(1, 2)));
    EXPECT_TRUE(encloses(space.check("R=? [ C ]"), ratio(5, 3)));
  }
}

TEST_P(Built, ArraysOnTheGpu) {
  const Gamble gamble;
  ArrayModel arrays = gamble.arrays();
  arrays.transitions.residence = Residence::Gpu;
  if (GetParam() == Device::Cpu) {
    EXPECT_THROW(StateSpace(arrays, options()), InvalidInput);
    return;
  }
  kernels::Monitor monitor;
  const auto engine = kernels::gpu::make_engine(monitor, 0);
  const kernels::Buffer<int> first_entry(engine->memory(), gamble.first_entry);
  const kernels::Buffer<int> columns(engine->memory(), gamble.columns);
  const kernels::Buffer<int> first_choice(engine->memory(), gamble.first_choice);
  const kernels::Buffer<double> values(engine->memory(), gamble.values);
  const kernels::Set goal(engine->memory(), gamble.goal);
  engine->enter_stage("");
  arrays.transitions = {{first_entry.view().data, first_entry.size()},
                        {columns.view().data, columns.size()},
                        {values.view().data, values.size()},
                        Residence::Gpu};
  arrays.first_choice = {first_choice.view().data, first_choice.size()};
  arrays.labels = {{"goal", {goal.view().data, goal.size()}}};
  arrays.rewards = {};
  const StateSpace space(arrays);
  EXPECT_EQ(space.report().device, Device::Gpu);
  EXPECT_TRUE(encloses(space.check(kBestChance), ratio(3, 4)));
}

TEST_P(Built, SingleStages) {
  const StateSpace space(Gamble().arrays(), options());
  EXPECT_THAT(space.sccs().class_of_state, ElementsAre(0, 0, 1, 2, 3));
  EXPECT_THAT(space.mecs().class_of_state, ElementsAre(0, 0, 1, 2, Partition::kNoClass));
  EXPECT_EQ(space.mecs().classes, 3U);

  const StateSpace twins(parse_model("dtmc module m s : [0..3]; [] s=0 -> 0.3 : (s'=1) + 0.7 : (s'=2);"
                                     "[] s>0 -> (s'=3); endmodule label \"end\" = s=3;"),
                         options());
  EXPECT_THAT(twins.bisimulation().class_of_state, ElementsAre(0, 1, 1, 2));
  EXPECT_TRUE(encloses(twins.check("P=? [ F s=1 ]"), ratio(3, 10)));

  const Model crossing = load_model("models/crossing.exp");
  EXPECT_EQ(StateSpace(crossing, options()).bisimulation(Equivalence::Branching, options()).classes,
            reduce(crossing, {Equivalence::Branching}).quotient.states);
}

TEST_P(Built, ValuesOfChoicesAndTheSystem) {
  const StateSpace space(Gamble().arrays(), options());
  const Result result = space.check(Query{.formulas = {kBestChance}, .with_choice_values = true}).results[0];
  const std::vector<int> quarters{2, 3, 3, 3, 4, 0, 3};
  ASSERT_EQ(result.choice_values.size(), quarters.size());
  for (std::size_t choice = 0; choice < quarters.size(); ++choice)
    EXPECT_TRUE(encloses(result.choice_values[choice], Exact{ratio(quarters[choice], 4)})) << choice;
  EXPECT_TRUE(space.check(Query{.formulas = {"Pmax=? [ F<=3 state=2 ]"}, .with_choice_values = true}).results[0].error);

  const auto system = check(walk(8), Query{.formulas = {"P=? [ F s=8 ]"}, .with_system = true}, options())
                          .results[0]
                          .system.value_or(LinearSystem{});
  ASSERT_EQ(system.matrix.rows(), 7U);
  EXPECT_EQ(system.row_of_state.at(8), LinearSystem::kNoRow);
  std::vector<double> x(7);
  for (int state = 1; state < 8; ++state) x.at(system.row_of_state[state]) = state / 8.0;
  for (std::size_t row = 0; row < 7; ++row) {
    double product = 0;
    for (auto entry = system.matrix.first_entry[row]; entry < system.matrix.first_entry[row + 1]; ++entry)
      product += system.matrix.values[entry] * x[system.matrix.columns[entry]];
    EXPECT_EQ(product, system.right_side[row]);
  }
}

TEST_P(Built, AMaskIsTheModelWithoutThoseChoices) {
  for_flat_models(20, {ModelType::Mdp}, false, [](Random& random, const FlatModel& model) {
    const StateSpace space(parse_model(to_prism(model)), options());
    FlatModel part = model;
    std::vector<std::uint8_t> mask;
    for (int state = 0; state < model.size(); ++state) {
      part.choices[state].clear();
      part.choice_rewards[state].clear();
      for (const Choice& choice : space.states().choices(state)) {
        mask.push_back(part.choices[state].empty() && mask.size() + 1 == space.states().first_choice(state + 1)
                           ? 1
                           : !random.one_in(2));
        if (mask.back() == 0) continue;
        part.choices[state].push_back(model.choices[state][choice_position(choice)]);
        part.choice_rewards[state].push_back(model.choice_rewards[state][choice_position(choice)]);
      }
    }
    const Condition goal = random_condition(random, model, 1);
    for (const Measure& measure : {unbounded_reward_measures(goal).front(), long_run_measures(goal).front(),
                                   random.pick(bounded_reward_measures(Rational(2))),
                                   random.pick(path_measures(random_condition(random, model, 3), goal, {}))}) {
      const Optimum optimum = random.one_in(2) ? Optimum::Min : Optimum::Max;
      const Query query{.formulas = {measure.query(model.type, optimum)},
                        .with_values = true,
                        .with_strategy = true,
                        .choice_mask = mask};
      const Result result = space.check(query).results[0];
      const ExactValues exact = measure.solve(QueryOracle(part, optimum));
      const std::vector<std::uint32_t> chosen = result.strategy.value_or(Strategy{}).afterwards;
      for (int state = 0; state < model.size(); ++state) {
        EXPECT_TRUE(encloses(result.values.at(state), exact[state])) << result.property;
        EXPECT_TRUE(chosen.empty() || mask[space.states().first_choice(state) + chosen[state]] != 0);
      }
    }
  });
}

TEST_P(Built, BadMasksAreRejected) {
  const StateSpace space(Gamble().arrays(), options());
  const auto fault = [&](const std::vector<std::uint8_t>& mask) -> std::string {
    const auto error = space.check(Query{.formulas = {kBestChance}, .choice_mask = mask}).results[0].error;
    return error ? error->what() : "";
  };
  EXPECT_THAT(fault({1, 1}), HasSubstr("2 elements, not 7"));
  EXPECT_THAT(fault({1, 1, 0, 0, 1, 1, 1}), HasSubstr("state 1"));
}

TEST_P(Built, AWarmStartSavesSweepsAndAWrongOneIsHarmless) {
  const StateSpace space(walk(12), options());
  const Options counting{.method = Method::Jacobi, .statistics = true};
  Query query{.formulas = {"P=? [ F s=12 ]"}, .with_values = true};
  const CheckReport cold = space.check(query, counting);
  query.warm_start = cold.results[0].values;
  const CheckReport warm = space.check(query, counting);
  EXPECT_TRUE(encloses(warm.results[0], ratio(1, 12)));
  EXPECT_LT(statistic(warm, "sweeps") * 10, statistic(cold, "sweeps"));
  for (const Interval wrong : {Interval{0.9, 0.9}, {1e-9, 1}, {-1, 5}, {std::nan(""), 1}, {1e90, 1e90}}) {
    const std::vector guess(13, wrong);
    query.warm_start = guess;
    EXPECT_TRUE(encloses(space.check(query).results[0], ratio(1, 12)));
  }
}

TEST_P(Built, ThreadsMayShareASpaceOrBuildTheirOwn) {
  const Model model = walk(40);
  const StateSpace shared(model, options());
  std::vector<std::future<void>> threads;
  for (int goal = 37; goal <= 40; ++goal) {
    threads.push_back(std::async(std::launch::async, [&, goal] {
      const std::string formula = fmt::format("P=? [ F s={} ]", goal);
      for (int round = 0; round < case_count(5); ++round) {
        EXPECT_TRUE(encloses(shared.check(formula), ratio(1, goal)));
        EXPECT_TRUE(encloses(check(model, formula, options()), ratio(1, goal)));
      }
    }));
  }
}

TEST_P(Built, CancellingLeavesTrueBoundsAndAUsableSpace) {
  const int length = model_size(20'000, 2000);
  const StateSpace space(walk(length), options());
  // Plain Jacobi sweeps are far from done when the first progress is reported.
  const Options cancelling{.method = Method::Jacobi, .progress = [](const Progress& now) { return !now.gap; }};
  const Result cut = space.check(Query{.formulas = {fmt::format("P=? [ F s={} ]", length)}}, cancelling).results[0];
  ASSERT_TRUE(cut.error);
  EXPECT_THAT(cut.error->what(), HasSubstr(fmt::format("{} states", length + 1)));
  EXPECT_LE(cut.lower, 1.0 / length);
  EXPECT_GE(cut.upper, 1.0 / length);
  EXPECT_THAT([&] { space.check("P=? [ F s=9 ]", {.deadline = std::chrono::steady_clock::now()}); },
              ThrowsMessage<GaveUp>(HasSubstr("out of time")));
  EXPECT_TRUE(encloses(space.check("P=? [ F s=10 ]"), ratio(1, 10)));
}

}  // namespace
}  // namespace squall::test
