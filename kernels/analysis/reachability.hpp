#pragma once

#include "kernels/analysis/unknowns.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Until, with no bound on time.
Answer reachability(const Analysis& analysis);

/// The states from which each strategy has a chance to reach `goal` through `allowed` states. `blocked` becomes the
/// choices that can step there.
Set unavoidable(const Analysis& analysis, const Set& goal, const Set& allowed, Set& blocked);

}  // namespace squall::kernels::SQUALL_BACKEND
