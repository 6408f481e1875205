#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "parser/model.hpp"

namespace squall::parser {

/// A state space written out in full: what the explicit file formats hold.
struct ExplicitModel {
  struct Label {
    std::string name;
    std::vector<std::uint8_t> holds;  ///< 0 or 1 for each state.
  };
  struct Rewards {
    std::string name;             ///< May be empty.
    std::vector<double> states;   ///< For each step, or in a CTMC each unit of time. Empty if all are 0.
    std::vector<double> choices;  ///< Expected each time the choice is taken. Empty if all are 0.
  };

  ModelType type = ModelType::Mdp;
  std::uint32_t states = 0;
  std::vector<std::uint32_t> initial_states;
  /// Where each state's choices start, with one more element. Empty unless this is an MDP: then each state has one
  /// choice, with the state's number. A deadlock has a choice with no entries.
  std::vector<std::uint32_t> first_choice;
  /// Where each choice's entries start, with one more element. Targets may come in any order, and may repeat.
  std::vector<std::uint64_t> first_entry;
  std::vector<std::uint32_t> targets;
  /// Probabilities, or in a CTMC rates; each the double nearest to what the file says. Empty in an LTS.
  std::vector<double> weights;

  std::vector<std::string> action_names{""};  ///< As Model::actions.
  /// For each choice of an MDP, or each entry of an LTS. May be empty in an MDP.
  std::vector<std::uint32_t> actions;

  /// Without "init" and "deadlock". A state with a loop that only repairs a deadlock is listed in `deadlocks`.
  std::vector<Label> labels;
  std::vector<std::uint32_t> deadlocks;
  std::vector<Rewards> rewards;
  /// May be empty. Their ranges cover their values, which are listed state by state.
  std::vector<Variable> variables;
  std::vector<std::int32_t> values;
};

}  // namespace squall::parser
