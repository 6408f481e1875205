#pragma once

#include "kernels/explore/search.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Finds the reachable states, numbers them, and stores their transitions.
StateSpace build_space(Executor& exec, const LoadedProgram& program, const Outgrown& outgrown);

/// Counts the reachable states and transitions. It holds at most a bounded slice of the transitions at a time.
Hunt count_space(Executor& exec, const LoadedProgram& program, const Outgrown& outgrown, Quarry quarry);

StateSpace load_space(Executor& exec, const HostSpace& host);

}  // namespace squall::kernels::SQUALL_BACKEND
