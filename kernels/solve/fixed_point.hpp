#pragma once

#include "kernels/matrix/system.hpp"
#include "kernels/solve/settings.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Proven bounds on each row of a System whose layers are those of topological_layers. Iteration must converge to the
/// one solution from anywhere: no strategy stays for ever, or else, for a minimum, staying costs without limit.
/// The bounds may miss the precision if rounding forbids it.
Buffer<Bounds> solve_system(Executor& exec, const System& system, bool maximise, Id largest_component,
                            const SolveSettings& settings);

}  // namespace squall::kernels::SQUALL_BACKEND
