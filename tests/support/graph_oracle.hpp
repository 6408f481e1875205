#pragma once

#include <vector>

#include "tests/support/explore_oracle.hpp"

namespace squall::test {

/// Each component is a list of states.
using Components = std::vector<std::vector<int>>;

/// Tarjan's algorithm. A component comes after every component that it can reach.
Components scc_oracle(const Choices& choices);
Components bottom_scc_oracle(const Choices& choices);
/// Drops the choices that can leave their SCC until none can. The SCCs that still have a choice are the answer.
Components mec_oracle(Choices choices);

enum class Quantifier { SomeChoice, EveryChoice };

/// The states that reach `goal` with positive probability, under some strategy or under every strategy.
StateSet can_reach(const Choices& choices, StateSet goal, Quantifier quantifier);

}  // namespace squall::test
