// The arithmetic that the proven bounds rest on.

#include <gtest/gtest.h>

#include <cmath>
#include <squall/error.hpp>

#include "kernels/explore/ball.hpp"
#include "kernels/solve/poisson.hpp"
#include "kernels/solve/wide_real.hpp"
#include "tests/support/random.hpp"
#include "tests/support/rational.hpp"

namespace squall::kernels {
namespace {

using test::Rational;

struct Calculation {
  Ball ball;
  Rational exact;
};

Calculation random_calculation(test::Random& random, int depth) {
  if (depth == 0) {
    const int integer = random.between(-20, 20);
    return {ball_of(integer), Rational(integer)};
  }
  const auto left = random_calculation(random, depth - 1);
  const auto right = random_calculation(random, depth - 1);
  const int operation = random.between(0, 4);
  if (operation == 0) return {left.ball * right.ball, left.exact * right.exact};
  if (operation == 1) return {smaller(left.ball, right.ball), left.exact < right.exact ? left.exact : right.exact};
  if (operation == 2 || is_zero(right.ball)) return {left.ball + -right.ball, left.exact - right.exact};
  return {left.ball / right.ball, left.exact / right.exact};
}

TEST(Ball, HoldsTheExactValue) {
  for (int seed = 0; seed < test::case_count(500); ++seed) {
    test::Random random(seed);
    const auto [ball, exact] = random_calculation(random, 4);
    ASSERT_TRUE(abs(Rational(ball.value) - exact) <= Rational(ball.error)) << "seed " << seed;
  }
}

TEST(Ball, ComparesAsOnPaper) {
  const Ball tenth = ball_of(1) / ball_of(10);
  EXPECT_TRUE(same(ball_of(3) * tenth, ball_of(3) / ball_of(10)));
  EXPECT_FALSE(below(ball_of(3) / ball_of(10), ball_of(3) * tenth));
  EXPECT_TRUE(below(tenth, tenth + Ball{1e-15, 0}));
  EXPECT_EQ(floor_of(ball_of(1) / ball_of(49) * ball_of(49)), 1);
  EXPECT_EQ(floor_of(natural_log(ball_of(1000)) / natural_log(ball_of(10))), 3);
}

TEST(WideReal, SurvivesUnderflow) {
  const WideReal small = WideReal::of(0x1p-100);
  WideReal tiny = WideReal::of(1);
  for (int factors = 0; factors < 1000; ++factors) {
    EXPECT_EQ(((tiny + tiny * WideReal::of(0x1p-30)) / tiny).narrow(), 1 + 0x1p-30);
    EXPECT_EQ(((WideReal::of(0) + tiny) / tiny).narrow(), 1);
    tiny = tiny * small;
  }
  EXPECT_EQ(tiny.narrow(), 0);
  EXPECT_EQ((WideReal::of(1) + tiny).narrow(), 1);
  EXPECT_EQ((WideReal::of(1) / tiny).narrow(), kInfinity);
}

TEST(PoissonWeights, MatchTheFormulaAndLoseOnlyTheTails) {
  for (const double mean : {1e-9, 0.5, 1.0, 37.25, 5000.0}) {
    const auto probability = [&](Index jumps) {
      const auto count = static_cast<long double>(jumps);
      return static_cast<double>(
          std::exp(count * std::log(static_cast<long double>(mean)) - mean - std::lgamma(count + 1)));
    };
    const PoissonWeights weights({mean, 0}, false);
    for (Index jumps = weights.first(); const double weight : weights.window()) {
      EXPECT_NEAR(weight / probability(jumps++), 1, weights.error()) << "mean " << mean;
    }
    EXPECT_LT(probability(weights.last() + 1), kPoissonTail);
    EXPECT_TRUE(weights.first() == 0 || probability(weights.first() - 1) < kPoissonTail);
  }
}

TEST(PoissonWeights, CumulativeOnesSumToTheMean) {
  for (const double mean : {1e-9, 0.5, 37.25, 1e6}) {
    const PoissonWeights weights({mean, 0}, true);
    const double at_zero = weights.first() > 0 ? weights.early() : weights.window().front();
    EXPECT_NEAR((at_zero + weights.remainder(0, 1)) / mean, 1, weights.error()) << "mean " << mean;
  }
}

TEST(PoissonWeights, GiveUpOnAHugeMean) { EXPECT_THROW(PoissonWeights({1e12, 0}, false), GaveUp); }

}  // namespace
}  // namespace squall::kernels
