#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Guesses where an iteration is heading from a few evenly spaced iterates: reduced rank extrapolation (Eddy 1979),
/// which cancels the slowest modes of the error. It needs nothing of the iteration, so it serves in-place sweeps and
/// MDPs too.
class Extrapolation {
 public:
  static constexpr int kSteps = 8;

  struct Metric {
    double upper_share;  ///< How much the second lane counts, beside the first.
    double tiny;         ///< Errors are weighed relative to the second lane plus this.
    double floor;        ///< No value is guessed to be lower.
  };
  /// With several `copies`, a vector holds as many side by side, and each is extrapolated alone.
  explicit Extrapolation(Metric metric, Id copies = 1) : metric_(metric), copies_(copies) {}

  /// Records an iterate. Once it has enough, it replaces `x` by its guess, starts again from that, and returns true.
  bool record(Executor& exec, Span<Bounds> x);
  /// How many sweeps to leave between iterates. It starts small, which is enough where few modes are slow. It grows, so
  /// that if extrapolating does no good the sweeps still converge between two guesses. Short periods come to divide it,
  /// which makes the modes of a periodic chain coincide.
  static Index spacing_after(Index sweeps) { return sweeps < 40 ? 2 : sweeps < 130 ? 6 : 12 * (1 + sweeps / 288); }
  void reset() { recorded_ = 0; }

 private:
  Metric metric_;
  Id copies_;
  Buffer<Bounds> iterates_;
  int recorded_ = 0;
};

}  // namespace squall::kernels::SQUALL_BACKEND
