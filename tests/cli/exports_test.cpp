// Values and strategies, as files and as printed lists.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "tests/support/device_test.hpp"
#include "tests/support/run_squall.hpp"
#include "tests/support/scratch_file.hpp"

namespace squall::test {
namespace {

using testing::HasSubstr;

/// Jumping is quicker, and walking is safer.
constexpr const char* kDitch = R"(mdp
module hiker
  x : [0..2];
  wet : bool;
  [jump] x=0 & !wet -> 0.5 : (x'=2) + 0.5 : (wet'=true);
  [walk] x<2 & !wet -> (x'=x+1);
endmodule)";

Outcome check_text(std::string_view text, std::vector<std::string> arguments, const std::string& device) {
  const ScratchFile model("model.prism", text);
  arguments.insert(arguments.begin(), {"check", model.path(), "--device", device});
  return run_squall(arguments);
}

/// While it lives, writing a large file fails in this process and in those that it starts, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  void (*handler_)(int);
};

SQUALL_DEVICE_SUITE(Exports);

TEST_P(Exports, Values) {
  const ScratchFile file("values.csv", "old");
  const auto outcome = check_text(kDitch,
                                  {"--formula", "Pmax=? [ F x=2 ]", "--formula", "P>0 [ F x=1 ]", "--formula",
                                   "Tmax=? [ F x=0 ]", "--export-values", file.path()},
                                  device_name());
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(file.read(), R"(property.number,x,wet,result.value,result.lower,result.upper
1,0,false,1,1,1
1,0,true,0,0,0
1,1,false,1,1,1
1,2,false,1,1,1
2,0,false,false,0,0
2,0,true,false,0,0
2,1,false,true,1,1
2,2,false,false,0,0
3,0,false,0,0,0
3,0,true,0,0,0
3,1,false,inf,inf,inf
3,2,false,inf,inf,inf
)");
}

TEST_P(Exports, Strategies) {
  const ScratchFile file("strategy.csv");
  const auto outcome = check_text(
      kDitch, {"--formula", "Pmax=? [ F x=2 ]", "--formula", "Pmax=? [ F<=2 x=2 ]", "--export-strategy", file.path()},
      device_name());
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(file.read(), R"(property.number,x,wet,choice.step,choice.action,choice.number,choice.commands
1,0,false,,walk,1,hiker:6
1,0,true,,,0,
1,1,false,,walk,0,hiker:6
1,2,false,,,0,
2,0,false,0,walk,1,hiker:6
2,0,true,0,,0,
2,1,false,0,walk,0,hiker:6
2,2,false,0,,0,
2,0,false,1,jump,0,hiker:5
2,0,true,1,,0,
2,1,false,1,walk,0,hiker:6
2,2,false,1,,0,
)");
}

TEST_P(Exports, PrintFilterListsStates) {
  const auto outcome = check_text(kDitch, {"--formula", "filter(print, Pmax=? [ F x=2 ], x<2)"}, device_name());
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.output, HasSubstr("x<2)\n    x=0, wet=false: 1\n    x=1, wet=false: 1\n  1\n"));
}

TEST(FailedExport, KeepsTheOldFile) {
#ifdef SQUALL_THREAD_SANITIZED
  GTEST_SKIP() << "the thread sanitizer maps a large file of its own";
#endif
  const ScratchFile file("values.csv", "old");
  const auto outcome = [&] {
    const FileSizeLimit limit(4096);
    return check_text("dtmc module m x : [0..2000]; [] x<2000 -> (x'=x+1); endmodule",
                      {"--formula", "P=? [ F x=7 ]", "--export-values", file.path()}, "cpu");
  }();
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write " + file.path()));
  EXPECT_EQ(file.read(), "old");
  const std::filesystem::directory_iterator folder(std::filesystem::path(file.path()).parent_path());
  EXPECT_EQ(std::distance(begin(folder), end(folder)), 1) << "a draft was left behind";
}

TEST(FailedExport, WorkThatFailsOrIsCutShortKeepsTheOldFile) {
  const ScratchFile file("values.csv", "old");
  EXPECT_EQ(check_text(kDitch, {"-p", "Pmax=? [ F y=2 ]", "-p", "Pmax=? [ F x=2 ]>0", "--export-strategy", file.path()},
                       "cpu")
                .status,
            2);
  const auto outcome = run_squall({"check", "models/queue.prism", "-c", "K=2000,load=1", "-p", "P=? [ F<=1e9 jobs=K ]",
                                   "--timeout", "0.2", "--export-values", file.path()});
  EXPECT_EQ(outcome.status, 4);
  EXPECT_EQ(file.read(), "old");
}

TEST(FailedExport, AnInputIsNotOverwritten) {
  const ScratchFile file("model.prism", kDitch);
  const auto outcome = run_squall({"check", file.path(), "-p", "Pmax=? [ F x=2 ]", "--export-values", file.path()});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("would overwrite"));
  EXPECT_EQ(file.read(), kDitch);
}

TEST(FailedExport, ChainHasNoStrategy) {
  const ScratchFile file("strategy.csv", "old");
  const auto outcome =
      run_squall({"check", "models/tennis.prism", "models/tennis.props", "--export-strategy", file.path()});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("only an MDP"));
  EXPECT_EQ(file.read(), "old");
}

}  // namespace
}  // namespace squall::test
