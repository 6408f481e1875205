#pragma once

#include "kernels/executor/executor.hpp"
#include "kernels/minimise/observations.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// As Engine::minimise.
Buffer<Id> minimise_space(Executor& exec, const Observations& observations, StateSpace& space);

}  // namespace squall::kernels::SQUALL_BACKEND
