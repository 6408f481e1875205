#pragma once

#include "kernels/solve/elimination.hpp"

namespace squall::kernels::SQUALL_BACKEND {

enum class Attempt {
  Failed,    ///< The budget ran out, and the layer's values are spoilt.
  Advanced,  ///< The budget ran out, and the values are those of a policy: a good start for more sweeps.
  Guessed,   ///< The values should pass the inductive check, with the margin given.
  Proven,
};

/// The least margin that leaves room for the rounding of a step and of its check.
SQUALL_HD inline double least_margin(double step_error) { return 2.5 * step_error; }

/// Solves a stiff layer by policy iteration, with elimination for each policy, starting from the values in `problem.x`.
/// Aims at bounds `allowance` wider than those below. Throws GaveUp if doubles cannot prove any bounds.
Attempt iterate_policies(Executor& exec, const LayerProblem& problem, bool maximise, double allowance, double budget,
                         double& margin);

}  // namespace squall::kernels::SQUALL_BACKEND
