#include "kernels/analysis/decomposition.hpp"

#include "kernels/graph/mec.hpp"
#include "kernels/graph/scc.hpp"
#include "kernels/graph/sets.hpp"

namespace squall::kernels::SQUALL_BACKEND {

namespace {

Index count_cyclic(Executor& exec, const ChoicesView& model, Span<const Id> scc) {
  return sum(exec, scc.size, [=] SQUALL_DEVICE(Index state) {
    bool inside = false;
    for (const Index entry : scc[state] == state ? model.entries_of(state) : Range<Index>{})
      inside |= scc[model.targets[entry]] == state;
    return inside;
  });
}

}  // namespace

Decomposition count_components(Executor& exec, const Graph& graph) {
  enter_stage(exec, "scc");
  const Set all = full_set(exec, graph.states());
  const Buffer<Id> components = strong_components(exec, graph, all);
  const auto scc = components.view();
  Set with_exit = Set::zeros(exec, graph.states());
  Decomposition result;
  result.sccs =
      sum(exec, scc.size, [=, model = graph.model.view(), exits = with_exit.view()] SQUALL_DEVICE(Index state) {
        for (const Index entry : model.entries_of_state(state)) {
          if (scc[model.targets[entry]] != scc[state]) raise_flag(exits[scc[state]]);
        }
        return scc[state] == state;
      });
  result.mecs = result.bottom_sccs = result.sccs - count(exec, with_exit);
  if (graph.model.labelled) {  // Each transition is a choice, so every SCC with an edge inside is an end component.
    result.mecs = count_cyclic(exec, graph.model.view(), scc);
  } else if (!graph.model.deterministic()) {
    enter_stage(exec, "mec");
    result.mecs = end_components(exec, graph, all, Set::zeros(exec, graph.model.choices())).count;
  }
  return result;
}

}  // namespace squall::kernels::SQUALL_BACKEND
