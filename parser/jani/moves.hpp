#pragma once

#include <string>
#include <vector>

#include "parser/jani/network.hpp"

namespace squall::parser::jani {

/// An expression, still with its transient cells, and when its value is earned.
struct RewardRequest {
  std::string name;
  ExpressionPtr value;
  bool in_states = false;  ///< For each unit of time in a CTMC, and else for each step.
  bool on_exit = false;    ///< On leaving a state of a CTMC.
  bool on_steps = false;   ///< After an edge's assignments.
  const Json* origin = nullptr;
};

/// Turns the edges into the model's modules, and the requests, in order, into its reward structures.
void add_moves(Network& network, const std::vector<RewardRequest>& requests);

}  // namespace squall::parser::jani
