// Arithmetic that goes wrong in a reachable state is an error that shows the place and the state.

#include <gmock/gmock.h>

#include "tests/support/device_test.hpp"

namespace squall::test {
namespace {

using testing::HasSubstr;

SQUALL_DEVICE_SUITE(Arithmetic);

TEST_P(Arithmetic, FaultsShowTheState) {
  const auto expect_fault = [](const std::string& rest, const std::string& message) {
    const Model model = parse_model("ctmc module m x : [0..4]; [] x<3 -> (x'=x+1);\n[] x=3 " + rest);
    EXPECT_THAT([&] { check(model, "R=? [ F x=4 ]", options()); },
                testing::ThrowsMessage<InvalidInput>(
                    testing::AllOf(HasSubstr("<model>:2:"), HasSubstr(message), HasSubstr("in the state x=3"))))
        << rest;
  };
  const std::string end = "; endmodule rewards true : 1; endrewards";
  expect_fault("& 4611686018427387904 * x > 0 -> (x'=4)" + end, "overflows");
  expect_fault("-> (x'=min(4, pow(x, 50)))" + end, "overflows");
  expect_fault("& x<4 -> (x'=x+2)" + end, "sets x to 5");
  expect_fault("& x>2 -> (x'=x-4)" + end, "sets x to -1");
  expect_fault("-> (x'=min(x+3, 5))" + end, "sets x to 5");
  expect_fault("-> (x'=min(x-4, 4))" + end, "sets x to -1");
  expect_fault("-> (x'=max(x+2, 0))" + end, "sets x to 5");
  expect_fault("-> (x'=mod(4, x-3))" + end, "positive divisor");
  expect_fault("-> (x'=floor(1 / (x-3)))" + end, "");
  expect_fault("-> 1 / (x-3) : (x'=4)" + end, "");
  expect_fault("-> (x-3) / (x-3) : (x'=4)" + end, "");
  expect_fault("-> 2-x : (x'=4)" + end, "not negative");
  expect_fault("-> (x'=4); endmodule rewards true : 1 / (3-x); endrewards", "");
  expect_fault("-> (x'=4); endmodule rewards true : 2-x; endrewards", "not negative");
}

// Steps that a guard keeps in range, or that stop at its end, are not checked in each state.
TEST_P(Arithmetic, StepsLeaveTheirNeighboursAlone) {
  const Model model = parse_model(R"(dtmc
    module m
      a : [-3..4] init 4;
      b : [-3..4] init -3;
      [go] a>-2 & b<=2 -> 0.5 : (a'=a-2) & (b'=b+2) + 0.5 : (b'=b+2) & (a'=a-2);
    endmodule
    module n
      c : [2..9] init 2;
      d : [2..9] init 9;
      e : [2..9] init 2;
      [go] true -> 0.25 : (c'=min(9, c+3)) & (d'=max(d-3, 2)) & (e'=min(e+3, 6))
                 + 0.75 : (c'=min(c+3, 9)) & (d'=max(2, d-3)) & (e'=min(e+3, 6));
    endmodule)");
  EXPECT_EQ(explore(model, options()).model.states, 4U);
  EXPECT_EQ(check(model, "P>=1 [ F a=-2 & b=3 & c=9 & d=2 & e=6 ]", options()).truth, true);
}

}  // namespace
}  // namespace squall::test
