#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "parser/expression.hpp"

namespace squall::parser {

/// An Lts is a labelled transition system: each branch is a transition of its own, and weights mean nothing.
enum class ModelType { Dtmc, Ctmc, Mdp, Lts };

/// Index into Model::actions. Action 0 has the empty name and stands for `[]`.
using Action = int;
inline constexpr Action kSilent = 0;

struct Variable {
  std::string name;
  Type type = Type::Int;  ///< Bool (with range 0..1) or Int.
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::int64_t initial = 0;  ///< Unused if the model has `initial_states`.
  Location location{};
};

struct Assignment {
  int variable = 0;
  ExpressionPtr value;
};

struct Branch {
  ExpressionPtr weight;  ///< A probability or a rate; never null.
  std::vector<Assignment> assignments;
};

struct Command {
  Action action = kSilent;
  ExpressionPtr guard;
  std::vector<Branch> branches;
  Location location{};
};

struct Module {
  std::string name;
  std::vector<Command> commands;
};

/// One way for the system to move: each participant fires one of its enabled commands with the given action.
/// Every move comes from one of these, a module's silent commands too. No two participants write one variable.
struct Synchronisation {
  struct Participant {
    int module = 0;
    Action action = kSilent;
  };
  std::vector<Participant> participants;
  Action action = kSilent;  ///< What the move is called after hiding and renaming.
};

struct RewardItem {
  Action action = kSilent;  ///< Unused in a state reward.
  ExpressionPtr guard;
  ExpressionPtr value;
  Location location{};
};

/// Earned each time a command fires, on top of what the other participants earn.
struct CommandReward {
  int module = 0;
  int command = 0;  ///< Index into Module::commands.
  ExpressionPtr value;
};

struct Rewards {
  std::string name;
  std::vector<RewardItem> states;
  std::vector<RewardItem> transitions;
  std::vector<CommandReward> commands{};
};

/// The names that properties may use.
struct Scope;

/// A network of guarded commands, with renamed modules expanded.
struct Model {
  ModelType type = ModelType::Mdp;
  std::vector<Variable> variables;  ///< Globals first, then by module.
  std::vector<std::string> actions;
  std::vector<Module> modules;
  std::vector<Synchronisation> synchronisations;
  ExpressionPtr initial_states;  ///< From `init ... endinit`, or null.
  std::vector<Rewards> rewards;
  std::vector<std::string> constants;  ///< Names of those declared.
  std::shared_ptr<const Scope> scope;
};

using Constants = std::map<std::string, std::string>;

/// Reads the PRISM language. Constants that the model does not declare are passed over.
Model parse_prism_model(const SourcePtr& source, const Constants& constants);

}  // namespace squall::parser
