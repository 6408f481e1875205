#pragma once

#include "kernels/analysis/question.hpp"
#include "kernels/graph/graph.hpp"

namespace squall::kernels::SQUALL_BACKEND {

Decomposition count_components(Executor& exec, const Graph& graph);

}  // namespace squall::kernels::SQUALL_BACKEND
