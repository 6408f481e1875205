#include "tests/support/bounds.hpp"

#include <cmath>

namespace squall::test {

testing::AssertionResult encloses(const Result& result, const Rational& exact, double precision) {
  constexpr double kNegligibleWidth = 1e-30;
  if (result.error) return testing::AssertionFailure() << result.property << ": " << result.error->what();
  const auto failure = [&](const char* fault) {
    return testing::AssertionFailure() << result.property << ": " << fault << ": " << result.value << " in ["
                                       << result.lower << ", " << result.upper << "], exactly "
                                       << exact.convert_to<double>();
  };
  if (result.truth || !std::isfinite(result.lower + result.value + result.upper)) return failure("not a finite number");
  if (Rational(result.lower) > exact || Rational(result.upper) < exact) return failure("the bounds miss");
  if (result.value < result.lower || result.value > result.upper) return failure("the value is outside its bounds");
  const double width = result.upper - result.lower;
  if (width < kNegligibleWidth) return testing::AssertionSuccess();
  if (width > 2 * precision * std::abs(result.value)) return failure("the bounds are too wide");
  if (abs(Rational(result.value) - exact) > Rational(precision) * abs(exact))
    return failure("the value is too far off");
  return testing::AssertionSuccess();
}

testing::AssertionResult encloses(const Result& result, const Exact& exact, double precision) {
  if (result.error || !exact.is_infinite) return encloses(result, exact.finite, precision);
  if (result.lower == INFINITY && result.value == INFINITY && result.upper == INFINITY)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << result.property << ": [" << result.lower << ", " << result.upper
                                     << "] for infinity";
}

testing::AssertionResult encloses(Interval bounds, const Exact& exact, double precision) {
  Result result;
  result.lower = bounds.lower;
  result.value = (bounds.lower + bounds.upper) / 2;
  result.upper = bounds.upper;
  return encloses(result, exact, precision);
}

bool hold(Interval bounds, const Exact& exact) {
  return (exact.is_infinite || Rational(bounds.lower) <= exact.finite) &&
         (std::isinf(bounds.upper) || !(Exact{Rational(bounds.upper)} < exact));
}

}  // namespace squall::test
