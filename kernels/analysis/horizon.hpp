// Values over a finite stretch of steps or time, worked out backward from its end.
#pragma once

#include "kernels/analysis/unknowns.hpp"

namespace squall::kernels::SQUALL_BACKEND {

struct Stretch {
  /// The states that move. The others keep the value 1 if they are in `one`, and otherwise 0.
  const Set& moving;
  const Set* one = nullptr;
  const Rewards* rewards = nullptr;
  Ball length{0, 0};
};

/// `answer` comes with the values at the end of the stretch, which count for the moving states, and leaves with those
/// at its start. The strategy for these steps goes in front of the one that it holds.
void go_back_steps(const Analysis& analysis, const Stretch& stretch, Answer& answer);
void go_back_time(const Analysis& analysis, const Stretch& stretch, Answer& answer);

}  // namespace squall::kernels::SQUALL_BACKEND
