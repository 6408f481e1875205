#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/support/query_oracle.hpp"

namespace squall::test {

/// An operator and its operand, such as R and `F s=1`, and how the oracle finds its values.
struct Measure {
  char letter = 'P';
  std::string operand;
  std::function<ExactValues(const QueryOracle&)> solve;

  /// As `Rmin=? [ F s=1 ]`. Only an MDP's names the optimum.
  [[nodiscard]] std::string query(ModelType type, Optimum optimum) const;
};
using Measures = std::vector<Measure>;

/// F, U, G, R and W.
Measures path_measures(const Condition& left, const Condition& right, const Window& window);
Measure next_measure(const Condition& goal);
/// The reward and the time until the goal, and the total reward.
Measures unbounded_reward_measures(const Condition& goal);
Measures bounded_reward_measures(const Rational& length);
Measures long_run_measures(const Condition& states);

/// Calls `test` with models of each of the `types` in turn, and stops at the first seed that fails.
void for_flat_models(int usual_count, const std::vector<ModelType>& types, bool stiff,
                     const std::function<void(Random&, FlatModel&)>& test);

}  // namespace squall::test
