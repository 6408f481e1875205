#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Guesses where an iteration is heading from a few evenly spaced iterates: reduced rank extrapolation (Eddy 1979), which
/// cancels the slowest modes of the error. It needs nothing of the iteration, so it serves in-place sweeps and MDPs too.
class Extrapolation {
 public:
  static constexpr int kSteps = 6;

  /// Records an iterate. Once it has enough, it replaces `x` by its guess, starts again from that, and returns true.
  /// Errors are weighed relative to `|x| + tiny`. No value is put below `floor`.
  bool record(Executor& exec, Span<Bounds> x, double tiny, double floor);
  void reset() { recorded_ = 0; }

 private:
  Buffer<Bounds> iterates_;
  int recorded_ = 0;
};

}  // namespace squall::kernels::SQUALL_BACKEND
