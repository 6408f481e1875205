#include "kernels/graph/attractor.hpp"

#include "kernels/graph/sets.hpp"
#include "kernels/graph/spread.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// `settled` marks the states that are reached or not allowed, so that an edge costs one look.
struct AddPredecessors : Backward {
  Span<Flag> settled;
  Span<Id> witness;

  SQUALL_DEVICE static Id enter(Id state) { return state; }
  SQUALL_DEVICE void visit(Id /*state*/, Index edge, Outbox& outbox) const {
    const Id source = sources[edge];
    if (atomic_load(settled[source]) != 0 || neighbour(edge) == kNone || !raise_flag(settled[source])) return;
    if (!witness.empty()) witness[source] = choice(edge);
    outbox.push(source);
  }
};

struct AddSuccessors : Forward {
  Span<const Flag> within;
  Span<Id> distance;

  SQUALL_DEVICE static Id enter(Id state) { return state; }
  SQUALL_DEVICE void visit(Id /*state*/, Index edge, Outbox& outbox) const {
    const Id target = model.targets[edge];
    if (atomic_load(distance[target]) != kNone || within[target] == 0) return;
    if (compare_and_swap(distance[target], kNone, outbox.level()) == kNone) outbox.push(target);
  }
};

/// `open_choices` is 0 for the states that are reached or not allowed.
struct BlockPredecessors : Backward {
  Span<Flag> blocking;
  Span<Id> open_choices;

  SQUALL_DEVICE static Id enter(Id state) { return state; }
  SQUALL_DEVICE void visit(Id /*state*/, Index edge, Outbox& outbox) const {
    const Id source = sources[edge];
    const Id taken = choice(edge);
    if (atomic_load(open_choices[source]) == 0 || !raise_flag(blocking[taken])) return;
    if (atomic_add(open_choices[source], kNone) == 1) outbox.push(source);
  }
};

/// `open_edges` is kNone for the states that are not allowed, which no count of edges brings to 0.
struct CloseEdges : Backward {
  Span<Id> open_edges;

  SQUALL_DEVICE static Id enter(Id state) { return state; }
  SQUALL_DEVICE void visit(Id /*state*/, Index edge, Outbox& outbox) const {
    if (atomic_add(open_edges[sources[edge]], kNone) == 1) outbox.push(sources[edge]);
  }
};

}  // namespace

Set can_reach(Executor& exec, const Graph& graph, const Set& goal, const Set& allowed, Span<const Flag> blocked,
              Span<Id> witness) {
  const auto in_goal = goal.view();
  const auto is_allowed = allowed.view();
  Set result = tabulate<Flag>(exec, graph.states(), [=] SQUALL_DEVICE(Index s) { return in_goal[s] >= is_allowed[s]; });
  const auto settled = result.view();
  spread(exec, AddPredecessors{graph.backward(blocked), settled, witness}, graph.states(), members(exec, goal));
  for_each(exec, graph.states(),
           [=] SQUALL_DEVICE(Index s) { settled[s] = settled[s] != 0 && in_goal[s] + is_allowed[s] != 0; });
  return result;
}

Buffer<Id> distances_within(Executor& exec, const Graph& graph, const Set& starts, const Set& within, Id farthest) {
  const Buffer<Id> seeds = members(exec, intersection(exec, starts, within));
  auto distances = Buffer<Id>::nones(exec, graph.states());
  for_each_in(exec, seeds, [distance = distances.view()] SQUALL_DEVICE(Id state) { distance[state] = 0; });
  spread(exec, AddSuccessors{{graph.model.view()}, within.view(), distances.view()}, graph.states(), seeds, {},
         farthest);
  return distances;
}

double farthest(Executor& exec, Span<const Id> distance) {
  return maximum(exec, distance.size, [=] SQUALL_DEVICE(Index s) { return distance[s] == kNone ? 0 : distance[s]; });
}

Set reached_states(Executor& exec, const Buffer<Id>& distances) {
  return tabulate<Flag>(exec, distances.size(),
                        [distance = distances.view()] SQUALL_DEVICE(Index s) { return distance[s] != kNone; });
}

Set cannot_avoid(Executor& exec, const Graph& graph, const Set& goal, const Set& allowed, Set& blocked) {
  const ChoicesView model = graph.model.view();
  const auto in_goal = goal.view();
  const auto is_allowed = allowed.view();
  const auto blocking = blocked.view();
  Buffer<Id> open_choices = tabulate<Id>(exec, graph.states(), [=] SQUALL_DEVICE(Index state) {
    Id open = 0;
    if (in_goal[state] >= is_allowed[state]) return open;
    for (const Id choice : model.choices_of(state)) {
      Flag touches = blocking[choice];
      for (const Index entry : model.entries_of(choice)) touches |= in_goal[model.targets[entry]];
      blocking[choice] = touches;
      open += touches ^ 1;
    }
    return open;
  });
  const auto open = open_choices.view();
  const Buffer<Id> seeds =
      select(exec, graph.states(), [=] SQUALL_DEVICE(Index s) { return in_goal[s] < is_allowed[s] && open[s] == 0; });
  spread(exec, BlockPredecessors{graph.backward(), blocking, open}, graph.states(), seeds);
  return tabulate<Flag>(exec, graph.states(),
                        [=] SQUALL_DEVICE(Index s) { return in_goal[s] != 0 || (is_allowed[s] != 0 && open[s] == 0); });
}

Set always_reach(Executor& exec, const Graph& graph, const Set& goal, const Set& allowed) {
  const auto in_goal = goal.view();
  Buffer<Id> open_edges = tabulate<Id>(
      exec, graph.states(), [=, model = graph.model.view(), is_allowed = allowed.view()] SQUALL_DEVICE(Index s) {
        return in_goal[s] >= is_allowed[s] ? kNone : model.entries_of_state(s).size();
      });
  const auto open = open_edges.view();
  spread(exec, CloseEdges{graph.backward(), open}, graph.states(), members(exec, goal));
  return tabulate<Flag>(exec, graph.states(), [=] SQUALL_DEVICE(Index s) { return in_goal[s] != 0 || open[s] == 0; });
}

}  // namespace squall::kernels::SQUALL_BACKEND
