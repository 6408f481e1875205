// The oracles judge Squall, so they are first held against known values and against brute force.

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>

#include "tests/support/bounds.hpp"
#include "tests/support/exact_oracle.hpp"
#include "tests/support/flat_model.hpp"
#include "tests/support/graph_oracle.hpp"
#include "tests/support/random_model.hpp"

namespace squall::test {
namespace {

using testing::UnorderedElementsAre;

/// 0, 1 and 2 form one SCC, of which only 0 and 1 are an end component. 3 and 4 absorb.
Choices leaky_cycle() {
  return {{uniform({1})}, {uniform({0}), uniform({2, 3})}, {uniform({0, 3, 4, 4})}, {uniform({3})}, {uniform({4})}};
}

/// The best of all memoryless strategies, found by fixing one state's choice after another.
Rational try_every_policy(const Choices& choices, const StateSet& goal, Optimum optimum) {
  const auto open = std::ranges::find_if(choices, [](const auto& options) { return options.size() > 1; });
  if (open == choices.end()) return until_oracle(choices, StateSet(goal.size(), true), goal, optimum).front();
  Values candidates;
  for (const auto& choice : *open) {
    auto restricted = choices;
    restricted[open - choices.begin()] = {choice};
    candidates.push_back(try_every_policy(restricted, goal, optimum));
  }
  return *(optimum == Optimum::Max ? std::max_element(candidates.begin(), candidates.end())
                                   : std::min_element(candidates.begin(), candidates.end()));
}

TEST(Oracle, DecomposesALeakyCycle) {
  const auto states = [](auto... members) { return UnorderedElementsAre(members...); };
  EXPECT_THAT(scc_oracle(leaky_cycle()), UnorderedElementsAre(states(0, 1, 2), states(3), states(4)));
  EXPECT_THAT(bottom_scc_oracle(leaky_cycle()), UnorderedElementsAre(states(3), states(4)));
  EXPECT_THAT(mec_oracle(leaky_cycle()), UnorderedElementsAre(states(0, 1), states(3), states(4)));
}

TEST(Oracle, SolvesALeakyCycle) {
  const StateSet anywhere(5, true);
  const StateSet goal{false, false, false, true, false};
  // x = 1/2 + 1/2 (x/4 + 1/4)
  EXPECT_EQ(until_oracle(leaky_cycle(), anywhere, goal, Optimum::Max).front(), ratio(5, 7));
  EXPECT_EQ(until_oracle(leaky_cycle(), anywhere, goal, Optimum::Min).front(), Rational(0));
  EXPECT_EQ(until_oracle(leaky_cycle(), {true, true, false, true, true}, goal, Optimum::Max).front(), ratio(1, 2));
}

TEST(Oracle, ComponentsAreTheClassesOfMutualReachability) {
  for (int seed = 0; seed < case_count(20); ++seed) {
    Random random(seed);
    const auto choices = random_model(random, {.type = ModelType::Mdp, .min_states = 8}).space.choices;
    std::vector<StateSet> ancestors;
    for (std::size_t state = 0; state < choices.size(); ++state) {
      StateSet only(choices.size());
      only[state] = true;
      ancestors.push_back(can_reach(choices, only, Quantifier::SomeChoice));
    }
    std::size_t covered = 0;
    for (const auto& component : scc_oracle(choices)) {
      std::vector<int> expected;
      for (int state = 0; state < std::ssize(choices); ++state) {
        if (ancestors[state] == ancestors[component.front()]) expected.push_back(state);
      }
      EXPECT_THAT(component, testing::UnorderedElementsAreArray(expected)) << "seed " << seed;
      covered += component.size();
    }
    EXPECT_EQ(covered, choices.size());
  }
}

TEST(Oracle, PolicyIterationFindsTheBestOfAllPolicies) {
  constexpr int kStates = 7;
  for (int seed = 0; seed < case_count(40); ++seed) {
    Random random(seed);
    // The last two states absorb, and the very last is the goal.
    Choices choices(kStates - 2);
    const auto anywhere = [&] { return random.between(0, kStates - 1); };
    for (auto& options : choices) {
      options = {uniform({anywhere(), anywhere()}), uniform({anywhere(), anywhere(), anywhere()})};
    }
    choices.push_back({uniform({kStates - 2})});
    choices.push_back({uniform({kStates - 1})});
    StateSet goal(kStates);
    goal.back() = true;
    for (const auto optimum : {Optimum::Min, Optimum::Max}) {
      EXPECT_EQ(until_oracle(choices, StateSet(kStates, true), goal, optimum).front(),
                try_every_policy(choices, goal, optimum))
          << "seed " << seed;
    }
  }
}

TEST(Oracle, RandomModelsHaveDistributionsThatSumToOne) {
  for (int seed = 0; seed < case_count(20); ++seed) {
    Random random(seed);
    const auto model = random_model(random, {.type = seed % 2 == 0 ? ModelType::Dtmc : ModelType::Mdp, .stiff = true});
    for (const auto& options : model.space.choices) {
      for (const auto& distribution : options) {
        Rational sum;
        for (const auto& [target, weight] : distribution) sum += weight;
        ASSERT_EQ(sum, Rational(1)) << model.text;
      }
    }
  }
}

TEST(Oracle, WideModelsNeedOver200Bits) {
  Random random(0);
  std::size_t bits = 0;
  for (const auto& variable : random_model(random, {.wide = true}).description.variables) {
    bits += std::bit_width(static_cast<unsigned>(variable.high - variable.low));
  }
  EXPECT_GT(bits, 200U);
}

TEST(Oracle, BoundsAreJudgedWithoutTolerance) {
  const auto result = [](double lower, double upper) {
    Result bounded;
    bounded.lower = lower;
    bounded.value = (lower + upper) / 2;
    bounded.upper = upper;
    return bounded;
  };
  EXPECT_TRUE(encloses(result(0.3333333, 0.3333334), ratio(1, 3)));
  EXPECT_TRUE(encloses(result(0, 0), Rational(0)));
  EXPECT_FALSE(encloses(result(1.0 / 3, 1.0 / 3), ratio(1, 3)));
  EXPECT_FALSE(encloses(result(0.33333, 0.33334), ratio(1, 3)));
}

}  // namespace
}  // namespace squall::test
