#pragma once

#include "kernels/graph/graph.hpp"
#include "kernels/minimise/signatures.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The coarsest partition in which the states of a block have equal signatures, barring a collision of hashes.
/// For branching bisimulation, `internal` holds the transitions with action 0, which must have no cycles but loops.
Buffer<Id> refine(Executor& exec, const Graph& graph, const Signatures& signatures, const Graph* internal = nullptr);

}  // namespace squall::kernels::SQUALL_BACKEND
