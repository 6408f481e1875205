#include "parser/number.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>
#include <variant>

namespace squall::parser {
namespace {

namespace mp = boost::multiprecision;
using Integer = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using Rational = mp::number<mp::cpp_rational_backend, mp::et_off>;
using Float = mp::cpp_bin_float_100;

struct Interval {
  Float low;
  Float high;
};

constexpr std::int64_t kMaxRationalBits = 2048;
constexpr std::int64_t kLargestExactInteger = std::int64_t{1} << std::numeric_limits<double>::digits;
// A Float has 334 bits. The rest is a margin for the rounding in one operation, exp and log included.
constexpr int kTrustedBits = 280;
// Magnitudes beyond e to this power, either way, are out of reach of any later operation on doubles.
constexpr int kLargestExponent = 1'000'000;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

}  // namespace

/// Absent from a Value whose `nearest` is exact.
struct Value::Precise {
  std::variant<Rational, Interval> number;
};

namespace {

std::int64_t bits(const Rational& number) {
  return number == 0 ? 1 : 1 + static_cast<std::int64_t>(msb(std::max(abs(numerator(number)), denominator(number))));
}

bool is_exact(const Value& value) { return !value.precise || std::holds_alternative<Rational>(value.precise->number); }

bool is_small_integer(double number) {
  return std::abs(number) < static_cast<double>(kLargestExactInteger) && number == std::floor(number);
}

Rational to_rational(const Value& value) {
  if (value.precise) {
    return std::get<Rational>(value.precise->number);
  }
  return is_small_integer(value.nearest) ? Rational(static_cast<std::int64_t>(value.nearest)) : Rational(value.nearest);
}

Interval widen(const Interval& interval) {
  return {interval.low - ldexp(abs(interval.low), -kTrustedBits),
          interval.high + ldexp(abs(interval.high), -kTrustedBits)};
}

Interval enclose(const Rational& number) {
  const Float quotient = Float(numerator(number)) / Float(denominator(number));
  return widen({quotient, quotient});
}

Interval to_interval(const Value& value) {
  if (!value.precise) {
    return {value.nearest, value.nearest};
  }
  return is_exact(value) ? enclose(to_rational(value)) : std::get<Interval>(value.precise->number);
}

Value rounded(const Interval& interval, Value::Precise precise) {
  const auto nearest = ldexp(interval.low + interval.high, -1).convert_to<double>();
  if (!std::isfinite(nearest)) {
    return {.nearest = nearest};
  }
  const auto distance = std::max(interval.high - nearest, nearest - interval.low).convert_to<double>();
  return {.nearest = nearest,
          .error = std::nextafter(distance, kInfinity),
          .precise = std::make_shared<const Value::Precise>(std::move(precise))};
}

Value from_interval(const Interval& interval) { return rounded(interval, {interval}); }

Value from_rational(const Rational& number) {
  if (bits(number) > kMaxRationalBits) {
    return from_interval(enclose(number));
  }
  if (bits(number) > std::numeric_limits<double>::digits) {
    const Value value = rounded(enclose(number), {number});
    return value.precise && Rational(value.nearest) == number ? Value{.nearest = value.nearest} : value;
  }
  // Both parts are doubles, so their quotient is rounded correctly and its remainder is exact.
  const auto top = static_cast<double>(numerator(number).convert_to<std::int64_t>());
  const auto bottom = static_cast<double>(denominator(number).convert_to<std::int64_t>());
  const double nearest = top / bottom;
  const double remainder = std::abs(std::fma(nearest, bottom, -top));
  if (remainder == 0) {
    return {.nearest = nearest};
  }
  return {.nearest = nearest,
          .error = std::nextafter(remainder / bottom, kInfinity),
          .precise = std::make_shared<const Value::Precise>(Value::Precise{number})};
}

int sign(const Value& value) {
  if (std::abs(value.nearest) > value.error) {
    return value.nearest > 0 ? 1 : -1;
  }
  const std::partial_ordering order = compare(value, {});
  return static_cast<int>(std::is_gt(order)) - static_cast<int>(std::is_lt(order));
}

template <typename Number>
Number basic_operation(Op op, const Number& left, const Number& right) {
  switch (op) {
    case Op::Add:
      return left + right;
    case Op::Subtract:
      return left - right;
    case Op::Multiply:
      return left * right;
    default:
      return left / right;
  }
}

/// For arguments at which the result is infinite, NaN or otherwise settled by convention.
Value calculate_in_doubles(Op op, const Value& left, const Value& right) {
  const auto keeping_sign = [](const Value& value) {
    if (!value.precise) {
      return value.nearest;
    }
    return sign(value) * std::max(std::abs(value.nearest), std::numeric_limits<double>::min());
  };
  const double x = keeping_sign(left);
  const double y = keeping_sign(right);
  if (op == Op::Power) {
    return {.nearest = std::pow(x, y)};
  }
  return {.nearest = op == Op::Logarithm ? std::log(x) / std::log(y) : basic_operation(op, x, y)};
}

/// Encloses a function that is monotonic in each argument.
template <typename Function>
Interval over_corners(const Interval& left, const Interval& right, Function function) {
  const auto [low, high] = std::minmax({function(left.low, right.low), function(left.low, right.high),
                                        function(left.high, right.low), function(left.high, right.high)});
  return widen({low, high});
}

Interval interval_operation(Op op, const Interval& left, const Interval& right) {
  return over_corners(left, right, [op](const Float& x, const Float& y) { return basic_operation(op, x, y); });
}

Interval logarithm_of_magnitude(const Value& value) {
  const Interval interval = to_interval(value);
  const auto [low, high] = std::minmax({Float(log(abs(interval.low))), Float(log(abs(interval.high)))});
  return widen({low, high});
}

/// Empty if it would be too large.
std::optional<Rational> exact_power(const Rational& base, const Integer& exponent) {
  if (abs(exponent) * bits(base) > kMaxRationalBits) {
    return std::nullopt;
  }
  const auto count = abs(exponent).convert_to<unsigned>();
  const Rational result(pow(numerator(base), count), pow(denominator(base), count));
  return exponent < 0 ? 1 / result : result;
}

/// Recognises roots and logarithms that come out even, such as pow(4, 0.5) and log(8, 2).
bool is_power(const Value& base, const Value& exponent, const Value& result) {
  if (!is_exact(base) || !is_exact(exponent) || !is_exact(result) || result.nearest == 0 ||
      !std::isfinite(result.nearest) || !std::isfinite(exponent.nearest)) {
    return false;
  }
  const Rational fraction = to_rational(exponent);
  const auto raised = exact_power(to_rational(base), numerator(fraction));
  return raised && raised == exact_power(to_rational(result), denominator(fraction));
}

Value power(const Value& base, const Value& exponent) {
  const bool whole = is_exact(exponent) && denominator(to_rational(exponent)) == 1;
  if (sign(base) == 0 || sign(exponent) == 0 || (sign(base) < 0 && !whole)) {
    return calculate_in_doubles(Op::Power, base, exponent);
  }
  if (whole && is_exact(base)) {
    if (const auto result = exact_power(to_rational(base), numerator(to_rational(exponent)))) {
      return from_rational(*result);
    }
  }
  const bool negative = sign(base) < 0 && numerator(to_rational(exponent)) % 2 != 0;
  if (!base.precise && std::abs(base.nearest) == 1) {
    return {.nearest = negative ? -1.0 : 1.0};
  }
  const Interval scale = interval_operation(Op::Multiply, logarithm_of_magnitude(base), to_interval(exponent));
  const auto raise = [](const Float& x) { return exp(std::clamp<Float>(x, -kLargestExponent, kLargestExponent)); };
  const Interval size = widen({scale.low < -kLargestExponent ? Float(0) : raise(scale.low), raise(scale.high)});
  const Value result = from_interval(negative ? Interval{-size.high, -size.low} : size);
  const Value even{.nearest = result.nearest};
  return is_power(base, exponent, even) ? even : result;
}

Value logarithm(const Value& argument, const Value& base) {
  const Value one{.nearest = 1};
  if (sign(argument) <= 0 || sign(base) <= 0 || std::is_eq(compare(base, one))) {
    return calculate_in_doubles(Op::Logarithm, argument, base);
  }
  const Value result =
      from_interval(interval_operation(Op::Divide, logarithm_of_magnitude(argument), logarithm_of_magnitude(base)));
  const Value even{.nearest = result.nearest};
  return is_power(base, even, argument) ? even : result;
}

/// Saturates, far beyond the range of doubles.
int read_exponent(std::string_view text) {
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  int exponent = text.starts_with('-') ? std::numeric_limits<int>::min() : std::numeric_limits<int>::max();
  std::from_chars(text.data(), text.data() + text.size(), exponent);
  return exponent;
}

}  // namespace

Value integer_value(std::int64_t integer) {
  const bool exact = integer >= -kLargestExactInteger && integer <= kLargestExactInteger;
  Value value = exact ? Value{.nearest = static_cast<double>(integer)} : from_rational(integer);
  value.integer = integer;
  return value;
}

Value decimal_value(std::string_view text) {
  const std::size_t mark = text.find_first_of("eE");
  std::int64_t exponent = mark == std::string_view::npos ? 0 : read_exponent(text.substr(mark + 1));
  Integer digits = 0;
  bool after_point = false;
  bool truncated = false;
  for (const char digit : text.substr(0, mark)) {
    if (digit == '.') {
      after_point = true;
      continue;
    }
    exponent -= after_point ? 1 : 0;
    if (digits == 0 || msb(digits) < kMaxRationalBits) {
      digits = digits * 10 + (digit - '0');
    } else {
      truncated = true;
      ++exponent;
    }
  }
  if (digits == 0) {
    return {};
  }
  if (const auto scale = exact_power(10, exponent); scale && !truncated) {
    return from_rational(*scale * digits);
  }
  // Either factor alone may be beyond the range of doubles.
  const Float scale = pow(Float(10), std::clamp<std::int64_t>(exponent, -kLargestExponent, kLargestExponent));
  const Float product = Float(digits) * scale;
  return from_interval(widen({exponent < -kLargestExponent ? Float(0) : product, product}));
}

Value calculate(Op op, const Value& left, const Value& right) {
  if (!std::isfinite(left.nearest) || !std::isfinite(right.nearest) || (op == Op::Divide && sign(right) == 0)) {
    return calculate_in_doubles(op, left, right);
  }
  if (op == Op::Power) {
    return power(left, right);
  }
  if (op == Op::Logarithm) {
    return logarithm(left, right);
  }
  if (is_exact(left) && is_exact(right)) {
    return from_rational(basic_operation(op, to_rational(left), to_rational(right)));
  }
  const Interval result = interval_operation(op, to_interval(left), to_interval(right));
  const auto is_zero = [](const Value& value) { return !value.precise && value.nearest == 0; };
  const bool vanishes = (op == Op::Multiply || op == Op::Divide) && (is_zero(left) || is_zero(right));
  return vanishes ? Value{} : from_interval(result);
}

std::partial_ordering compare(const Value& left, const Value& right) {
  const bool doubles_decide = (!left.precise && !right.precise) || !std::isfinite(left.nearest - right.nearest) ||
                              std::abs(left.nearest - right.nearest) > 2 * (left.error + right.error);
  if (doubles_decide) {
    return left.nearest <=> right.nearest;
  }
  if (is_exact(left) && is_exact(right)) {
    return to_rational(left).compare(to_rational(right)) <=> 0;
  }
  const Interval x = to_interval(left);
  const Interval y = to_interval(right);
  return static_cast<int>(x.low > y.high) <=> static_cast<int>(x.high < y.low);
}

std::optional<std::int64_t> round_to_integer(Op op, const Value& value) {
  constexpr double kBeyondIntegers = 0x1p64;
  if (std::isnan(value.nearest) || std::abs(value.nearest) > kBeyondIntegers) {
    return std::nullopt;
  }
  // Both other roundings are a floor: ceil(x) = -floor(-x), and round(x) = floor(x + 1/2).
  const int direction = op == Op::Ceil ? -1 : 1;
  const Value shifted = op == Op::Round ? calculate(Op::Add, value, {.nearest = 0.5})
                                        : calculate(Op::Multiply, value, integer_value(direction));
  Integer result;
  if (is_exact(shifted)) {
    const Rational number = to_rational(shifted);
    result = numerator(number) / denominator(number);
    result -= number < result ? 1 : 0;
  } else {
    result = floor(to_interval(shifted).high).convert_to<Integer>();
  }
  result *= direction;
  if (result < std::numeric_limits<std::int64_t>::min() || result > std::numeric_limits<std::int64_t>::max()) {
    return std::nullopt;
  }
  return result.convert_to<std::int64_t>();
}

}  // namespace squall::parser
