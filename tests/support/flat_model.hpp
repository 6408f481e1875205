#pragma once

#include <string>
#include <vector>

#include "tests/support/exact_oracle.hpp"
#include "tests/support/random.hpp"

namespace squall::test {

/// A model that is written out state by state. Its one variable, `s`, is the number of the state.
struct FlatModel {
  ModelType type = ModelType::Dtmc;
  Choices choices{};  ///< Rates, in a CTMC.
  Values state_rewards{};
  std::vector<Values> choice_rewards{};
  /// The first few states are the initial ones.
  int initial_states = 1;

  [[nodiscard]] int size() const { return static_cast<int>(choices.size()); }
};

/// A state formula, and the states in which it holds.
struct Condition {
  std::string text;
  StateSet states;
};

/// With rewards, each command has an action of its own, whose name ends in its position among its state's choices.
std::string to_prism(const FlatModel& model);
int choice_position(const Choice& choice);

Distribution uniform(const std::vector<int>& targets);

/// A few states, all initial. Traps, plain cycles and rewards of zero are common. If `stiff`, weights and rewards
/// differ by many orders of magnitude.
FlatModel random_flat_model(Random& random, ModelType type, bool stiff);
/// Holds in about `quarters` of four states.
Condition random_condition(Random& random, const FlatModel& model, int quarters);

}  // namespace squall::test
