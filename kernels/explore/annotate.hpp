// Expressions and rewards, evaluated on a finished state space. Each function throws StateFault.
#pragma once

#include "kernels/explore/search.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The states where the condition at the start of `code` holds.
Set satisfying(Executor& exec, const StateSpace& space, const std::vector<Instruction>& code);

/// For each choice, or for each state if `code` has no action rewards and `by_state` is set.
Rewards evaluate_rewards(Executor& exec, const LoadedProgram& program, const StateSpace& space, const RewardCode& code,
                         bool by_state);

}  // namespace squall::kernels::SQUALL_BACKEND
