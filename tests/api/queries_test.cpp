// Every kind of query on small random models: values, strategies and verdicts, in every state.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"
#include "tests/support/measures.hpp"

namespace squall::test {
namespace {

const std::vector kAllTypes{ModelType::Mdp, ModelType::Dtmc, ModelType::Mdp, ModelType::Ctmc};

Rational random_length(Random& random, const FlatModel& model) {
  return ratio(random.between(0, 5), model.type == ModelType::Ctmc ? 4 : 1);
}

Measures paths_within(Random& random, const FlatModel& model, const Window& window) {
  const auto left = random_condition(random, model, 3);
  return path_measures(left, random_condition(random, model, 1), window);
}

Measures unbounded_paths(Random& random, const FlatModel& model) { return paths_within(random, model, {}); }

Measures bounded_paths(Random& random, const FlatModel& model) {
  Window window;
  if (!random.one_in(3)) window.from = random_length(random, model);
  if (window.from.is_zero() || !random.one_in(3)) window.to = window.from + random_length(random, model);
  auto measures = paths_within(random, model, window);
  measures.push_back(next_measure(random_condition(random, model, 2)));
  return measures;
}

Measures unbounded_rewards(Random& random, const FlatModel& model) {
  return unbounded_reward_measures(random_condition(random, model, random.between(1, 2)));
}

Measures bounded_rewards(Random& random, const FlatModel& model) {
  return bounded_reward_measures(random_length(random, model));
}

Measures long_run(Random& random, const FlatModel& model) {
  return long_run_measures(random_condition(random, model, 2));
}

using Family = Measures (*)(Random&, const FlatModel&);

Measure any_measure(Random& random, const FlatModel& model) {
  const Family family =
      random.pick(std::array{unbounded_paths, bounded_paths, unbounded_rewards, bounded_rewards, long_run});
  return random.pick(family(random, model));
}

Optimum any_optimum(Random& random) { return random.one_in(2) ? Optimum::Min : Optimum::Max; }

CheckReport check_flat(const FlatModel& model, const Query& query, const Options& options) {
  return check(parse_model(to_prism(model)), query, options);
}

void expect_in_every_state(const Result& result, const ExactValues& exact) {
  ASSERT_FALSE(result.error) << result.property << ": " << result.error->what();
  ASSERT_EQ(result.values.size(), exact.size());
  for (std::size_t state = 0; state < exact.size(); ++state) {
    EXPECT_TRUE(encloses(result.values[state], exact[state])) << result.property << " in s=" << state;
  }
}

/// Renumbers the choices, which Squall may list in any order, as the model does.
Strategy in_model_order(Strategy strategy, const States& states) {
  const auto renumber = [&](std::vector<std::uint32_t>& chosen) {
    for (std::size_t state = 0; state < chosen.size(); ++state) {
      chosen[state] = choice_position(states.choices(state).at(chosen[state]));
    }
  };
  std::ranges::for_each(strategy.by_step, renumber);
  renumber(strategy.afterwards);
  return strategy;
}

bool gave_up(const Result& result) { return result.error && result.error->failure() == Failure::GaveUp; }

bool has_rare_step(const FlatModel& model) {
  const auto is_rare = [](const auto& branch) { return branch.second < ratio(1, 100); };
  return std::ranges::any_of(model.choices, [&](const auto& choices) {
    return std::ranges::any_of(choices,
                               [&](const Distribution& choice) { return std::ranges::any_of(choice, is_rare); });
  });
}

void expect_true_bounds(const Result& result, const ExactValues& exact) {
  for (std::size_t state = 0; const Interval bounds : result.values)
    EXPECT_TRUE(hold(bounds, exact[state++])) << result.property;
}

/// The bounds must hold the optimum, and on an MDP also the value of the chain that the strategy induces. Rare steps
/// make an MDP's runs so long that doubles may not tell tied choices apart; returns how many queries gave up so.
int expect_values(const FlatModel& model, const Measures& measures, Optimum optimum, const Options& options) {
  Query query{.with_values = true, .with_strategy = model.type == ModelType::Mdp};
  for (const auto& measure : measures) query.formulas.push_back(measure.query(model.type, optimum));
  const auto report = check_flat(model, query, options);
  int given_up = 0;
  for (std::size_t index = 0; index < measures.size(); ++index) {
    const Result& result = report.results.at(index);
    const ExactValues exact = measures[index].solve(QueryOracle(model, optimum));
    if (gave_up(result) && model.type == ModelType::Mdp && has_rare_step(model)) {
      ++given_up;
      expect_true_bounds(result, exact);
      continue;
    }
    expect_in_every_state(result, exact);
    if (!query.with_strategy || result.error) continue;
    SCOPED_TRACE("under the strategy");
    if (result.strategy && report.states) {
      const Strategy strategy = in_model_order(*result.strategy, *report.states);
      expect_in_every_state(result, measures[index].solve(QueryOracle(model, strategy)));
    } else {
      ADD_FAILURE() << result.property << " has no strategy";
    }
  }
  return given_up;
}

void expect_family(int usual_count, Family family, const Options& options) {
  int given_up = 0;
  for (const bool stiff : {false, true}) {
    for_flat_models(usual_count, kAllTypes, stiff, [&](Random& random, const FlatModel& model) {
      const auto measures = family(random, model);
      given_up += expect_values(model, measures, any_optimum(random), options);
    });
  }
  EXPECT_LE(given_up, 2 + case_count(usual_count) / 200);
  testing::Test::RecordProperty("given_up", given_up);
}

/// Where a measure meets a threshold, and where it all but equals it.
struct Verdicts {
  Condition condition;
  StateSet tied;
};

Verdicts random_verdicts(Random& random, const FlatModel& model, const Rational& threshold) {
  const Measure measure = any_measure(random, model);
  const bool upper = random.one_in(2);
  const bool strict = random.one_in(2);
  Verdicts verdicts;
  verdicts.condition.text = fmt::format("({}{}{}({}) [ {} ])", measure.letter, upper ? '<' : '>', strict ? "" : "=",
                                        threshold.str(), measure.operand);
  // A threshold speaks of every strategy.
  for (const Exact& value : measure.solve(QueryOracle(model, upper ? Optimum::Max : Optimum::Min))) {
    const bool below = value < Exact{threshold};
    const bool above = Exact{threshold} < value;
    verdicts.condition.states.push_back(strict ? (upper ? below : above) : !(upper ? above : below));
    verdicts.tied.push_back(!value.is_infinite && abs(value.finite - threshold) < ratio(1, 1'000'000'000));
  }
  return verdicts;
}

/// `excused` states may be undecided, but never wrong.
void expect_truths(const FlatModel& model, const Condition& condition, const StateSet& excused,
                   const Options& options) {
  const Result result = check_flat(model, {.formulas = {condition.text}, .with_values = true}, options).results.at(0);
  SCOPED_TRACE(condition.text);
  ASSERT_EQ(result.values.size(), condition.states.size()) << (result.error ? result.error->what() : "");
  bool undecided = false;
  for (int state = 0; state < model.size(); ++state) {
    const auto [lower, upper] = result.values[state];
    undecided |= lower != upper;
    if (lower != upper && !excused.empty() && excused[state]) continue;
    EXPECT_TRUE(lower == upper && (lower == 1) == condition.states[state])
        << "s=" << state << ": " << lower << ", " << upper;
  }
  if (undecided) {
    EXPECT_TRUE(gave_up(result));
  } else {
    EXPECT_EQ(result.truth, std::ranges::count(condition.states, false) == 0);
  }
}

/// The states with some successor, or only successors, among `targets`.
StateSet predecessors(const FlatModel& model, const StateSet& targets, bool every) {
  StateSet states(model.size(), every);
  for (int state = 0; state < model.size(); ++state) {
    for (const auto& choice : model.choices[state]) {
      for (const auto& [target, weight] : choice) {
        if (targets[target] != every) states[state] = !every;
      }
    }
  }
  return states;
}

/// The least solution of x = goal | (stay & predecessors(x)), or if `weak` the greatest.
StateSet ctl_until(const FlatModel& model, const StateSet& stay, const StateSet& goal, bool every, bool weak) {
  StateSet states(model.size(), weak);
  for (int round = 0; round <= model.size(); ++round) {
    const StateSet before = predecessors(model, states, every);
    for (int state = 0; state < model.size(); ++state) states[state] = goal[state] || (stay[state] && before[state]);
  }
  return states;
}

SQUALL_DEVICE_SUITE(Queries);

TEST_P(Queries, UnboundedPaths) { expect_family(24, unbounded_paths, options()); }
TEST_P(Queries, BoundedPaths) { expect_family(24, bounded_paths, options()); }
TEST_P(Queries, UnboundedRewards) { expect_family(60, unbounded_rewards, options()); }
TEST_P(Queries, BoundedRewards) { expect_family(20, bounded_rewards, options()); }

TEST_P(Queries, LongRunAverages) { expect_family(60, long_run, options()); }

TEST_P(Queries, LongTimeHorizons) {
  for (const bool stiff : {false, true}) {
    for_flat_models(4, {ModelType::Ctmc}, stiff, [&](Random& random, const FlatModel& model) {
      const Rational length(stiff ? 100 : 10'000);
      expect_values(model, bounded_reward_measures(length), Optimum::Max, options());
      expect_values(model, paths_within(random, model, {Rational(random.between(0, 1)), length}), Optimum::Max,
                    options());
    });
  }
}

TEST_P(Queries, ThresholdsOfZeroAndOneAreAlwaysDecidedForProbabilities) {
  for_flat_models(120, kAllTypes, false, [](Random& random, const FlatModel& model) {
    const int threshold = random.between(0, 1);
    const auto [condition, tied] = random_verdicts(random, model, Rational(threshold));
    const bool reward = condition.text.starts_with("(R") || condition.text.starts_with("(T");
    expect_truths(model, condition, reward && threshold == 1 ? tied : StateSet{}, options());
  });
}

TEST_P(Queries, OtherThresholdsAreDecidedUnlessTied) {
  for_flat_models(60, kAllTypes, false, [](Random& random, const FlatModel& model) {
    const auto [condition, tied] = random_verdicts(random, model, ratio(random.between(1, 5), 6));
    expect_truths(model, condition, tied, options());
  });
}

TEST_P(Queries, NestedOperators) {
  for_flat_models(16, kAllTypes, false, [](Random& random, const FlatModel& model) {
    // No value of these models is likely to tie with such thresholds.
    const auto left = random_verdicts(random, model, ratio(101, 1009)).condition;
    const auto right = random_verdicts(random, model, ratio(701, 1009)).condition;
    expect_values(model,
                  {random.pick(path_measures(left, right, {})), unbounded_reward_measures(right).front(),
                   long_run_measures(left).back()},
                  any_optimum(random), options());
  });
}

TEST_P(Queries, CtlQuantifiesOverPaths) {
  for_flat_models(16, kAllTypes, true, [](Random& random, const FlatModel& model) {
    const auto [left, stay] = random_condition(random, model, 3);
    const auto [right, goal] = random_condition(random, model, 1);
    const bool every = random.one_in(2);
    const std::vector<Condition> paths{
        {"X " + left, predecessors(model, stay, every)},
        {"F " + right, ctl_until(model, StateSet(model.size(), true), goal, every, false)},
        {"G " + left, ctl_until(model, stay, StateSet(model.size()), every, true)},
        {left + " U " + right, ctl_until(model, stay, goal, every, false)},
        {left + " W " + right, ctl_until(model, stay, goal, every, true)}};
    for (const auto& [path, states] : paths) {
      expect_truths(model, {fmt::format("{} [ {} ]", every ? 'A' : 'E', path), states}, {}, options());
    }
  });
}

// Alone, a query may stop the exploration early, and solve for the initial state only.
TEST_P(Queries, AnswersAreTheSameAloneAndTogether) {
  for_flat_models(40, kAllTypes, false, [](Random& random, FlatModel& model) {
    model.initial_states = 1;
    const auto optimum = any_optimum(random);
    const Measures measures{random.pick(unbounded_paths(random, model)), unbounded_rewards(random, model).front(),
                            any_measure(random, model)};
    Query query;
    for (const auto& measure : measures) query.formulas.push_back(measure.query(model.type, optimum));
    const auto parsed = parse_model(to_prism(model));
    const auto together = check(parsed, query, options()).results;
    for (std::size_t index = 0; index < measures.size(); ++index) {
      const Exact exact = measures[index].solve(QueryOracle(model, optimum)).front();
      EXPECT_TRUE(encloses(together.at(index), exact));
      EXPECT_TRUE(encloses(check(parsed, query.formulas[index], options()), exact)) << "alone";
    }
  });
}

TEST_P(Queries, SeveralInitialStatesGiveARange) {
  for_flat_models(40, kAllTypes, false, [](Random& random, FlatModel& model) {
    model.initial_states = random.between(2, 3);
    const auto optimum = any_optimum(random);
    const Measure measure = any_measure(random, model);
    const ExactValues exact = measure.solve(QueryOracle(model, optimum));
    const auto [least, most] = std::minmax_element(exact.begin(), exact.begin() + model.initial_states);
    const Result result = check(parse_model(to_prism(model)), measure.query(model.type, optimum), options());
    if (!result.is_range) {
      EXPECT_TRUE(encloses(result, *least));
      EXPECT_TRUE(encloses(result, *most));
      return;
    }
    EXPECT_TRUE(*least < *most) << result.property;
    EXPECT_TRUE(encloses(Interval{result.lower, result.lower * (1 + 2e-6)}, *least, 2e-6)) << result.property;
    EXPECT_TRUE(encloses(Interval{result.upper * (1 - 2e-6), result.upper}, *most, 2e-6)) << result.property;
  });
}

}  // namespace
}  // namespace squall::test
