#pragma once

#include "kernels/matrix/compact_arrays.hpp"

namespace squall::kernels {

struct ChoicesView {
  Id states;
  Span<const Id> first_choice;
  OffsetsView first_entry;
  Span<const Id> targets;
  RealsView weights;
  Span<const Id> actions;

  [[nodiscard]] SQUALL_DEVICE Id choice_start(Index state) const {
    return first_choice.empty() ? static_cast<Id>(state) : first_choice[state];
  }
  [[nodiscard]] SQUALL_DEVICE Range<Id> choices_of(Index state) const {
    return {choice_start(state), choice_start(state + 1)};
  }
  [[nodiscard]] SQUALL_DEVICE Range<Index> entries_of(Index choice) const {
    return first_entry.between(choice, choice + 1);
  }
  [[nodiscard]] SQUALL_DEVICE Range<Index> entries_of_state(Index state) const {
    return first_entry.between(choice_start(state), choice_start(state + 1));
  }
  [[nodiscard]] SQUALL_DEVICE double total_weight(Index choice) const {
    double total = 0;
    for (const Index entry : entries_of(choice)) total += weights[entry];
    return total;
  }
  /// The weight that leaves a state of a chain.
  [[nodiscard]] SQUALL_DEVICE double moving_weight(Index state) const {
    double total = 0;
    for (const Index entry : entries_of(state)) total += targets[entry] == state ? 0 : weights[entry];
    return total;
  }
};

/// States, their choices, and each choice's weighted targets, as compressed sparse rows. Weights are positive. In a
/// model they are rates, or probabilities up to a factor: whatever reads them divides by their sum.
struct Choices {
  Id states = 0;
  Buffer<Id> first_choice{};  ///< Empty if each state has one choice, which then has the state's number.
  Offsets first_entry{};
  Buffer<Id> targets{};
  Reals weights{};
  /// A labelled transition system has an action for each entry in place of a weight, and one choice for each state.
  bool labelled = false;
  Buffer<Id> actions{};
  /// Each true weight is within this fraction of the stored one.
  double error = 0;

  [[nodiscard]] Id choices() const { return static_cast<Id>(first_entry.size() - 1); }
  [[nodiscard]] bool deterministic() const { return first_choice.empty(); }
  [[nodiscard]] ChoicesView view() const {
    return {states, first_choice.view(), first_entry.view(), targets.view(), weights.view(), actions.view()};
  }
};

}  // namespace squall::kernels
