// Models whose answers have a closed form: those in models/, and some that are hard on iteration.

#include <fmt/format.h>

#include <cmath>

#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"

namespace squall::test {
namespace {

CheckReport check_example(const std::string& name, const Options& options, const Constants& constants = {}) {
  return check(load_model(fmt::format("models/{}.prism", name), constants),
               Query{.file = fmt::format("models/{}.props", name)}, options);
}

/// A climber slips back to the ground three times in four. Only from the top can the game end, so a sweep changes
/// the values by 4^-20 at most, and an iteration that stops on a small change answers almost 0.
std::string ladder(std::string_view type, std::string_view further_commands = "") {
  return fmt::format(R"({}
    module ladder
      rung : [0..22];
      [] rung < 20 -> 0.25 : (rung' = rung + 1) + 0.75 : (rung' = 0);
      [] rung = 20 -> 0.3 : (rung' = 21) + 0.7 : (rung' = 22);
      {}
    endmodule)",
                     type, further_commands);
}

SQUALL_DEVICE_SUITE(KnownAnswers);

TEST_P(KnownAnswers, Tennis) {
  const auto results = check_example("tennis", options()).results;
  ASSERT_EQ(results.size(), 3U);
  EXPECT_EQ(results[0].name, "hold");
  EXPECT_TRUE(encloses(results[0], ratio(29889, 40625)));
  EXPECT_TRUE(encloses(results[1], ratio(27648, 100000)));
  EXPECT_EQ(results[2].truth, true);
}

TEST_P(KnownAnswers, River) {
  const auto results = check_example("river", options()).results;
  ASSERT_EQ(results.size(), 3U);
  EXPECT_TRUE(encloses(results[0], ratio(3, 4)));
  EXPECT_TRUE(encloses(results[1], Rational(0)));
  EXPECT_TRUE(encloses(results[2], ratio(28, 100)));
}

TEST_P(KnownAnswers, Urn) {
  const int draws = model_size(100, 20);
  const Constants constants{{"N", std::to_string(draws)}};
  const auto results = check_example("urn", options(), constants).results;
  ASSERT_EQ(results.size(), 2U);
  EXPECT_TRUE(encloses(results[0], ratio(2, draws + 2)));
  EXPECT_TRUE(encloses(results[1], ratio(draws, 4 * (draws + 1))));
  EXPECT_EQ(explore(load_model("models/urn.prism", constants), options()).model.states,
            (draws + 1U) * (draws + 2U) * (draws + 3U) / 6U);
}

TEST_P(KnownAnswers, Pumps) {
  const auto results = check_example("pumps", options()).results;
  ASSERT_EQ(results.size(), 3U);
  EXPECT_TRUE(encloses(results[0], Rational(-std::expm1(-0.6))));
  EXPECT_TRUE(encloses(results[1], Rational(2650)));
  EXPECT_TRUE(encloses(results[2], ratio(1, 1301)));
}

TEST_P(KnownAnswers, ChainThatFoolsValueIteration) {
  EXPECT_TRUE(encloses(check(parse_model(ladder("dtmc")), "P=? [ F rung=21 ]", options()), ratio(3, 10)));
}

TEST_P(KnownAnswers, MdpThatFoolsValueIteration) {
  const auto model = parse_model(ladder("mdp", "[] rung = 0 -> 0.1 : (rung' = 21) + 0.9 : (rung' = 22);"));
  EXPECT_TRUE(encloses(check(model, "Pmax=? [ F rung=21 ]", options()), ratio(3, 10)));
  EXPECT_TRUE(encloses(check(model, "Pmin=? [ F rung=21 ]", options()), ratio(1, 10)));
}

TEST_P(KnownAnswers, CycleThatCostsAlmostNothing) {
  const auto model = parse_model(R"(mdp
    module m
      s : [0..2];
      [leave] s=0 -> (s'=2);
      [idle] s=0 -> (s'=1);
      [idle] s=1 -> (s'=0);
      [idle] s=1 -> (s'=0);
    endmodule
    rewards [leave] true : 1; [idle] true : 1e-9; endrewards)");
  EXPECT_TRUE(encloses(check(model, "Rmin=? [ F s=2 ]", options()), Rational(1)));
}

TEST_P(KnownAnswers, TinyProbabilityKeepsItsRelativePrecision) {
  const auto model = parse_model("dtmc module m x : [0..21]; [] x<20 -> 0.1 : (x'=x+1) + 0.9 : (x'=21); endmodule");
  Rational exact(1);
  for (int step = 0; step < 20; ++step) exact *= ratio(1, 10);
  EXPECT_TRUE(encloses(check(model, "P=? [ F x=20 ]", options()), exact));
}

TEST_P(KnownAnswers, FairWalkInOneLargeComponent) {
  // x is a martingale, whatever y does, so it reaches the top with probability 7/20.
  const auto model = parse_model(R"(dtmc
    const W;
    module walk
      x : [0..20] init 7;
      y : [0..W-1];
      [] x>0 & x<20 -> 1/4 : (x'=x+1) + 1/4 : (x'=x-1) + 1/3 : (y'=mod(y+1, W)) + 1/6 : (y'=mod(7*y+x, W));
    endmodule)",
                                 {{"W", std::to_string(model_size(150, 4))}});
  for (const Options& chosen : with_each_method_and_layout(options())) {
    EXPECT_TRUE(encloses(check(model, "P=? [ F x=20 ]", chosen), ratio(7, 20)))
        << "method " << static_cast<int>(chosen.method) << ", layout " << static_cast<int>(chosen.layout);
  }
}

}  // namespace
}  // namespace squall::test
