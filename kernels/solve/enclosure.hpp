#pragma once

#include "kernels/executor/portable.hpp"

namespace squall::kernels {

/// Moves bounds on a value that is not negative outward by a fraction, and by what underflow may have lost.
SQUALL_HD inline Bounds widened(Bounds bounds, double fraction, double absolute = kUnderflow) {
  constexpr double kLargest = 1.7e308;  // A lower bound that overflowed is only known to be large.
  return {greater(0.0, lesser(bounds.lower, kLargest) * (1 - fraction) - absolute),
          bounds.upper * (1 + fraction) + absolute};
}

/// The width of bounds relative to their value. No Bellman step makes the largest of these larger.
SQUALL_HD inline double relative_gap(Bounds bounds, double tiny) {
  return (bounds.upper - bounds.lower) / (bounds.lower + tiny);
}

}  // namespace squall::kernels
