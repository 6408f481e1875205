// The JSON that scripts rely on.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/device_test.hpp"
#include "tests/support/run_squall.hpp"
#include "tests/support/scratch_file.hpp"

namespace squall::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// Runs a command, and checks its status and the keys that all commands share.
json run_json(std::vector<std::string> arguments, const std::string& device, int status = 0) {
  arguments.insert(arguments.end(), {"--json", "--device", device});
  const auto outcome = run_squall(arguments);
  EXPECT_EQ(outcome.status, status) << outcome.errors;
  EXPECT_EQ(outcome.errors.empty(), status == 0) << outcome.errors;
  auto answer = json::parse(outcome.output);
  EXPECT_EQ(answer.at("device"), device);
  EXPECT_TRUE(answer.at("seconds").at("explore").is_number());
  EXPECT_TRUE(answer.at("seconds").at("total").is_number());
  return answer;
}

SQUALL_DEVICE_SUITE(Json);

TEST_P(Json, Explore) {
  const auto answer = run_json({"explore", "models/river.prism", "--threads", "1"}, device_name());
  EXPECT_EQ(answer.at("model"),
            json::parse(R"({"type": "mdp", "states": 5, "choices": 7, "transitions": 11, "deadlocks": 0})"));
  EXPECT_EQ(answer.at("complete"), true);
}

TEST_P(Json, Decompose) {
  const auto answer = run_json({"decompose", "models/river.prism"}, device_name());
  EXPECT_EQ(answer.at("sccs"), 4);
  EXPECT_EQ(answer.at("bottom_sccs"), 2);
  EXPECT_EQ(answer.at("mecs"), 3);
}

TEST_P(Json, CheckGivesTheLibrarysNumbersToTheLastBit) {
  const std::string formula = "P=? [ F 2 * red > N ]";
  const auto expected = check(load_model("models/urn.prism", {{"N", "6"}}), formula, options());
  const auto results = run_json({"check", "models/urn.prism", "-c", "N=6", "-p", formula}, device_name()).at("results");
  EXPECT_EQ(results, json::array({{{"property", formula},
                                   {"constants", {{"N", "6"}}},
                                   {"value", expected.value},
                                   {"lower", expected.lower},
                                   {"upper", expected.upper}}}));
}

TEST_P(Json, CheckTakesMethodLayoutAndPrecision) {
  const auto answer = run_json({"check", "models/river.prism", "models/river.props", "--prop", "1", "--method",
                                "value-iteration", "--layout", "16", "--precision", "1e-11"},
                               device_name());
  ASSERT_EQ(answer.at("results").size(), 1U);
  EXPECT_EQ(answer["results"][0].at("name"), "best");
  EXPECT_NEAR(answer["results"][0].at("value").get<double>(), 0.75, 1e-11);
}

TEST_P(Json, UnsupportedPropertyIsNullBesideAnAnswer) {
  const auto answer = run_json(
      {"check", "models/tennis.prism", "-p", "P=? [ G F server=1 ]", "-p", "P<0.5 [ F \"deuce\" ]"}, device_name(), 3);
  const auto& results = answer.at("results");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_TRUE(results[0].at("value").is_null());
  EXPECT_THAT(results[0].at("error").get<std::string>(), HasSubstr("LTL"));
  EXPECT_EQ(results[1].at("value"), true);
  EXPECT_FALSE(results[1].contains("error"));
}

TEST(JsonEncoding, InvalidUtf8DoesNotReachTheOutput) {
  const ScratchFile properties("latin1.props", "P=? [ G F server=1 ]; // d\xe9j\xe0 vu\n");
  const auto answer = run_json({"check", "models/tennis.prism", properties.path()}, "cpu", 3);
  EXPECT_THAT(answer.at("results").at(0).at("error").get<std::string>(), HasSubstr("d?j? vu"));
}

TEST(DeviceOption, GpuIsAnErrorWhereThereIsNone) {
  const auto outcome = run_squall({"explore", "models/river.prism", "--device", "gpu"});
  EXPECT_EQ(outcome.status == 0, gpu_available()) << outcome.errors;
  EXPECT_EQ(outcome.errors.empty(), gpu_available());
}

}  // namespace
}  // namespace squall::test
