#include <cmath>
#include <limits>

#include "tests/parser/parsing.hpp"

namespace squall::parser {
namespace {

using testing::HasSubstr;

Value folded(std::string_view text) {
  const ExpressionPtr expression = formula_of(text);
  EXPECT_EQ(expression->op, Op::Literal) << text;
  return expression->value;
}

void expect_true(std::initializer_list<std::string_view> claims) {
  for (const std::string_view claim : claims) {
    EXPECT_EQ(folded(claim).integer, 1) << claim;
  }
}

TEST(ParserExpression, FollowsPrismPrecedence) {
  expect_true({"1+2*3 = 7", "10-3-2 = 5", "12/3/2 = 2", "2^3^2 = 512", "-2^2 = 4", "2*3^2 = 18", "2^-1.0 = 0.5", "!1=2",
               "1<2 = true", "true | true & false", "false => false => false", "!(true | true <=> false)",
               "(false ? 1 : true ? 2 : 3) = 2", "(true ? false ? 1 : 2 : 3) = 2", "1--1 = 2", "-2<-1"});
}

TEST(ParserExpression, HasPrismFunctions) {
  expect_true({"mod(-1,3) = 2", "mod(7,3) = 1", "round(-1.5) = -1", "round(2.5) = 3", "floor(-0.5) = -1",
               "ceil(-0.5) = 0", "ceil(0.1) = 1", "min(3,1.5,2) = 1.5", "max(7) = 7", "func(max,1,2) = 2",
               "pow(-2,3) = -8", "pow(0,0) = 1", "pow(-0.5,-3) = -8", "7/2 = 3.5", ".5e1 = 5", "1E+2 = 100"});
}

TEST(ParserExpression, TypesResults) {
  for (const char* text : {"x+1", "x^2", "floor(x/2)", "min(x,1)", "b ? 1 : 2"}) {
    EXPECT_EQ(formula_of(text)->type, Type::Int) << text;
  }
  for (const char* text : {"4/2", "x*1.0", "log(x,2)", "max(x,0.5)", "true ? x : 0.5"}) {
    EXPECT_EQ(formula_of(text)->type, Type::Real) << text;
  }
}

TEST(ParserExpression, RejectsWrongTypesAndCalls) {
  for (const char* text : {"x & b", "b + 1", "b < true", "x = b", "x ? 1 : 2", "b ? 1 : b", "mod(x, 2.0)", "!x"}) {
    EXPECT_THAT(fault_of(text), HasSubstr("must be")) << text;
  }
  EXPECT_THAT(fault_of("pow(2)"), HasSubstr("pow takes 2 arguments"));
  EXPECT_THAT(fault_of("flor(2.5)"), HasSubstr("did you mean 'floor'?"));
  EXPECT_THAT(fault_of("9223372036854775808"), HasSubstr("64 bits"));
}

TEST(ParserExpression, FoldsRationalsExactly) {
  expect_true({"0.1+0.2 = 0.3", "floor(0.29*100) = 29", "1/3*3 = 1", "1+1e-40 > 1", "1e-400 > 0",
               "9007199254740993 > 9007199254740992", "floor(9007199254740993/1) = 9007199254740993"});
  EXPECT_EQ(folded("0.1*10").error, 0);
  EXPECT_EQ(folded("pow(0.5,100)").error, 0);
  EXPECT_EQ(folded("1-pow(1-0.000001,80)").nearest, 7.999684008215842e-05);
}

TEST(ParserExpression, BoundsTheDistanceToTheNearestDouble) {
  const Value tenth = folded("0.1");
  EXPECT_EQ(tenth.nearest, 0.1);
  EXPECT_GE(tenth.error, 5.5511151231257827e-18);
  EXPECT_LT(tenth.error, 5.6e-18);
  const Value root = folded("pow(2,0.5)");
  EXPECT_EQ(root.nearest, std::sqrt(2.0));
  EXPECT_GT(root.error, 9.667e-17);
  EXPECT_LT(root.error, 9.668e-17);
  EXPECT_GT(folded("pow(0.5,1e12)").error, 0);
}

TEST(ParserExpression, RecognisesEvenRootsAndLogarithms) {
  expect_true({"floor(log(8,2)) = 3", "ceil(log(1000,10)) = 3", "floor(pow(2,0.5)*pow(2,0.5)) = 2"});
  for (const char* text : {"pow(4,0.5)", "log(9,3)", "pow(8,1/3)", "2+log(1,7)"}) {
    EXPECT_EQ(folded(text).nearest, 2) << text;
    EXPECT_EQ(folded(text).error, 0) << text;
  }
}

TEST(ParserExpression, ContinuesBeyondTheSizeOfRationals) {
  const Value value = folded("pow(1+1e-18, 1e18)");
  EXPECT_DOUBLE_EQ(value.nearest, std::exp(1.0));
  EXPECT_LT(value.error, 3e-16);
  EXPECT_EQ(folded("0." + repeated("3", 5000)).nearest, 1.0 / 3);
}

TEST(ParserExpression, HasInfinitiesAndNan) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  for (const char* text : {"1/0", "-(-1/0)", "1e999", "1e99999999999", "pow(10.0,1e9)", "-log(0,2)", "pow(0.0,-1)"}) {
    EXPECT_EQ(folded(text).nearest, kInfinity) << text;
  }
  for (const char* text : {"0/0", "1/0-1/0", "pow(-1,0.5)", "log(-1,2)", "min(1,0/0,0)"}) {
    EXPECT_TRUE(std::isnan(folded(text).nearest)) << text;
  }
  expect_true({"0/0 != 0/0", "!(0/0 <= 1)", "1/(1/0) = 0"});
}

TEST(ParserExpression, LeavesFaultsToWhoeverEvaluatesThem) {
  const std::pair<std::string, std::string> faults[] = {{"mod(1,0)", "must be positive"},
                                                        {"2^63", "64-bit"},
                                                        {"9223372036854775807+1", "64-bit"},
                                                        {"2^-1", "negative power"},
                                                        {"floor(1/0)", "infinity"}};
  for (const auto& [text, reason] : faults) {
    EXPECT_EQ(formula_of("b & " + text + ">0")->op, Op::And);
    EXPECT_EQ(folded("false ? " + text + " : 7").integer, 7);
    EXPECT_THAT(refusal("const c = 1+" + text + "; module m endmodule"), HasSubstr(reason));
  }
}

TEST(ParserExpression, SimplifiesLogic) {
  for (const char* text : {"true & b", "b | false", "true => b", "1<2 ? b : false"}) {
    EXPECT_EQ(formula_of(text)->op, Op::Variable) << text;
  }
  expect_true({"!(false & b)", "b | true", "false => b"});
  EXPECT_EQ(formula_of("b & (x>1 & (x<5 & x!=3))")->operands.size(), 4U);
}

}  // namespace
}  // namespace squall::parser
