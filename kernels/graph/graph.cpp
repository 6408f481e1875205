#include "kernels/graph/graph.hpp"

namespace squall::kernels::SQUALL_BACKEND {

Graph make_graph(Executor& exec, const Choices& model, Span<const Id> search_order) {
  const ChoicesView view = model.view();
  Graph graph{model, search_order, Buffer<Index>::zeros(exec, Index{model.states} + 2), {}, {}};
  // Counting one place up, and then filling from there, leaves each state's start where it belongs.
  const auto cursor = graph.first_predecessor.view().slice(1, Index{model.states} + 1);
  for_each(exec, model.states, [=] SQUALL_DEVICE(Index state) {
    for (const Index entry : view.entries_of_state(state)) {
      if (view.targets[entry] != state) atomic_add(cursor[view.targets[entry]], Index{1});
    }
  });
  exec.exclusive_scan(cursor);
  const Index edges = total_of(graph.first_predecessor);
  graph.predecessor_states = Buffer<Id>(exec, edges);
  graph.predecessor_choices = Buffer<Id>(exec, model.deterministic() ? 0 : edges);
  const auto sources = graph.predecessor_states.view();
  const auto choices = graph.predecessor_choices.view();
  for_each(exec, model.states, [=] SQUALL_DEVICE(Index state) {
    for (const Id choice : view.choices_of(state)) {
      for (const Index entry : view.entries_of(choice)) {
        if (view.targets[entry] == state) continue;
        const Index edge = atomic_add(cursor[view.targets[entry]], Index{1});
        sources[edge] = static_cast<Id>(state);
        if (!choices.empty()) choices[edge] = choice;
      }
    }
  });
  return graph;
}

}  // namespace squall::kernels::SQUALL_BACKEND
