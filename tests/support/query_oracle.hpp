#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tests/support/flat_model.hpp"

namespace squall::test {

using ExactValues = std::vector<Exact>;

/// Steps, or time in a CTMC.
struct Window {
  Rational from;
  std::optional<Rational> to;
};

/// A path formula. Within the window, a run is judged in the first state that is not `open`, or else at the end.
struct PathRule {
  StateSet open;
  StateSet good;
  /// Before the window, a run is judged as soon as it leaves these states.
  StateSet waiting;
  /// The verdict on a run that stops waiting, or is open for ever.
  bool lenient = false;
  Window window{};
};

/// The value of a query in each state: the optimum over all strategies, or the value under one.
class QueryOracle {
 public:
  QueryOracle(const FlatModel& model, Optimum optimum) : model_(model), optimum_(optimum) {}
  /// The strategy counts choices as the model does.
  QueryOracle(const FlatModel& model, const Strategy& strategy) : model_(model), strategy_(&strategy) {}

  [[nodiscard]] ExactValues next(const StateSet& goal) const;
  [[nodiscard]] ExactValues path(const PathRule& rule) const;
  [[nodiscard]] ExactValues reach_reward(const StateSet& goal) const;
  [[nodiscard]] ExactValues reach_time(const StateSet& goal) const;
  [[nodiscard]] ExactValues total_reward() const;
  [[nodiscard]] ExactValues cumulative_reward(const Rational& length) const;
  [[nodiscard]] ExactValues instant_reward(const Rational& length) const;
  [[nodiscard]] ExactValues long_run_reward() const;
  [[nodiscard]] ExactValues long_run_share(const StateSet& states) const;

  struct Chain;

 private:
  [[nodiscard]] StateSet everywhere() const;
  /// The same model, whose only reward is 1 for each step or unit of time in the `states`.
  [[nodiscard]] FlatModel with_unit_rewards(const StateSet& states) const;
  [[nodiscard]] ExactValues best_memoryless(const FlatModel& model,
                                            const std::function<ExactValues(const Chain&)>& solve) const;
  /// From the values at `to`, those at `from`. Only the `moving` states move.
  [[nodiscard]] Values go_back(Values values, const StateSet& moving, const Rational& from, const Rational& to,
                               bool earning = false) const;

  const FlatModel& model_;
  Optimum optimum_ = Optimum::Max;
  const Strategy* strategy_ = nullptr;
};

}  // namespace squall::test
