#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <squall/squall.hpp>
#include <vector>

#include "tests/support/model_description.hpp"

namespace squall::test {

/// The weight of each successor of one choice. None is zero.
using Distribution = std::map<int, Rational>;
/// The choices of each state. A chain has one a state.
using Choices = std::vector<std::vector<Distribution>>;
/// One flag a state.
using StateSet = std::vector<bool>;

struct StateSpace {
  std::vector<State> states;  ///< The initial ones come first.
  Choices choices;
  ModelSize size;

  [[nodiscard]] StateSet satisfying(const Predicate& predicate) const;
};

/// Breadth-first search with a std::map. Returns nothing if there are more than `max_states` states.
std::optional<StateSpace> explore_oracle(const ModelDescription& model, std::size_t max_states);

}  // namespace squall::test
