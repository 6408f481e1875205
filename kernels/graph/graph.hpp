#pragma once

#include <optional>

#include "kernels/executor/executor.hpp"
#include "kernels/matrix/choices.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The edges into each state, loops left out. `blocked` choices, if given, count as absent.
struct Backward {
  OffsetsView first;
  Span<const Id> sources;
  Span<const Id> choices;  ///< Empty if the model is deterministic.
  Span<const Flag> blocked{};

  [[nodiscard]] SQUALL_DEVICE Range<Index> edges(Id state) const { return first.between(state, Index{state} + 1); }
  [[nodiscard]] Index all_edges() const { return sources.size; }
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
  [[nodiscard]] Index all_edges() const { return model.targets.size; }
  [[nodiscard]] SQUALL_DEVICE Id neighbour(Index edge) const {
    return !cut.empty() && cut[edge] != 0 ? kNone : model.targets[edge];
  }
};

struct Predecessors {
  Offsets first;
  Buffer<Id> states;
  Buffer<Id> choices;
};

/// A model's transitions, walkable in both directions.
class Graph {
 public:
  Graph(Executor& exec, const Choices& rows, Span<const Id> order = {});

  [[nodiscard]] Id states() const { return model.states; }
  [[nodiscard]] Backward backward(Span<const Flag> blocked = {}) const;
  /// Makes room for a System, which costs far more than transposing again. It outdates every Backward.
  void shed_predecessors() const;

  const Choices& model;
  /// A permutation that puts states near the start first; a hint for speed, and may be empty.
  Span<const Id> search_order;

 private:
  Executor& exec_;
  mutable std::optional<Predecessors> predecessors_;
};

}  // namespace squall::kernels::SQUALL_BACKEND
