#pragma once

#include <vector>

#include "tests/support/explore_oracle.hpp"

namespace squall::test {

/// One number a state.
using Values = std::vector<Rational>;

enum class Optimum { Min, Max };

Rational expectation(const Distribution& distribution, const Values& values);

/// Solves x = rows x + gains by Gaussian elimination. From every state, the rows must lose weight in the end.
Values solve_exactly(std::vector<Distribution> rows, Values gains);

/// The probability of `stay U goal` in each state, by policy iteration. For a chain the optimum makes no difference.
Values until_oracle(Choices choices, const StateSet& stay, const StateSet& goal, Optimum optimum);

}  // namespace squall::test
