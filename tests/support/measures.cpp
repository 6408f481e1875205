#include "tests/support/measures.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace squall::test {
namespace {

std::string time_text(const Rational& time) { return fmt::to_string(time.convert_to<double>()); }

std::string window_text(const Window& window) {
  if (window.from.is_zero()) return window.to ? "<=" + time_text(*window.to) : "";
  if (!window.to) return ">=" + time_text(window.from);
  return fmt::format("[{},{}]", time_text(window.from), time_text(*window.to));
}

}  // namespace

std::string Measure::query(ModelType type, Optimum optimum) const {
  const char* suffix = optimum == Optimum::Min ? "min" : "max";
  return fmt::format("{}{}=? [ {} ]", letter, type == ModelType::Mdp ? suffix : "", operand);
}

Measures path_measures(const Condition& left, const Condition& right, const Window& window) {
  const auto where = [&](bool (*holds)(bool, bool)) {
    StateSet states;
    for (std::size_t state = 0; state < left.states.size(); ++state) {
      states.push_back(holds(left.states[state], right.states[state]));
    }
    return states;
  };
  const StateSet all(left.states.size(), true);
  const StateSet only_left = where([](bool a, bool b) { return a && !b; });
  const StateSet not_right = where([](bool, bool b) { return !b; });
  Measures measures;
  const auto add = [&](const std::string& before, char symbol, const std::string& after, PathRule rule) {
    rule.window = window;
    measures.push_back({'P', fmt::format("{} {}{} {}", before, symbol, window_text(window), after),
                        [=](const QueryOracle& oracle) { return oracle.path(rule); }});
  };
  add("", 'F', right.text, {not_right, right.states, all});
  add(left.text, 'U', right.text, {only_left, right.states, left.states});
  add("", 'G', left.text, {left.states, left.states, all, true});
  add(right.text, 'R', left.text, {only_left, left.states, not_right, true});
  add(left.text, 'W', right.text, {only_left, where([](bool a, bool b) { return a || b; }), only_left, true});
  return measures;
}

Measure next_measure(const Condition& goal) {
  return {'P', "X " + goal.text, [=](const QueryOracle& oracle) { return oracle.next(goal.states); }};
}

Measures unbounded_reward_measures(const Condition& goal) {
  return {{'R', "F " + goal.text, [=](const QueryOracle& oracle) { return oracle.reach_reward(goal.states); }},
          {'T', "F " + goal.text, [=](const QueryOracle& oracle) { return oracle.reach_time(goal.states); }},
          {'R', "C", &QueryOracle::total_reward}};
}

Measures bounded_reward_measures(const Rational& length) {
  return {{'R', "C<=" + time_text(length), [=](const QueryOracle& oracle) { return oracle.cumulative_reward(length); }},
          {'R', "I=" + time_text(length), [=](const QueryOracle& oracle) { return oracle.instant_reward(length); }}};
}

Measures long_run_measures(const Condition& states) {
  return {{'R', "S", &QueryOracle::long_run_reward},
          {'S', states.text, [=](const QueryOracle& oracle) { return oracle.long_run_share(states.states); }}};
}

void for_flat_models(int usual_count, const std::vector<ModelType>& types, bool stiff,
                     const std::function<void(Random&, FlatModel&)>& test) {
  for (int seed = 0; seed < case_count(usual_count) && !testing::Test::HasFailure(); ++seed) {
    Random random(seed);
    FlatModel model = random_flat_model(random, types[seed % types.size()], stiff);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, to_prism(model)));
    EXPECT_NO_THROW(test(random, model));
  }
}

}  // namespace squall::test
