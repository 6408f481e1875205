// Limits, signals and full memory, as a user meets them in a shell.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/device_test.hpp"
#include "tests/support/run_squall.hpp"
#include "tests/support/scratch_file.hpp"

namespace squall::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Over 1e14 states.
constexpr const char* kEndless = "explore models/urn.prism -c N=100000 --device cpu";

/// `line` has {} where the program goes. Both streams end up in `output`.
Outcome run_shell(const std::string& line) {
  const ScratchFile output("output");
  const std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("squall");
  const std::string command =
      fmt::format("({}) >{} 2>&1 </dev/null", fmt::format(fmt::runtime(line), program), output.path());
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor, concurrency-mt-unsafe)
  return {WEXITSTATUS(status), output.read(), ""};
}

SQUALL_DEVICE_SUITE(GivingUp);

TEST_P(GivingUp, PastTheLimitOnStates) {
  const auto run = [](const char* limit) {
    return run_squall({"explore", "models/urn.prism", "-c", "N=10", "--max-states", limit, "--device", device_name()});
  };
  EXPECT_EQ(run("286").status, 0);
  const Outcome outcome = run("1e2");
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.errors, AllOf(HasSubstr("120 states found"), HasSubstr("--max-states")));
}

TEST_P(GivingUp, CancellingKeepsEarlierAnswersAndTheBoundsSoFar) {
  const Model model = parse_model(
      "ctmc const L; module m x : [0..L-1]; [] true -> 1000 : (x'=mod(x+1, L)); endmodule rewards x=0 : L/1e4; "
      "endrewards",
      {{"L", std::to_string(model_size(10'000, 2000))}});
  Options cancelling = options();
  cancelling.progress = [](const Progress& now) { return !now.gap; };
  const auto results =
      check(model, {.formulas = {"P=? [ X x=1 ]", "R=? [ C<=1e5 ]", "P=? [ X x=2 ]"}}, cancelling).results;
  EXPECT_NEAR(results[0].value, 1, 1e-6);
  EXPECT_TRUE(results[1].error && results[2].error);
  EXPECT_THAT(results[1].lower, AllOf(testing::Gt(0), testing::Lt(10)));
  EXPECT_GT(results[1].upper, 10.001);
}

TEST(Interruption, ATimeoutSaysWhatToTry) {
  const Outcome outcome = run_shell(std::string("{} ") + kEndless + " --timeout 0.1");
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("out of time"), HasSubstr("raise --timeout")));
}

TEST(Interruption, CtrlCReportsTheStatesFound) {
  const Outcome outcome = run_shell(std::string("timeout --preserve-status -k 20 -s INT 0.5 {} ") + kEndless);
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.output,
              testing::MatchesRegex("error: cancelled in the explore stage, with [0-9]+ states found\n"));
}

TEST(Interruption, ATimeoutEndsReadingToo) {
  const Outcome outcome = run_shell("sleep 1 | {} explore /dev/stdin --timeout 0.05");
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.output, HasSubstr("out of time"));
}

TEST(Interruption, FullMemoryReportsTheStatesFound) {
  if (run_shell("ulimit -v 200000; {} --version").status != 0) GTEST_SKIP() << "a sanitizer needs more address space";
  const Outcome outcome = run_shell(std::string("ulimit -v 200000; {} ") + kEndless + " --threads 1");
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("out of memory"), HasSubstr("states found; try")));
}

TEST(Interruption, ALimitOnFileSizeLeavesNoDraft) {
#ifdef SQUALL_THREAD_SANITIZED
  GTEST_SKIP() << "the thread sanitizer maps a large file of its own";
#endif
  const ScratchFile file("model.drn", "old");
  EXPECT_EQ(run_shell("ulimit -f 1; {} explore models/urn.prism -c N=10 --export " + file.path()).status, 4);
  const std::filesystem::directory_iterator folder(std::filesystem::path(file.path()).parent_path());
  EXPECT_EQ(std::distance(begin(folder), end(folder)), 1);
}

TEST(Interruption, OnlyATerminalShowsProgress) {
  const std::string slow = std::string("{0} ") + kEndless + " --threads 1 --timeout 1.5";
  const Outcome outcome = run_shell(slow + " | cat & script -qec '" + slow + "' /dev/null | tr '\\r' @; wait");
  EXPECT_THAT(outcome.output, testing::ContainsRegex("@[^@]*explore: [0-9,]+ states, [0-9.]+ million a second"));
  EXPECT_EQ(outcome.output.find('\r'), std::string::npos);
}

}  // namespace
}  // namespace squall::test
