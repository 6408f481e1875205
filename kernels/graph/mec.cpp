// Maximal end components: drop the states that cannot stay, decompose into SCCs, block the choices that leave theirs,
// and repeat on the SCCs that lost a choice. Choices that only loop are set aside first. They hold no larger component
// together, and without them the first step alone often drops every state.
#include "kernels/graph/mec.hpp"

#include "kernels/graph/attractor.hpp"
#include "kernels/graph/scc.hpp"
#include "kernels/graph/sets.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// Blocks the open choices that lead nowhere but back, and returns them.
Set set_loops_aside(Executor& exec, const ChoicesView& model, Span<const Flag> within, Span<Flag> blocked) {
  Set loops = Set::zeros(exec, blocked.size);
  for_each(exec, model.states, [=, loop = loops.view()] SQUALL_DEVICE(Index state) {
    for (const Id choice : within[state] != 0 ? model.choices_of(state) : Range<Id>{}) {
      Range<Index> entries = model.entries_of(choice);
      while (entries.size() != 0 && model.targets[entries.first] == state) ++entries.first;
      if (entries.size() == 0 && blocked[choice] == 0) blocked[choice] = loop[choice] = 1;
    }
  });
  return loops;
}

}  // namespace

EndComponents end_components(Executor& exec, const Graph& graph, const Set& within, Set blocked) {
  const ChoicesView model = graph.model.view();
  EndComponents result{Buffer<Id>::nones(exec, graph.states()), std::move(blocked)};
  const auto component = result.component.view();
  const auto leaving = result.leaving.view();
  const Set loops = set_loops_aside(exec, model, within.view(), leaving);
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
  result.count += sum(exec, graph.states(), [=, loop = loops.view()] SQUALL_DEVICE(Index state) {
    bool stays = false;
    for (const Id choice : model.choices_of(state)) {
      if (loop[choice] == 0) continue;
      leaving[choice] = 0;
      stays = true;
    }
    if (!stays || component[state] != kNone) return false;
    component[state] = static_cast<Id>(state);
    return true;
  });
  return result;
}

}  // namespace squall::kernels::SQUALL_BACKEND
