#pragma once

#include <optional>

#include "kernels/matrix/system.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// One layer of a System, with the values of the layers below it.
struct LayerProblem {
  ChoicesView system;
  RealsView constant;
  RealsView leak;
  Range<Id> rows;
  Span<Bounds> x;
  /// As Segments::error.
  double step_error;
  Id largest_component;
  /// Values below this count as equally small.
  double tiny;
};

/// By row of the layer.
struct PolicyValue {
  /// With the layers below at their lower and at their upper bounds.
  Buffer<Bounds> value;
  /// The expected sum of `x.upper + tiny` over the steps taken in the layer.
  Buffer<double> exposure;
  /// The relative error of `value`; infinite if the policy can stay in the layer for ever.
  double error = 0;
};

/// What a round of elimination costs whatever its size, in entries written. A GPU spends it on launches and waits.
inline constexpr double kRoundCost = kOnGpu ? 5e5 : 1500;

/// Solves the chain in which each row takes the choice `policy[row - rows.first]`, however stiff it is.
/// Takes its cost, in entries written, from `budget`, and gives up if that runs out.
std::optional<PolicyValue> eliminate(Executor& exec, const LayerProblem& problem, Span<const Id> policy,
                                     double& budget);

}  // namespace squall::kernels::SQUALL_BACKEND
