// Maximal end components: drop the states that cannot stay, decompose into SCCs, block the choices that leave theirs,
// and repeat on the SCCs that lost a choice.
#include "kernels/graph/mec.hpp"

#include "kernels/graph/attractor.hpp"
#include "kernels/graph/scc.hpp"
#include "kernels/graph/sets.hpp"

namespace squall::kernels::SQUALL_BACKEND {

EndComponents end_components(Executor& exec, const Graph& graph, const Set& within, Set blocked) {
  const ChoicesView model = graph.model.view();
  EndComponents result{Buffer<Id>::nones(exec, graph.states()), std::move(blocked)};
  const auto component = result.component.view();
  const auto leaving = result.leaving.view();
  Set active = within.clone();
  while (true) {
    active = complement(exec, cannot_avoid(exec, graph, complement(exec, active), active, result.leaving));
    if (count(exec, active) == 0) break;
    const Buffer<Id> sccs = strong_components(exec, graph, active, leaving);
    const auto scc = sccs.view();
    Set changed_sccs = Set::zeros(exec, graph.states());
    const auto changed = changed_sccs.view();
    for_each(exec, graph.states(), [=] SQUALL_DEVICE(Index state) {
      if (scc[state] == kNone) return;
      for (const Id choice : model.choices_of(state)) {
        if (leaving[choice] != 0) continue;
        for (const Index entry : model.entries_of(choice)) leaving[choice] |= scc[model.targets[entry]] != scc[state];
        if (leaving[choice] != 0) raise_flag(changed[scc[state]]);
      }
    });
    result.count += sum(exec, graph.states(), [=, still = active.view()] SQUALL_DEVICE(Index state) {
      if (scc[state] == kNone || changed[scc[state]] != 0) return false;
      component[state] = scc[state];
      still[state] = 0;
      return scc[state] == state;
    });
  }
  return result;
}

}  // namespace squall::kernels::SQUALL_BACKEND
