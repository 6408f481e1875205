#pragma once

#include "kernels/analysis/unknowns.hpp"

namespace squall::kernels::SQUALL_BACKEND {

Answer reach_reward(const Analysis& analysis, const Rewards& rewards, const Set& goal);
Answer total_reward(const Analysis& analysis, const Rewards& rewards);

/// The choices with a reward above 0.
Set earning_choices(Executor& exec, const Rewards& rewards);
/// The states that have one of the `choices`.
Set owners_of(const Analysis& analysis, const Set& choices);

}  // namespace squall::kernels::SQUALL_BACKEND
