#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "parser/expression.hpp"

// Arithmetic on real constants. It is exact while numbers stay rational and of moderate size, and uses narrow
// intervals beyond that. Infinities and NaN behave as they do in doubles.
namespace squall::parser {

Value integer_value(std::int64_t integer);

/// Reads digits with an optional point and an optional exponent, and no sign.
Value decimal_value(std::string_view text);

/// `op` is Add, Subtract, Multiply, Divide, Power or Logarithm.
Value calculate(Op op, const Value& left, const Value& right);

/// Numbers whose intervals overlap count as equal: `pow(2, 0.5) * pow(2, 0.5) = 2` holds.
std::partial_ordering compare(const Value& left, const Value& right);

/// `op` is Floor, Ceil or Round. Empty if the result does not fit.
std::optional<std::int64_t> round_to_integer(Op op, const Value& value);

}  // namespace squall::parser
