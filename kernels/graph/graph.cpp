#include "kernels/graph/graph.hpp"

#include "kernels/matrix/compact.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// A smaller graph keeps its predecessors, which repeated queries gain from.
constexpr Index kLeastShed = 1 << 20;

Predecessors transpose(Executor& exec, const Choices& model) {
  const ChoicesView view = model.view();
  Predecessors graph{Buffer<Index>::zeros(exec, Index{model.states} + 2), {}, {}};
  // Counting one place up, and then filling from there, leaves each state's start where it belongs.
  const auto cursor = graph.first.plain().view().slice(1, Index{model.states} + 1);
  for_each(exec, model.states, [=] SQUALL_DEVICE(Index state) {
    for (const Index entry : view.entries_of_state(state)) {
      if (view.targets[entry] != state) atomic_add(cursor[view.targets[entry]], Index{1});
    }
  });
  exec.exclusive_scan(cursor);
  const Index edges = graph.first.total();
  graph.states = Buffer<Id>(exec, edges);
  graph.choices = Buffer<Id>(exec, model.deterministic() ? 0 : edges);
  const auto sources = graph.states.view();
  const auto choices = graph.choices.view();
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
  compact(exec, graph.first);
  return graph;
}

}  // namespace

Graph::Graph(Executor& exec, const Choices& rows, Span<const Id> order)
    : model(rows), search_order(order), exec_(exec), predecessors_(transpose(exec, rows)) {}

Backward Graph::backward(Span<const Flag> blocked) const {
  if (!predecessors_) predecessors_ = transpose(exec_, model);
  return {predecessors_->first.view(), predecessors_->states.view(), predecessors_->choices.view(), blocked};
}

void Graph::shed_predecessors() const {
  if (model.targets.size() >= kLeastShed) predecessors_.reset();
}

}  // namespace squall::kernels::SQUALL_BACKEND
