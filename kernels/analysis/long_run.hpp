#pragma once

#include "kernels/analysis/unknowns.hpp"

namespace squall::kernels::SQUALL_BACKEND {

Answer long_run_reward(const Analysis& analysis, const Rewards& rewards);

}  // namespace squall::kernels::SQUALL_BACKEND
