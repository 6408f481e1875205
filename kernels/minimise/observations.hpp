#pragma once

#include <vector>

#include "kernels/explore/state_space.hpp"

namespace squall::kernels {

/// What a quotient must preserve.
struct Observations {
  /// For a labelled transition system: action 0 is internal, and divergence is ignored. Otherwise the bisimulation is
  /// strong.
  bool branching = false;
  // For a Markov model:
  std::vector<const Set*> labels{};
  std::vector<Rewards*> state_rewards{};
  std::vector<Rewards*> choice_rewards{};
};

}  // namespace squall::kernels
