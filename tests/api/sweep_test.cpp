// Each instance of a sweep must agree with a run of its own.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <squall/sweep.hpp>

#include "tests/support/device_test.hpp"
#include "tests/support/scratch_file.hpp"
#include "tests/support/statistics.hpp"

namespace squall::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> values_of(const std::string& range) {
  std::vector<std::string> values;
  for (const Constants& instance : expand_ranges({{"x", range}})) values.push_back(instance.at("x"));
  return values;
}

TEST(Ranges, StepsAreExact) {
  EXPECT_THAT(values_of("4:6"), ElementsAre("4", "5", "6"));
  EXPECT_THAT(values_of("0.1:0.1:0.3"), ElementsAre("0.1", "0.2", "0.3"));
  EXPECT_THAT(values_of("0 : 1/3 : 1.1"), ElementsAre("0", "1/3", "2/3", "1"));
  EXPECT_THAT(values_of("1:-2:-3"), ElementsAre("1", "-1", "-3"));
  EXPECT_THAT(values_of("true ? 1 : 2"), ElementsAre("true ? 1 : 2"));
  EXPECT_EQ(expand_ranges({{"N", "4:6"}, {"p", "0.1:0.05:0.9"}, {"q", "1/3"}}).size(), 3U * 17);
}

TEST(Ranges, BadOnesAreNamed) {
  for (const auto& [text, reason] : {std::pair{"1:0:2", "step of 0"},
                                     {"0:1:0.1:3", "FIRST:STEP:LAST"},
                                     {"3:1", "empty"},
                                     {"0.1:0.9", "only one point"},
                                     {"0.1:0.9:0.1", "only one point"},
                                     {"0:1e-30:1", "limit"},
                                     {"0:100000", "limit"},
                                     {"1:", "-c x"}}) {
    EXPECT_THAT([range = text] { values_of(range); }, ThrowsMessage<InvalidInput>(HasSubstr(reason))) << text;
  }
  EXPECT_THROW(expand_ranges({{"a", "1:1000"}, {"b", "1:101"}}), InvalidInput);
}

/// A walk with drift p. In an MDP it may also wait, or take a fair step for a price.
std::string walk(const std::string& type, const std::string& up = "p") {
  return fmt::format(R"({} const double p; const int N; const double price; const int k; const double t = k / 4;
    module walk
      s : [0..N] init 2;
      [step] s > 0 & s < N -> {} : (s' = s + 1) + 1 - {} : (s' = s - 1);
      {}
    endmodule
    rewards [step] true : price + s; s = 1 : p; endrewards)",
                     type, up, up,
                     type == "mdp" ? "[] s = 3 -> true; [] s = 4 -> 0.5 : (s' = 5) + 0.5 : (s' = 1);" : "");
}

SweepReport expect_as_alone(const std::string& text, Constants ranges, const std::vector<std::string>& formulas,
                            Options options) {
  ranges.merge(Constants{{"p", "0.4"}, {"N", "9"}, {"price", "1"}, {"k", "3"}});
  const auto load = [&](const Constants& constants) { return parse_model(text, constants); };
  const std::vector<Constants> instances = expand_ranges(ranges);
  options.statistics = true;
  SweepReport report = sweep(load, instances, {.formulas = formulas}, options);
  EXPECT_EQ(report.results.size(), instances.size() * formulas.size());
  for (std::size_t i = 0; i < report.results.size(); ++i) {
    const Result& result = report.results[i];
    const Result alone =
        check(load(instances[i / formulas.size()]), formulas[i % formulas.size()], {.precision = 1e-10});
    SCOPED_TRACE(result.property + " " + testing::PrintToString(result.constants));
    EXPECT_EQ(result.constants, alone.constants);
    EXPECT_FALSE(result.error);
    EXPECT_EQ(result.truth, alone.truth);
    if (alone.truth) continue;
    EXPECT_LE(result.lower, alone.upper);
    EXPECT_GE(result.upper, alone.lower);
    EXPECT_TRUE(result.lower == result.upper || result.upper - result.lower <= 2e-6 * result.lower + 1e-30);
  }
  return report;
}

SQUALL_DEVICE_SUITE(Sweeps);

TEST_P(Sweeps, ProbabilitiesAndRewardsShareOneExploration) {
  const Constants ranges{{"p", fmt::format("0.1:0.1:0.{}", model_size(9, 2))}, {"price", "1:2"}};
  for (const char* type : {"dtmc", "ctmc"}) {
    const auto report = expect_as_alone(
        walk(type), ranges,
        {"P=? [ F s=N ]", "1 - P=? [ G s>0 ]", "R=? [ F s=0 | s=N ]", "R=? [ F s=N ]", "T=? [ F s=0 | s=N ]",
         "R=? [ C ]", "P>0.31 [ s>1 U s=5 ]", "P=? [ F<=k s=4 ]", "S=? [ s=0 ]", "P=? [ F P>0.71 [ F s=N ] ]"},
        options());
    EXPECT_EQ(report.explorations, 1U);
  }
  const auto report = expect_as_alone(walk("mdp"), ranges,
                                      {"Pmax=? [ F s=N ]", "Pmin=? [ F s=0 ]", "Rmin=? [ F s=0 | s=N ]"}, options());
  EXPECT_EQ(report.explorations, 1U);
}

TEST_P(Sweeps, InstancesAreSolvedSideBySide) {
  const auto report = expect_as_alone(walk("dtmc"), {{"p", "0.2:0.2:0.8"}}, {"P=? [ F s=N ]"}, options());
  EXPECT_EQ(statistic(report, "layers"), 1);
}

TEST_P(Sweeps, StiffInstancesGoAlone) {
  expect_as_alone(walk("dtmc"), {{"p", "0.499:0.0005:0.501"}, {"N", std::to_string(model_size(3000, 100))}},
                  {"T=? [ F s=0 | s=N ]"}, options());
}

TEST_P(Sweeps, OtherGraphsAreNoticed) {
  const std::vector<std::string> formulas{"P=? [ F s=N ]", "filter(count, true)", "R=? [ F s=0 | s=N ]"};
  EXPECT_EQ(expect_as_alone(walk("dtmc"), {{"p", "0:0.25:1"}, {"N", "5:6"}}, formulas, options()).explorations, 6U);
  // Here a probability becomes 0 in one state only, and the first instance is the odd one.
  const std::string blocked = walk("dtmc", "(s = 4 ? p : 0.5)");
  EXPECT_EQ(expect_as_alone(blocked, {{"p", "0:0.25:1"}}, formulas, options()).explorations, 3U);
  EXPECT_EQ(expect_as_alone(blocked, {{"p", "0.5:-0.25:0"}}, formulas, options()).explorations, 2U);
  expect_as_alone(walk("mdp"), {{"price", "-1:1"}, {"p", "0:0.5:0.5"}}, {"Rmin=? [ F s!=1 & s!=2 ]"}, options());
}

TEST_P(Sweeps, BoundsOnStepsAndTimeAreOnePass) {
  const Constants ranges{{"k", fmt::format("0:{}", model_size(12, 3))}, {"p", "0.3:0.3:0.6"}};
  expect_as_alone(walk("dtmc"), ranges,
                  {"P=? [ F<=k s=5 ]", "P=? [ G<k+1 s>0 ]", "R=? [ C<=k ]", "R=? [ I=k ]", "P=? [ F[k,k] s=3 ]",
                   "P=? [ s>1 U>=k s=4 ]", "P=? [ F[2,k+2] s=3 ]", "P=? [ F<=k s=2 ]"},
                  options());
  expect_as_alone(walk("mdp"), ranges, {"Pmax=? [ F<=k s=5 ]", "Rmax=? [ C<=k ]"}, options());
  expect_as_alone(walk("ctmc"), ranges,
                  {"P=? [ F<=t s=5 ]", "P=? [ G<=100*t s>0 ]", "R=? [ C<=t ]", "R=? [ I=t ]", "P=? [ F[t,t] s=3 ]",
                   "P=? [ s>1 U>=t s=4 ]"},
                  options());
  for (const char* type : {"dtmc", "ctmc"}) {
    const auto report = expect_as_alone(walk(type), {{"k", "1:30"}}, {"P=? [ F<=k s=N ]"}, options());
    EXPECT_EQ(statistic(report, "matrix rows"), std::string(type) == "dtmc" ? 9 : 8);
  }
}

TEST_P(Sweeps, ANamedPropertyHasItsOwnValueInAnotherState) {
  const ScratchFile file("walk.props", R"("from3": filter(state, "win", s=3); "win": P=? [ F s=N ];)");
  const auto load = [](const Constants& constants) { return parse_model(walk("dtmc"), constants); };
  const auto instances = expand_ranges({{"p", "0.5:0.1:0.6"}, {"N", "4"}, {"price", "1"}, {"k", "1"}});
  const auto results = sweep(load, instances, {.file = file.path()}, options()).results;
  EXPECT_NEAR(results.at(0).value, 0.75, 1e-6);
  EXPECT_NEAR(results.at(1).value, 0.5, 1e-6);
}

TEST_P(Sweeps, AFaultyInstanceStopsNoOther) {
  const auto load = [](const Constants& constants) { return parse_model(walk("dtmc"), constants); };
  const auto instances = expand_ranges({{"p", "0.5:1:1.5"}, {"N", "1:3:4"}, {"price", "1"}, {"k", "1"}});
  const auto results = sweep(load, instances, {.formulas = {"P=? [ F s=N ]"}}, options()).results;
  ASSERT_EQ(results.size(), 4U);
  EXPECT_TRUE(results[0].error && results[1].error && results[3].error);
  EXPECT_NEAR(results[2].value, 0.5, 1e-6);
  EXPECT_THROW(sweep(load, {instances[0], instances[1]}, {.formulas = {"P=? [ F s=N ]"}}), InvalidInput);
}

}  // namespace
}  // namespace squall::test
