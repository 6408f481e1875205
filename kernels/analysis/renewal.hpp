#pragma once

#include "kernels/analysis/unknowns.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Sets the long-run reward of some bottom components of a chain, in `gain` at each one's lowest state. `component`
/// names them as EndComponents::component does. Unlike relative iteration, this copes with stiff chains and tiny gains.
void gains_by_renewal(const Analysis& analysis, const Rewards& rewards, Span<const Id> component, Span<Bounds> gain);

}  // namespace squall::kernels::SQUALL_BACKEND
