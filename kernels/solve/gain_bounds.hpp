// For any vector h, an end component's gain lies between the least and the greatest of (F(h) - h) / duration over its
// rows (Odoni 1969), so a solver only has to guess a good h. It lies in the lower halves of a vector of Bounds.
#pragma once

#include "kernels/matrix/system.hpp"
#include "kernels/solve/settings.hpp"

namespace squall::kernels::SQUALL_BACKEND {

struct Gains {
  /// Bounds on the best long-run reward for each unit of time, for each layer.
  Buffer<Bounds> gain;
  /// For each row, a choice of the System. Together they attain those bounds.
  Buffer<Id> choice;
  /// Whether iteration stopped making headway before every gain met the precision.
  bool stalled = false;
};

struct Components {
  Span<const Id> first_row;
  Span<const Id> of_row;
  Span<const double> duration;
};

struct Rise {
  double value;
  double size;  ///< Of its terms.
};

/// F(h) - h for one choice. Only differences of h enter, so large values cost no precision.
SQUALL_DEVICE inline Rise rise_of(const ChoicesView& rows, RealsView constant, Span<const Bounds> x, Index row,
                                  Id choice) {
  Rise rise{constant[choice], constant[choice]};
  for (const Index entry : rows.entries_of(choice)) {
    const double term = rows.weights[entry] * (x[rows.targets[entry]].lower - x[row].lower);
    rise = {rise.value + term, rise.size + fabs(term)};
  }
  return rise;
}

SQUALL_HD inline bool is_precise(Bounds gain, const SolveSettings& aim) {
  return gain.upper - gain.lower <= aim.precision * gain.lower + aim.absolute;
}

/// Sets the bounds and the choices of `gains`.
void bound_gains(Executor& exec, const System& system, const Components& components, Span<const Bounds> x, double error,
                 bool maximise, Gains& gains);

}  // namespace squall::kernels::SQUALL_BACKEND
