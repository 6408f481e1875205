#include <gtest/gtest.h>

#include <cmath>
#include <squall/simulate.hpp>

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

// Each cell of the grid is an end component. Only the diagonal step is sure to win, and each round of the plain search
// would find just one more diagonal of cells that cannot use it.
TEST_P(EdgeCases, SureStatesAmongChainsOfEndComponents) {
  const Model model = parse_model(
      "mdp module m x : [0..30]; y : [0..30]; b : bool; [] true -> (b'=!b);"
      "[] b & x<30 & y<30 -> 0.5:(x'=x+1) + 0.5:(y'=y+1); [] !b & x<30 & y<30 -> (x'=x+1) & (y'=y+1); endmodule");
  const Query query{
      .formulas = {"filter(forall, Pmax>=1 [ F y=30 ] <=> y>=x)", "filter(forall, Tmin<1000 [ F y=30 ] <=> y>=x)"}};
  for (const Result& result : check(model, query, options()).results) EXPECT_EQ(result.truth, true) << result.property;
}

// Asking for every state's value makes each step sweep all rows.
TEST_P(EdgeCases, RowsThatAHorizonLeavesBehindDoNotMatter) {
  for (const std::string type : {"dtmc", "ctmc"}) {
    const Model model = parse_model(type +
                                        " const u; const L = 15*u; module m x : [0..L]; y : [0..L];"
                                        "[] true -> 0.4:(x'=min(x+1,L)) + 0.4:(y'=min(y+1,L)) + 0.2:(x'=max(x-1,0));"
                                        "endmodule rewards true : x+y; endrewards",
                                    {{"u", std::to_string(model_size(10, 1))}});
    for (const char* formula :
         {"R=? [ I=12*u ]", "R=? [ C<=4*u ]", "P=? [ y<6*u U<=(13*u) x=3*u ]", "P=? [ F[2*u,9*u] x=y+5 ]"}) {
      const Result all = check(model, Query{.formulas = {formula}, .with_values = true}, options()).results.at(0);
      EXPECT_NEAR(check(model, formula, options()).value, all.value, 2e-6 * all.value) << type << ' ' << formula;
    }
  }
}

TEST_P(EdgeCases, AGoalBeyondTheLastTermIsNotCalledImpossible) {
  const Model model = parse_model("ctmc module m x : [0..500]; [] x<500 -> 1:(x'=x+1); endmodule");
  const Result result = check(model, "P=? [ F<=1 x=500 ]", options());
  EXPECT_EQ(result.lower, 0);
  EXPECT_TRUE(result.upper > 0 && result.upper < 1e-30);
}

// In s=0 and s=1, leaving by either exit ties. Going round instead loses all, but only after some 1e12 steps.
TEST_P(EdgeCases, APoorPolicyThatRunsLongDoesNotKeepTheSolverGoing) {
  const Model model = parse_model(
      "mdp module m s : [0..4]; [] s<2 -> 0.3:(s'=3) + 0.2:(s'=4) + 0.5:(s'=1-s); [] s<2 -> 0.6:(s'=3) + 0.4:(s'=4);"
      "[] s=0 -> (s'=1); [] s=1 -> 1e-6:(s'=2) + 1-1e-6:(s'=0); [] s=2 -> 1e-6:(s'=4) + 1-1e-6:(s'=0); endmodule");
  EXPECT_NEAR(check(model, "Pmax=? [ F s=3 ]", options()).value, 0.6, 0.6e-6);
}

// The dearest habit is to call the crew and send it home, and it pays most after a second failure.
TEST_P(EdgeCases, ALongRunAverageWaitsForARareEvent) {
  const Model model = parse_model(
      "mdp module m up : [1..3] init 3; crew : bool; [] up>1 & !crew -> 1e-7:(up'=up-1) + 1-1e-7:true;"
      "[call] up<3 & !crew -> (crew'=true); [] crew -> (crew'=false); [] crew & up<3 -> 0.01:(up'=up+1) + 0.99:true;"
      "endmodule rewards up=1 : 5; [call] true : 20; endrewards");
  EXPECT_NEAR(check(model, "Rmax=? [ S ]", options()).value, 15, 15e-6);
}

Model fair_walk() {
  return parse_model("dtmc module m x : [0..4] init 2; [] x>0 & x<4 -> 0.5:(x'=x+1) + 0.5:(x'=x-1); endmodule");
}

TEST_P(EdgeCases, AFaultyTargetFailsOnlyItsOwnProperty) {
  for (const char* faulty : {"P=? [ F 1/x>2 ]", "P=? [ F log(x-1,2)>9 ]", "P=? [ F x+9223372036854775804<0 ]"}) {
    const auto results = check(fair_walk(), Query{.formulas = {faulty, "P=? [ F x=0 ]"}}, options()).results;
    EXPECT_TRUE(results.at(0).error) << faulty;
    EXPECT_NEAR(results.at(1).value, 0.5, 1e-6);
  }
}

TEST_P(EdgeCases, ConditionsOverOperatorsShortCircuit) {
  for (const auto& [formula, value] : {std::pair{"filter(count, P>0 [ F x=4 ] & x>0 & 1/x<0.4)", 2.0},
                                       {"filter(count, P<=0 [ F x=4 ] | x=9 | 1/x<0.4)", 3.0},
                                       {"filter(count, P>0 [ F x=4 ] => 1/x<0.4)", 3.0},
                                       {"filter(max, x>0 ? 1/x * P=? [ F x=4 ] : 0)", 0.25},
                                       {"filter(min, P<=0 [ F x=4 ] ? 7 : 1/x)", 0.25}}) {
    EXPECT_NEAR(check(fair_walk(), formula, options()).value, value, 1e-6) << formula;
  }
}

TEST_P(EdgeCases, AnExtremeOverANanIsNan) {
  for (const char* formula :
       {"filter(max, P=? [ F x=4 ] / P=? [ F x=4 ])", "filter(min, P=? [ F x=0 ] / P=? [ F x=0 ])"})
    EXPECT_TRUE(std::isnan(check(fair_walk(), formula, options()).value)) << formula;
}

TEST_P(EdgeCases, RatesOfZeroAreADeadlockAlsoInATarget) {
  const Model model = parse_model("ctmc module m x : [0..1]; [] true -> x:(x'=1); endmodule");
  const Query query{.formulas = {"\"deadlock\"", "P=? [ F x=0 ]"}};
  EXPECT_EQ(check(model, query, options()).results.at(0).truth, true);
}

TEST_P(EdgeCases, ATimeAfterZeroNeedsAnAllowedStart) {
  const Model model = parse_model("ctmc module m x : [0..1]; [] x=0 -> 1:(x'=1); endmodule");
  for (const auto& [path, value] :
       {std::pair{"false U>0 x=0", 0.0}, {"false U>=0 x=0", 1.0}, {"x=0 U>0 x=0", 1.0}, {"true R>0 x=1", 1.0}}) {
    const std::string formula = std::string("P=? [ ") + path + " ]";
    EXPECT_EQ(check(model, formula, options()).value, value) << path;
    EXPECT_EQ(simulate(model, formula, {.runs = 100}, options()).value, value) << path;
  }
}

}  // namespace
}  // namespace squall::test
