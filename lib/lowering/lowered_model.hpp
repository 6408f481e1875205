#pragma once

#include <unordered_map>

#include "lib/lowering/code.hpp"

namespace squall::lowering {

struct Purpose {
  /// The states that meet this, if it is given, are not expanded.
  parser::ExpressionPtr stop{};
  /// Takes an LTS as an MDP, in which each move is a choice.
  bool as_mdp = false;
};

/// A model as a Program for the explorer, and the way back from what the explorer reports to the model's text.
class LoweredModel {
 public:
  /// The model must outlive this.
  explicit LoweredModel(const parser::Model& model, const Purpose& purpose = {});
  LoweredModel(const LoweredModel&) = delete;
  LoweredModel& operator=(const LoweredModel&) = delete;

  [[nodiscard]] const parser::Model& model() const { return model_; }
  [[nodiscard]] const StateLayout& layout() const { return layout_; }
  [[nodiscard]] const kernels::Program& program() const { return program_; }
  [[nodiscard]] const parser::Location& location_of(Id command) const { return sources_[command]->location; }
  [[nodiscard]] const std::vector<const parser::Command*>& sources() const { return sources_; }
  /// For each command, "module:line".
  [[nodiscard]] std::vector<std::string> command_names() const;
  /// Throws the error for a fault that the explorer met.
  [[noreturn]] void report(const kernels::StateFault& state_fault) const;

 private:
  void add_synchronisations();
  void add_lone_commands(const std::vector<const parser::Command*>& commands);
  [[nodiscard]] kernels::Ball distinct_weight(const parser::Value& weight);
  kernels::Group add_group(const std::vector<const parser::Command*>& commands);
  void add_command(const parser::Command& command, Id guard);
  void add_assignment(const parser::Assignment& assignment, const parser::ExpressionPtr& guard,
                      kernels::Patch* patches);

  const parser::Model& model_;
  StateLayout layout_;
  Code code_;
  kernels::Program program_;
  std::vector<const parser::Command*> sources_;
  /// What a command is called when it fires alone, after hiding and renaming.
  std::unordered_map<const parser::Command*, parser::Action> lone_actions_;
  /// For each double, the constant weights that it is nearest to, and the double that stands for each.
  std::unordered_map<double, std::vector<std::pair<const parser::Value*, double>>> weights_;
  int moved_weights_ = 0;
};

}  // namespace squall::lowering
