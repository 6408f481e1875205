#pragma once

#include "kernels/graph/graph.hpp"

namespace squall::kernels::SQUALL_BACKEND {

struct EndComponents {
  /// The lowest state of each state's maximal end component, or kNone if it is in none.
  Buffer<Id> component;
  /// For the choices of the states `within`: whether the choice is part of no component.
  Set leaving;
  Index count = 0;
};

/// The maximal end components among the states `within`, over the choices that are not `blocked`.
EndComponents end_components(Executor& exec, const Graph& graph, const Set& within, Set blocked);

}  // namespace squall::kernels::SQUALL_BACKEND
