#pragma once

#include "kernels/matrix/system.hpp"
#include "kernels/solve/settings.hpp"

namespace squall::kernels::SQUALL_BACKEND {

struct Gains {
  /// Bounds on the best long-run reward for each unit of time, for each layer.
  Buffer<Bounds> gain;
  /// For each row, a choice of the System. Together they attain those bounds.
  Buffer<Id> choice;
  /// False if iteration stalled before every gain met the precision.
  bool precise = false;
};

/// For a System in which each layer is an end component. A step from a row earns its constant, and takes
/// `duration[row]`; both are within `system.rows.error`. With choices, every duration must be 1.
Gains long_run_gains(Executor& exec, const System& system, Span<const double> duration, bool maximise,
                     const SolveSettings& settings);

}  // namespace squall::kernels::SQUALL_BACKEND
