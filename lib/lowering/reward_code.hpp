#pragma once

#include "kernels/explore/state_space.hpp"
#include "lib/lowering/lowered_model.hpp"

namespace squall::lowering {

/// Adds the state rewards of a structure, its transition rewards, or both, to `code`.
kernels::RewardCode lower_rewards(const LoweredModel& lowered, const parser::Rewards& rewards, bool of_states,
                                  bool of_transitions, Code& code);

}  // namespace squall::lowering
