#pragma once

#include "parser/model.hpp"

namespace squall::checking {

/// A condition on states beyond which none of the formulas looks from the initial states, or null if there is none.
parser::ExpressionPtr stop_condition(const std::vector<parser::ExpressionPtr>& formulas, parser::ModelType type);

}  // namespace squall::checking
