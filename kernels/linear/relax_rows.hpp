// A step of a stationary method, fused with the product in Squall's layouts.
#pragma once

#include "kernels/linear/operator.hpp"
#include "kernels/matrix/bellman.hpp"

namespace squall::kernels::SQUALL_BACKEND {

template <class Source>
SQUALL_DEVICE SQUALL_INLINE void relax_rows(const SegmentsView& matrix, Source x, Relaxation step, Range<Id> rows,
                                            Share share, double& largest) {
  double own = 0;
  bellman_sweep(matrix, x, false, rows, share, [&](Id row, double product) { own = greater(own, step(row, product)); });
  merge_max(largest, own);
}

struct RelaxAll {
  static constexpr bool kFewRegisters = true;

  SegmentsView matrix;
  Relaxation step;
  Span<double> largest;

  SQUALL_DEVICE void operator()(Share share) const {
    relax_rows(matrix, Previous<double>{step.x}, step, {0, matrix.rows}, share, largest[0]);
  }
};

}  // namespace squall::kernels::SQUALL_BACKEND
