// Filters, and expressions over results.

#include <gmock/gmock.h>

#include <utility>

#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"
#include "tests/support/scratch_file.hpp"

namespace squall::test {
namespace {

/// From x, a fair walk reaches the top with probability x/5, and ends after x(5-x) steps.
CheckReport check_walk(std::vector<std::string> formulas, const Options& options) {
  const ScratchFile properties("walk.props", R"(
    const double stake = 3/2;
    label "inside" = x>0 & x<5;
    "win": P=? [ F x=5 ];
    "steps": T=? [ F !"inside" ];)");
  const auto model =
      parse_model("dtmc module m x : [0..5] init 2; [] x>0 & x<5 -> 0.5 : (x'=x-1) + 0.5 : (x'=x+1); endmodule");
  return check(model, {.file = properties.path(), .formulas = std::move(formulas)}, options);
}

void expect_number(const std::string& formula, const Rational& exact, const Options& options) {
  EXPECT_TRUE(encloses(check_walk({formula}, options).results.at(0), exact));
}

SQUALL_DEVICE_SUITE(Filters);

TEST_P(Filters, Numbers) {
  expect_number(R"(filter(min, "win", "inside"))", ratio(1, 5), options());
  expect_number(R"(filter(max, "win", "inside"))", ratio(4, 5), options());
  expect_number(R"(filter(sum, "steps"))", Rational(20), options());
  expect_number(R"(filter(avg, "steps", x>0))", Rational(4), options());
  expect_number(R"(filter(first, "win", x>2))", ratio(3, 5), options());
  expect_number(R"(filter(state, "steps", x=4))", Rational(4), options());
  expect_number(R"(filter(count, "win" > 0.5))", Rational(3), options());
  expect_number(R"(filter(count, "deadlock"))", Rational(2), options());
  expect_number(R"(filter(state, x, "init"))", Rational(2), options());
  expect_number(R"(filter(state, x, filter(argmax, "win", "inside")))", Rational(4), options());
  expect_number(R"(filter(state, x, filter(argmin, "steps", x>1 & x<5)))", Rational(4), options());
  expect_number(R"(P=? [ F x=5 {"inside"}{max} ])", ratio(4, 5), options());
}

TEST_P(Filters, Truths) {
  const auto results = check_walk({R"(filter(forall, P>0 [ F x=5 ], "inside"))", "filter(forall, P>0 [ F x=5 ])",
                                   R"(filter(exists, "steps" > 5))", R"(filter(exists, "steps" > 7))"},
                                  options())
                           .results;
  const auto truth = [](bool expected) { return testing::Field(&Result::truth, expected); };
  EXPECT_THAT(results, testing::ElementsAre(truth(true), truth(false), truth(true), truth(false)));
}

TEST_P(Filters, Range) {
  const Result result = check_walk({R"(filter(range, "steps", "inside"))"}, options()).results.at(0);
  EXPECT_TRUE(result.is_range);
  EXPECT_THAT(result.lower, testing::AllOf(testing::Le(4), testing::Gt(3.99999)));
  EXPECT_THAT(result.upper, testing::AllOf(testing::Ge(6), testing::Lt(6.00002)));
}

TEST_P(Filters, PrintSkipsZerosAndPrintAllDoesNot) {
  const auto results =
      check_walk({R"(filter(print, "win", x<3))", R"(filter(printall, "win", x<3))"}, options()).results;
  EXPECT_THAT(results.at(0).printed, testing::ElementsAre(1, 2));
  EXPECT_THAT(results.at(1).printed, testing::ElementsAre(0, 1, 2));
  EXPECT_TRUE(encloses(results[0].values.at(1), {ratio(1, 5)}));
  EXPECT_TRUE(encloses(results[0], ratio(2, 5)));
}

TEST_P(Filters, WrongNumberOfStatesIsInvalid) {
  const auto results = check_walk({R"(filter(min, "win", x>5))", R"(filter(state, "win", x>3))"}, options()).results;
  ASSERT_EQ(results.size(), 2U);
  for (const auto& result : results) {
    EXPECT_TRUE(result.error && result.error->failure() == Failure::InvalidInput) << result.property;
  }
}

TEST_P(Filters, ExpressionsOverResults) {
  expect_number(R"(stake * "win" / "steps")", ratio(1, 10), options());
  expect_number(R"("win" > 0.5 ? 1 : pow("steps", 2))", Rational(36), options());
  expect_number(R"(max("win", 1 - "win") + x)", ratio(13, 5), options());
  expect_number(R"("steps" - filter(max, "steps", x=1))", Rational(2), options());
}

TEST_P(Filters, DifferenceKeepsItsRelativePrecision) {
  expect_number(R"("win" - 0.39999)", ratio(1, 100'000), options());
}

}  // namespace
}  // namespace squall::test
