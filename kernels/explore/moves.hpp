#pragma once

#include "kernels/explore/program.hpp"

namespace squall::kernels {

struct Move {
  Id action;
  std::vector<Id> commands{};
  std::vector<Word> targets{};  ///< Packed states, one after another.
};

/// The moves out of a reachable state, worked out on the host. In an MDP these are its choices, in order.
std::vector<Move> moves_of(const Program& program, const Word* state);

}  // namespace squall::kernels
