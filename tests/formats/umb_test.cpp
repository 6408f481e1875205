#include <limits>

#include "parser/formats/files.hpp"
#include "tests/formats/explicit_files.hpp"

namespace squall::test {
namespace {

template <class Element = std::int64_t>
std::string bytes(const std::vector<Element>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)};
}

class UmbFormat : public ExplicitFiles {
 protected:
  /// A CTMC whose state 0 has no choice, and whose state 1 goes to 0 at rate 1 and to itself at rate 3.
  parser::formats::Members members{{"index.json", R"({"format-version": 1, "format-revision": 0,
        "transition-system": {"time": "stochastic", "#players": 0, "#states": 2, "#initial-states": 1, "#choices": 1,
          "#branches": 2, "#choice-actions": 0, "#branch-actions": 0, "#observations": 0,
          "branch-probability-type": {"type": "rational", "size": 256}, "exit-rate-type": {"type": "double"}},
        "annotations": {"aps": {"never": {"applies-to": ["states"], "type": {"type": "bool"}}},
          "rewards": {"r": {"alias": "Net gain", "applies-to": ["choices", "branches"], "type": {"type": "rational"}}}},
        "valuations": {"states": {"unique": true, "classes": [{"variables": [
          {"name": "on", "type": {"type": "bool", "size": 2}}, {"padding": 2},
          {"name": "n", "type": {"type": "int", "size": 4}, "offset": 10}]}]}}})"},
                                   {"state-is-initial.bin", bytes({2})},
                                   {"state-to-choices.bin", bytes({0, 0, 1})},
                                   {"./choice-to-branches.bin", bytes({0, 2})},
                                   {"branch-to-target.bin", bytes({0, 1})},
                                   {"branch-to-probability.bin", bytes({1, 0, 4, 0, 0, 3, 0, 4})},
                                   {"state-to-exit-rate.bin", bytes<double>({0, 4})},
                                   {"annotations/rewards/r/choices/values.bin", bytes({-1, 2})},
                                   {"annotations/rewards/r/branches/values.bin", bytes({8, 1, 0, 1})},
                                   {"valuations/states/valuations.bin", "\xF2\x3C"}};

  [[nodiscard]] ExplicitModel load_archive(const parser::formats::Members& contents) const {
    parser::formats::write_tar(path("m.gz"), write_file, [&](const auto& add) {
      for (const auto& [name, content] : contents) add(name, content);
    });
    std::filesystem::rename(path("m.gz"), path("m.umb"));
    return load("m.umb");
  }

  void expect_bad_member(const std::string& name, const std::string& content, const std::string& message,
                         Failure failure = Failure::InvalidInput) const {
    auto changed = members;
    changed[name] = content;
    expect_error([&] { (void)load_archive(changed); }, message, failure);
  }

  void expect_bad_index(const std::string& from, const std::string& to, const std::string& message,
                        Failure failure = Failure::InvalidInput) const {
    std::string index = members.at("index.json");
    expect_bad_member("index.json", index.replace(index.find(from), from.size(), to), message, failure);
  }
};

TEST_F(UmbFormat, ReadsRationalsBranchRewardsAndPackedValuations) {
  const auto model = load_archive(members);
  EXPECT_EQ(model.type, ModelType::Ctmc);
  EXPECT_EQ(model.initial_states, std::vector<std::uint32_t>{1});
  EXPECT_EQ(model.first_entry, (std::vector<std::uint64_t>{0, 0, 2}));
  EXPECT_EQ(model.weights, (std::vector<double>{1, 3}));
  EXPECT_EQ(model.labels.at(0).name, "never");
  EXPECT_EQ(model.labels.at(0).holds, (std::vector<std::uint8_t>{0, 0}));
  EXPECT_EQ(model.rewards.at(0).name, "Net gain");
  EXPECT_EQ(model.rewards.at(0).choices, (std::vector<double>{0, 1.5}));
  EXPECT_EQ(model.values, (std::vector<std::int32_t>{1, 9, 0, 13}));
}

TEST_F(UmbFormat, ReadsAnLtsWithActionsOnItsBranches) {
  const auto model = load_archive({{"index.json", R"({"format-version": 1, "transition-system": {"time": "discrete",
      "#players": 1, "#states": 2, "#initial-states": 1, "#choices": 2, "#branches": 2, "#branch-actions": 2}})"},
                                   {"state-is-initial.bin", bytes({1})},
                                   {"actions/branches/values.bin", bytes<std::uint32_t>({1, 0})}});
  EXPECT_EQ(model.type, ModelType::Lts);
  EXPECT_EQ(model.targets, (std::vector<std::uint32_t>{0, 0}));
  EXPECT_EQ(model.action_names.at(model.actions.at(0)), "1");
}

TEST_F(UmbFormat, RefusesBadArrays) {
  expect_refused("m.umb", "m.umb", {{"", "not a tar archive"}, {"dtmc", "not a tar archive"}});
  expect_bad_member("branch-to-target.bin", bytes({0}), "branch-to-target.bin: expected 2 elements");
  expect_bad_member("branch-to-target.bin", bytes({0, 2}), "element 1 is not below 2");
  expect_bad_member("state-to-choices.bin", bytes({0, 2, 1}), "ascend from 0 to 1");
  expect_bad_member("choice-to-branches.bin", bytes({0, 2}), "two files of the same name");
  expect_bad_member("state-is-initial.bin", bytes({3}), "expected 1 initial states");
  expect_bad_member("branch-to-probability.bin", bytes({1, 0, 4, 0, 1, 0, 4, 0}), "state 1 sum to 0.5");
  expect_bad_member("branch-to-probability.bin", bytes({1, 0, 0, 0, 1, 0, 4, 0}), "not a finite number");
  expect_bad_member("annotations/rewards/r/choices/values.bin", bytes({-1, 0}), "not a finite number");
  expect_bad_member("state-to-exit-rate.bin", bytes<double>({0, -1}), "negative");
  expect_bad_member("state-to-exit-rate.bin", bytes<double>({0, std::numeric_limits<double>::infinity()}), "finite");
}

TEST_F(UmbFormat, RefusesBadIndices) {
  expect_bad_member("index.json", "{\n?", "index.json: parse error at line 2");
  expect_bad_member("index.json", std::string(1000, '['), "nested too deeply");
  expect_bad_index("\"#states\": 2", "\"#states\": -2", "'#states' must be a natural number");
  expect_bad_index("\"#states\": 2", "\"#states\": 4000000000", "too small");
  expect_bad_index("\"#branches\"", "\"branches\"", "'#branches' not found");
  expect_bad_index("\"size\": 256", "\"size\": 96", "cannot have this size");
  expect_bad_index("\"padding\": 2", "\"padding\": 3", "whole bytes");
}

TEST_F(UmbFormat, NamesWhatSquallLacks) {
  constexpr Failure kUnsupported = Failure::Unsupported;
  expect_bad_index("\"format-version\": 1", "\"format-version\": 2", "version 2", kUnsupported);
  expect_bad_index("\"#players\": 0", "\"#players\": 2", "games", kUnsupported);
  expect_bad_index("\"#players\": 0", "\"#players\": 1", "continuous-time MDPs", kUnsupported);
  expect_bad_index("\"#observations\": 0", "\"#observations\": 1", "partially observable", kUnsupported);
  expect_bad_index("stochastic", "urgent-stochastic", "Markov automata", kUnsupported);
  expect_bad_index("double", "double-interval", "double-interval", kUnsupported);
  expect_bad_index("\"int\"", "\"string\"", "variables of type 'string'", kUnsupported);
  expect_bad_index("\"offset\": 10", "\"offset\": 3000000000", "over 32 bits", kUnsupported);
}

}  // namespace
}  // namespace squall::test
