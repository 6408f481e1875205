// Faulty models and properties, and what the caller learns about them.

#include <gmock/gmock.h>

#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"
#include "tests/support/scratch_file.hpp"

namespace squall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A counter whose command for x=3, at line 6 and column 3, has the given branches.
std::string counter(const std::string& branches) {
  return "dtmc\nmodule counter\n  x : [0..4];\n  y : [0..9] init 7;\n  [] x!=3 -> (x'=min(x+1, 4));\n  [] x=3 -> " +
         branches + ";\nendmodule\n";
}

void expect_fault_at_three(const std::string& branches, const Options& options) {
  const ScratchFile file("counter.prism", counter(branches));
  const auto names_command_and_state =
      ThrowsMessage<InvalidInput>(AllOf(HasSubstr(file.path() + ":6:3"), HasSubstr("x=3"), HasSubstr("y=7")));
  EXPECT_THAT([&] { explore(load_model(file.path()), options); }, names_command_and_state);
  EXPECT_THAT([&] { decompose(load_model(file.path()), options); }, names_command_and_state);
}

SQUALL_DEVICE_SUITE(Errors);

TEST_P(Errors, UpdateAboveTheRange) { expect_fault_at_three("(x'=x+2)", options()); }
TEST_P(Errors, UpdateBelowTheRange) { expect_fault_at_three("(x'=x-4)", options()); }
TEST_P(Errors, DistributionBelowOne) { expect_fault_at_three("1/x : (x'=4) + 0.5 : (x'=0)", options()); }
TEST_P(Errors, DistributionAboveOne) { expect_fault_at_three("2/x : (x'=4) + 0.5 : (x'=0)", options()); }
TEST_P(Errors, NegativeProbability) { expect_fault_at_three("(x-1) : (x'=4) + (2-x) : (x'=0)", options()); }

TEST_P(Errors, DistributionThatBarelyMissesOneIsAWarning) {
  const auto report = explore(parse_model(counter("0.333333 : (x'=4) + 0.666666 : (x'=0)")), options());
  EXPECT_EQ(report.model.states, 5U);
  EXPECT_THAT(report.warnings, testing::Not(testing::IsEmpty()));
}

TEST_P(Errors, FaultInAnUnreachableStateIsHarmless) {
  const auto model = parse_model("dtmc module m x : [0..3]; [] x=0 -> (x'=1); [] x=3 -> (x'=x+1); endmodule");
  EXPECT_EQ(explore(model, options()).model.states, 2U);
}

TEST_P(Errors, UnsupportedPropertyDoesNotStopItsNeighbours) {
  const auto model = parse_model(counter("0.25 : (x'=4) + 0.75 : (y'=0)"));
  const Query query{.formulas = {"P=? [ F y=0 ]", "P=? [ G F x=1 ]", "P=? [ y=7 U x=4 & y=7 ]"}};
  const auto results = check(model, query, options()).results;
  ASSERT_EQ(results.size(), 3U);
  EXPECT_TRUE(encloses(results[0], ratio(3, 4)));
  ASSERT_TRUE(results[1].error);
  EXPECT_EQ(results[1].error->failure(), Failure::Unsupported);
  EXPECT_TRUE(encloses(results[2], ratio(1, 4)));
}

TEST_P(Errors, SingleFormulaThrowsItsFailure) {
  const auto model = parse_model(counter("(x'=4)"));
  EXPECT_THROW(check(model, "P=? [ G F x=1 ]", options()), Unsupported);
  EXPECT_THAT([&] { check(model, "P=? [ F missing=1 ]", options()); },
              ThrowsMessage<InvalidInput>(HasSubstr("missing")));
}

TEST_P(Errors, ProbabilityOnAnMdpNeedsMinOrMax) {
  EXPECT_THROW(check(load_model("models/river.prism"), "P=? [ F \"lost\" ]", options()), InvalidInput);
}

}  // namespace
}  // namespace squall::test
