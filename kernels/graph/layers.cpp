// Kahn's algorithm on the graph of SCCs, from the bottom up. Components of several states are held back until no single
// state is ready, so that as many as possible are iterated together.
#include "kernels/graph/layers.hpp"

#include "kernels/graph/scc.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/graph/spread.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// The states of each component of several states, side by side.
struct Members {
  Buffer<Id> states;
  Buffer<Id> start;  ///< By component: where its states begin, or kNone for a single state.
  Buffer<Id> end;
};

/// Nodes below `within.size` are states, whose edges lead to their predecessors. The node `within.size + i` is the
/// component whose states start at `members[i]`, and its edges lead to those.
struct Peel {
  static constexpr bool kDefers = true;

  Backward backward;
  Span<const Flag> within;
  Span<const Id> component;
  Span<const Id> members;
  Span<const Id> start;
  Span<const Id> end;
  Span<Index> waiting;  ///< By component: its edges to components that have no layer yet.
  Span<Id> layer;

  [[nodiscard]] SQUALL_DEVICE bool single(Id root) const { return start[root] == kNone; }
  [[nodiscard]] SQUALL_DEVICE Id node_of(Id root) const { return static_cast<Id>(within.size) + start[root]; }

  [[nodiscard]] SQUALL_DEVICE Range<Index> edges(Id node) const {
    if (node < within.size) return backward.edges(node);
    return {node - within.size, end[members[node - within.size]]};
  }
  [[nodiscard]] Index all_edges() const { return backward.all_edges() + members.size; }
  [[nodiscard]] SQUALL_DEVICE Id enter(Id node) const { return node < within.size ? component[node] : kNone; }

  SQUALL_DEVICE void visit(Id from, Index edge, Outbox& outbox) const {
    if (from == kNone) {
      layer[members[edge]] = 2 * outbox.level() + 1;
      outbox.push(members[edge]);
      return;
    }
    const Id source = backward.sources[edge];
    if (within[source] == 0) return;
    const Id root = component[source];
    if (root == from || atomic_add(waiting[root], ~Index{0}) != 1) return;
    if (single(root)) {
      layer[root] = 2 * outbox.level();
      outbox.push(root);
    } else {
      outbox.defer(node_of(root));
    }
  }
};

Members list_members(Executor& exec, const Buffer<Id>& components) {
  const auto component = components.view();
  Set several_states = Set::zeros(exec, component.size);
  const auto several = several_states.view();
  for_each(exec, component.size, [=] SQUALL_DEVICE(Index state) {
    if (component[state] != kNone && component[state] != state) raise_flag(several[component[state]]);
  });
  Members result{select(exec, component.size,
                        [=] SQUALL_DEVICE(Index s) { return component[s] != kNone && several[component[s]] != 0; }),
                 Buffer<Id>::nones(exec, component.size), Buffer<Id>(exec, component.size)};
  Buffer<Word> keys =
      tabulate<Word>(exec, result.states.size(),
                     [=, states = result.states.view()] SQUALL_DEVICE(Index i) { return component[states[i]]; });
  exec.sort_pairs(keys, result.states, bits_below(component.size));
  for_each(exec, keys.size(),
           [root = keys.view(), start = result.start.view(), end = result.end.view()] SQUALL_DEVICE(Index i) {
             if (i == 0 || root[i - 1] != root[i]) start[root[i]] = static_cast<Id>(i);
             if (i + 1 == root.size || root[i + 1] != root[i]) end[root[i]] = static_cast<Id>(i + 1);
           });
  return result;
}

Layers peel(Executor& exec, const Graph& graph, const Set& within, const Buffer<Id>& components,
            const Members& members) {
  const Id states = graph.states();
  const ChoicesView model = graph.model.view();
  Layers result{Buffer<Id>::nones(exec, states)};
  auto waiting = Buffer<Index>::zeros(exec, states);
  const Peel peel{graph.backward(),     within.view(),      components.view(), members.states.view(),
                  members.start.view(), members.end.view(), waiting.view(),    result.layer.view()};
  for_each(exec, states, [=] SQUALL_DEVICE(Index state) {
    if (peel.within[state] == 0) return;
    const Id root = peel.component[state];
    Index exits = 0;
    for (const Index entry : model.entries_of_state(state)) {
      const Id target = model.targets[entry];
      exits += peel.within[target] != 0 && peel.component[target] != root;
    }
    if (exits != 0) atomic_add(peel.waiting[root], exits);
  });
  const Buffer<Id> ready = select(exec, states, [=] SQUALL_DEVICE(Index s) {
    return peel.within[s] != 0 && peel.component[s] == s && peel.waiting[s] == 0;
  });
  const Buffer<Id> singles = filter(exec, ready, [=] SQUALL_DEVICE(Id root) { return peel.single(root); });
  for_each_in(exec, singles, [=] SQUALL_DEVICE(Id state) { peel.layer[state] = 0; });
  Buffer<Id> cycles = filter(exec, ready, [=] SQUALL_DEVICE(Id root) { return !peel.single(root); });
  for_each(exec, cycles.size(), [=, node = cycles.view()] SQUALL_DEVICE(Index i) { node[i] = peel.node_of(node[i]); });
  result.limit = 2 * spread(exec, peel, states, singles, cycles);
  return result;
}

}  // namespace

Layers topological_layers(Executor& exec, const Graph& graph, const Set& within, Layers acyclic) {
  const auto layer = acyclic.layer.view();
  const Set rest = tabulate<Flag>(
      exec, graph.states(), [=, in = within.view()] SQUALL_DEVICE(Index s) { return in[s] != 0 && layer[s] == kNone; });
  if (count(exec, rest) == 0) return acyclic;

  const Buffer<Id> components = strong_components(exec, graph, rest);
  const Members members = list_members(exec, components);
  const Layers above = peel(exec, graph, rest, components, members);
  acyclic.largest_component = static_cast<Id>(
      maximum(exec, graph.states(), [start = members.start.view(), end = members.end.view()] SQUALL_DEVICE(Index root) {
        return start[root] == kNone ? 1.0 : end[root] - start[root];
      }));
  for_each(exec, graph.states(), [=, base = acyclic.limit, upper = above.layer.view()] SQUALL_DEVICE(Index state) {
    if (upper[state] != kNone) layer[state] = base + upper[state];
  });
  acyclic.limit += above.limit;
  return acyclic;
}

}  // namespace squall::kernels::SQUALL_BACKEND
