#pragma once

#include "kernels/explore/search.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The packed states of a shortest path to the state that a search caught.
std::vector<Word> trace_back(Executor& exec, const LoadedProgram& program, Search& found);

}  // namespace squall::kernels::SQUALL_BACKEND
