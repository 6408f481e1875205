#pragma once

#include <cstddef>
#include <string>

#include "tests/support/explore_oracle.hpp"
#include "tests/support/model_description.hpp"
#include "tests/support/random.hpp"

namespace squall::test {

struct ModelShape {
  ModelType type = ModelType::Dtmc;
  std::size_t min_states = 1;
  std::size_t max_states = 50;
  /// States of over 200 bits, in place of a few.
  bool wide = false;
  /// Some branches are taken as rarely as once in a million times.
  bool stiff = false;
  /// Allows an init ... endinit block with several states. Wide models never have one.
  bool several_initial_states = false;
};

struct RandomModel {
  std::string text;  ///< In the PRISM language.
  ModelDescription description;
  StateSpace space;
};

/// Draws models until one has a state count that fits the shape.
RandomModel random_model(Random& random, const ModelShape& shape);

/// Holds in one reachable state, and in those that agree with it on a few variables.
Predicate random_region(Random& random, const RandomModel& model);

Predicate negation(const Predicate& predicate);

}  // namespace squall::test
