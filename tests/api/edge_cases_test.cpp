#include <gtest/gtest.h>

#include <squall/squall.hpp>

#include "tests/support/device_test.hpp"

namespace squall::test {
namespace {

SQUALL_DEVICE_SUITE(EdgeCases);

TEST_P(EdgeCases, AProbabilityBelowEveryDoubleIsRefused) {
  const Model model = parse_model("dtmc module m s : [0..2]; [] s=0 -> 1e-400:(s'=1) + 1-1e-400:(s'=2); endmodule");
  EXPECT_THROW(check(model, "P>0 [ F s=1 ]", options()), Unsupported);
}

// The inner value is 0.5 in s=1 and s=2, which the first precision cannot tell from the threshold.
TEST_P(EdgeCases, AStrategySurvivesRefinement) {
  const Model model = parse_model(
      "mdp module m s : [0..4]; [] s=0 -> 0.75:(s'=3) + 0.25:(s'=4); [] s=0 -> (s'=1);"
      "[] s=1 | s=2 -> 0.5:(s'=3-s) + 0.25:(s'=3) + 0.25:(s'=4); endmodule");
  const Query query{.formulas = {"Pmax=? [ F s>0 & Pmin>0.499999999999 [ F s=3 ] ]"}, .with_strategy = true};
  const Result result = check(model, query, options()).results.at(0);
  ASSERT_TRUE(result.strategy);
  ASSERT_EQ(result.strategy->afterwards.size(), 5);
  EXPECT_EQ(result.strategy->afterwards[0], 1);
}

}  // namespace
}  // namespace squall::test
