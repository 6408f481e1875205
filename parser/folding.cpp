#include "parser/folding.hpp"

#include <cmath>
#include <compare>
#include <cstdint>

#include "parser/number.hpp"

namespace squall::parser {
namespace {

constexpr std::string_view kOverflow = "the result does not fit a 64-bit integer";

Folded truth(bool holds) { return {integer_value(holds ? 1 : 0)}; }

Folded integer_power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0) {
    return {.fault = "an integer is raised to a negative power; make one of the two a real, as in 2.0"};
  }
  std::int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if ((exponent % 2 == 1 && __builtin_mul_overflow(result, base, &result)) ||
        (exponent > 1 && __builtin_mul_overflow(base, base, &base))) {
      return {.fault = kOverflow};
    }
  }
  return {integer_value(result)};
}

Folded modulo(std::int64_t dividend, std::int64_t divisor) {
  if (divisor <= 0) {
    return {.fault = "the second argument of mod must be positive"};
  }
  const std::int64_t remainder = dividend % divisor;
  return {integer_value(remainder < 0 ? remainder + divisor : remainder)};
}

Folded integer_arithmetic(Op op, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  bool overflow = false;
  switch (op) {
    case Op::Power:
      return integer_power(left, right);
    case Op::Modulo:
      return modulo(left, right);
    case Op::Add:
      overflow = __builtin_add_overflow(left, right, &result);
      break;
    case Op::Subtract:
      overflow = __builtin_sub_overflow(left, right, &result);
      break;
    default:
      overflow = __builtin_mul_overflow(left, right, &result);
  }
  return overflow ? Folded{.fault = kOverflow} : Folded{integer_value(result)};
}

Folded arithmetic(Op op, Type type, const Value& left, const Value& right) {
  return type == Type::Int ? integer_arithmetic(op, left.integer, right.integer) : Folded{calculate(op, left, right)};
}

Folded extremum(Op op, const std::vector<ExpressionPtr>& literals) {
  Value best = literals.front()->value;
  for (const ExpressionPtr& literal : literals) {
    const std::partial_ordering order = compare(literal->value, best);
    if (std::isnan(literal->value.nearest) || (op == Op::Minimum ? std::is_lt(order) : std::is_gt(order))) {
      best = literal->value;
    }
  }
  return {best};
}

Folded rounding(Op op, const Value& value) {
  if (const auto result = round_to_integer(op, value)) {
    return {integer_value(*result)};
  }
  return {.fault = std::isfinite(value.nearest) ? kOverflow : "infinity or NaN is rounded to an integer"};
}

}  // namespace

Folded fold(Op op, Type type, const std::vector<ExpressionPtr>& literals) {
  const Value& left = literals.front()->value;
  const Value& right = literals.back()->value;
  switch (op) {
    case Op::Not:
      return truth(left.integer == 0);
    case Op::Iff:
    case Op::Equal:
      return truth(std::is_eq(compare(left, right)));
    case Op::NotEqual:
      return truth(std::is_neq(compare(left, right)));
    case Op::Less:
      return truth(std::is_lt(compare(left, right)));
    case Op::LessEqual:
      return truth(std::is_lteq(compare(left, right)));
    case Op::Greater:
      return truth(std::is_gt(compare(left, right)));
    case Op::GreaterEqual:
      return truth(std::is_gteq(compare(left, right)));
    case Op::Negate:
      return arithmetic(Op::Multiply, type, integer_value(-1), left);
    case Op::Minimum:
    case Op::Maximum:
      return extremum(op, literals);
    case Op::Floor:
    case Op::Ceil:
    case Op::Round:
      return rounding(op, left);
    default:
      return arithmetic(op, type, left, right);
  }
}

}  // namespace squall::parser
