#pragma once

#include <vector>

#include "tests/support/exact_oracle.hpp"

namespace squall::test {

/// For each state of a CTMC, the expectation of `at_end` after `time`, plus what is earned at `reward_rates` until
/// then. Right to about 30 digits, also for tiny values; those below 1e-300 are raised to that.
Values transient_oracle(const std::vector<Distribution>& rates, const Values& at_end, const Values& reward_rates,
                        const Rational& time);

}  // namespace squall::test
