#pragma once

#include "kernels/graph/graph.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The strongly connected components among the states `within`, over the choices that are not `blocked`.
/// Each such state gets the lowest state of its component, and every other state kNone.
Buffer<Id> strong_components(Executor& exec, const Graph& graph, const Set& within, Span<const Flag> blocked = {});

}  // namespace squall::kernels::SQUALL_BACKEND
