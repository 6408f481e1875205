#pragma once

#include <string>
#include <vector>

#include "parser/jani/expressions.hpp"
#include "parser/model.hpp"

namespace squall::parser::jani {

struct Destination {
  ExpressionPtr probability;
  std::vector<Write> writes;  ///< The change of location too.
};

struct Edge {
  Action action = kSilent;
  ExpressionPtr guard;  ///< Tests the location too.
  ExpressionPtr rate;   ///< 1 outside a CTMC.
  std::vector<Destination> destinations;
  const Json* origin = nullptr;
};

struct Automaton {
  std::string name;
  std::vector<Edge> edges;
};

/// A JANI model before its edges become commands. It points into the Json that it was read from.
struct Network {
  Model model;                      ///< Still without modules, rewards and scope.
  std::vector<Automaton> automata;  ///< One for each element of the system; synchronisations call them modules.
  Names names;                      ///< For properties: the global ones, and local ones that only one automaton has.
  Valuation transients_at_first;    ///< What transient cells hold when an edge begins.
  Valuation transients_in_state;    ///< What the locations make of them.
};

Network read_network(const Json& root, const Constants& constants);

}  // namespace squall::parser::jani
