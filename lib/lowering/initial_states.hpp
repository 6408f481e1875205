#pragma once

#include "lib/lowering/state_layout.hpp"

namespace squall::lowering {

/// The packed initial states, one after another. Throws InvalidInput if there are none.
std::vector<Word> initial_states(const parser::Model& model, const StateLayout& layout);

}  // namespace squall::lowering
