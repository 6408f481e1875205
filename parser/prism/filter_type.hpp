#pragma once

#include "parser/expression.hpp"

namespace squall::parser::prism {

/// The type of a filter over `property`. Throws InvalidInput if the property has the wrong type for it.
Type filter_type(FilterKind kind, const Expression& property, const Location& where);

}  // namespace squall::parser::prism
