#pragma once

#include "kernels/executor/executor.hpp"
#include "kernels/matrix/choices.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The edges into each state, loops left out. `blocked` choices, if given, count as absent.
struct Backward {
  Span<const Index> first;
  Span<const Id> sources;
  Span<const Id> choices;  ///< Empty if the model is deterministic.
  Span<const Flag> blocked{};

  [[nodiscard]] SQUALL_DEVICE Range<Index> edges(Id state) const { return {first[state], first[state + 1]}; }
  [[nodiscard]] SQUALL_DEVICE Id choice(Index edge) const { return choices.empty() ? sources[edge] : choices[edge]; }
  /// kNone if the edge is absent.
  [[nodiscard]] SQUALL_DEVICE Id neighbour(Index edge) const {
    return !blocked.empty() && blocked[choice(edge)] != 0 ? kNone : sources[edge];
  }
};

/// The edges out of each state. `cut` entries, if given, count as absent.
struct Forward {
  ChoicesView model;
  Span<const Flag> cut{};

  [[nodiscard]] SQUALL_DEVICE Range<Index> edges(Id state) const { return model.entries_of_state(state); }
  [[nodiscard]] SQUALL_DEVICE Id neighbour(Index edge) const {
    return !cut.empty() && cut[edge] != 0 ? kNone : model.targets[edge];
  }
};

/// A model's transitions, walkable in both directions.
struct Graph {
  const Choices& model;
  /// A permutation that puts states near the start first; a hint for speed, and may be empty.
  Span<const Id> search_order;
  Buffer<Index> first_predecessor;
  Buffer<Id> predecessor_states;
  Buffer<Id> predecessor_choices;

  [[nodiscard]] Id states() const { return model.states; }
  [[nodiscard]] Backward backward(Span<const Flag> blocked = {}) const {
    return {first_predecessor.view(), predecessor_states.view(), predecessor_choices.view(), blocked};
  }
};

Graph make_graph(Executor& exec, const Choices& model, Span<const Id> search_order = {});

}  // namespace squall::kernels::SQUALL_BACKEND
