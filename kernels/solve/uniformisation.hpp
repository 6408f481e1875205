#pragma once

#include "kernels/matrix/segments.hpp"
#include "kernels/solve/poisson.hpp"
#include "kernels/solve/settings.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Bounds, for each row, on the sum over k of weight k times P^k start, where P is the matrix without its constants.
/// `start` is not negative, and is within `matrix.error` of the truth. `leaks` says whether any row of P sums to
/// below 1. The rows in `wanted`, or all if that is empty, aim at the precision.
Buffer<Bounds> uniformised_sum(Executor& exec, const Segments& matrix, bool leaks, Span<const double> start,
                               const PoissonWeights& weights, Span<const Flag> wanted, const SolveSettings& settings);

}  // namespace squall::kernels::SQUALL_BACKEND
