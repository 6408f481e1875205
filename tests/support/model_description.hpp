#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/rational.hpp"

namespace squall::test {

/// The value of each variable, in the order of ModelDescription::variables.
using State = std::vector<int>;

/// An expression twice: as text for Squall, and as a function for the oracles, which so need no parser.
template <class Value>
struct Term {
  std::string text;
  std::function<Value(const State&)> evaluate;
};
using Predicate = Term<bool>;

enum class ModelType { Dtmc, Ctmc, Mdp };

inline const char* keyword(ModelType type) {
  return type == ModelType::Mdp ? "mdp" : type == ModelType::Ctmc ? "ctmc" : "dtmc";
}

struct Variable {
  static constexpr int kGlobal = -1;

  std::string name;
  int owner = kGlobal;  ///< The index of its module.
  int low = 0;
  int high = 0;
  int initial = 0;
};

struct Assignment {
  int variable = 0;
  Term<int> value;
};

struct Branch {
  Term<Rational> weight;
  std::vector<Assignment> assignments;
};

struct GuardedCommand {
  std::string action;  ///< Empty if the command moves alone.
  Predicate guard;
  std::vector<Branch> branches;
};

struct Module {
  std::vector<GuardedCommand> commands;
};

struct ModelDescription {
  ModelType type = ModelType::Dtmc;
  std::vector<Variable> variables;
  std::vector<Module> modules;
  /// An init ... endinit block, which replaces the variables' initial values.
  std::optional<Predicate> initial_states;
};

std::string to_prism(const ModelDescription& model);

}  // namespace squall::test
