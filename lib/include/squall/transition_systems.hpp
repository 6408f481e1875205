// Searching, minimising, comparing and exporting state spaces.
#pragma once

#include <squall/squall.hpp>

namespace squall {

/// What to look for. The search stops at the first level that has any of them.
struct Search {
  bool deadlock = false;
  /// An automaton that follows the actions that it mentions. A state with a loop labelled "error" is a violation.
  std::optional<std::filesystem::path> monitor{};
  /// A condition on the model's variables and labels.
  std::optional<std::string> condition{};
};

enum class Finding { Nothing, Deadlock, Violation, Condition };

struct Step {
  std::string action;  ///< Empty for an internal step.
  std::string state;   ///< Where it leads, as "x=3, done=false".
};

struct SearchReport : Report {
  /// With a finding, `model` counts only what was seen until then.
  Finding finding = Finding::Nothing;
  std::string initial_state;
  std::vector<Step> trace;  ///< A shortest one.
};

/// Explores without storing transitions. With a monitor, the states counted are those of the model and the monitor
/// together.
SearchReport search(const Model& model, const Search& wanted, const Options& options = {});

/// Writes the reachable states and their transitions, in the format that the file's name says.
Report export_model(const Model& model, const std::filesystem::path& file, const Options& options = {});

/// Branching bisimulation ignores divergence, and is for labelled transition systems only. On a Markov model, Strong is
/// probabilistic bisimulation, which keeps labels and rewards and ignores actions.
enum class Equivalence { Strong, Branching };

struct Reduction {
  Equivalence equivalence = Equivalence::Strong;
  std::optional<std::filesystem::path> export_to{};
};

struct ReduceReport : Report {
  ModelSize quotient;
};

ReduceReport reduce(const Model& model, const Reduction& reduction = {}, const Options& options = {});

/// `model` is the size of the first.
struct CompareReport : Report {
  bool equivalent = false;
  ModelSize second;
  /// For systems that differ: a modal formula that holds in the first and not in the second. Any later lines define the
  /// names that it uses. Empty if finding one would take too much memory.
  std::vector<std::string> difference;
};

/// For labelled transition systems.
CompareReport compare(const Model& first, const Model& second, Equivalence equivalence = Equivalence::Strong,
                      const Options& options = {});

}  // namespace squall
