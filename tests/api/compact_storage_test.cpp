// Models large enough to be stored compactly.

#include <cmath>
#include <squall/state_space.hpp>
#include <squall/sweep.hpp>
#include <squall/transition_systems.hpp>

#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"
#include "tests/support/scratch_file.hpp"

namespace squall::test {
namespace {

/// x is a fair walk whatever y does, and a second command only stirs y.
Model stirred_walk(int width) {
  return parse_model(R"(mdp
    const W;
    module m
      x : [0..3] init 1;
      y : [0..W-1];
      [] x>0 & x<3 -> 0.3 : (x'=x-1) + 0.3 : (x'=x+1) + 0.1 : (y'=mod(2*y, W)) + 0.3 : (y'=mod(2*y+1, W));
      [] x>0 & x<3 -> 0.4 : (x'=x-1) + 0.4 : (x'=x+1) + 0.2 : (y'=mod(2*y, W));
    endmodule
    label "won" = x=3;
    label "over" = x=0 | x=3;
    rewards "steps" true : 1; endrewards)",
                     {{"W", std::to_string(width)}});
}

template <class Subject>
void expect_walk(const Subject& ask) {
  EXPECT_TRUE(encloses(ask(R"(Pmax=? [ F "won" ])"), ratio(1, 3)));
  EXPECT_TRUE(encloses(ask(R"(Rmax=? [ F "over" ])"), ratio(10, 3)));
  EXPECT_TRUE(encloses(ask(R"(Pmin=? [ F<=2 "won" ])"), ratio(9, 100)));
}

SQUALL_DEVICE_SUITE(CompactStorage);

// Past a million transitions, each query drops the predecessors before it solves.
TEST_P(CompactStorage, OneSpaceAnswersQueryAfterQuery) {
  const StateSpace space(stirred_walk(70'000), options());
  expect_walk([&](const char* formula) { return space.check(formula); });
}

TEST_P(CompactStorage, ExportsWhatItHolds) {
  const ScratchFile file("walk.drn");
  export_model(stirred_walk(1 << 13), file.path(), options());
  const Model listed = load_model(file.path());
  expect_walk([&](const char* formula) { return check(listed, formula, options()); });
}

TEST_P(CompactStorage, IsMinimised) { EXPECT_EQ(reduce(stirred_walk(1 << 13), {}, options()).quotient.states, 4); }

TEST_P(CompactStorage, TakesOtherWeightsInASweep) {
  const auto load = [](const Constants& constants) {
    return parse_model(R"(ctmc
      const double up;
      module m
        x : [0..2] init 1;
        y : [0..16383];
        [] x=1 -> up : (x'=2) + 1 : (x'=0) + 2 : (y'=mod(2*y, 16384)) + 3 : (y'=mod(2*y+1, 16384));
      endmodule)",
                       constants);
  };
  const SweepReport report =
      sweep(load, expand_ranges({{"up", "1:3"}}), {.formulas = {"P=? [ F x=2 ]", "P=? [ F<=0.25 x!=1 ]"}}, options());
  EXPECT_EQ(report.explorations, 1U);
  for (std::size_t up = 1; up <= 3; ++up) {
    const auto rate = static_cast<double>(up + 1);
    EXPECT_NEAR(report.results.at(2 * up - 2).value, 1 - 1 / rate, 1e-6);
    EXPECT_NEAR(report.results.at(2 * up - 1).value, -std::expm1(-rate / 4), 1e-6);
  }
}

}  // namespace
}  // namespace squall::test
