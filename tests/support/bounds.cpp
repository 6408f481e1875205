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

}  // namespace squall::test
