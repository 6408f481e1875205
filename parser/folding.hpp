#pragma once

#include <string_view>
#include <vector>

#include "parser/expression.hpp"

namespace squall::parser {

struct Folded {
  Value value{};
  std::string_view fault{};  ///< If not empty, why there is no value.
};

/// Applies an arithmetic operator, a comparison, Not or Iff to well-typed literals. The result is a `type`.
Folded fold(Op op, Type type, const std::vector<ExpressionPtr>& literals);

}  // namespace squall::parser
