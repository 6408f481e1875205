#pragma once

#include <set>
#include <string>
#include <vector>

#include "parser/jani/network.hpp"

namespace squall::parser::jani {

/// Enters the model's constants into the network's names.
void declare_constants(const Json& root, const Constants& given, Network& network);

/// Adds variables to a network, and gathers what its initial states must satisfy.
class Variables {
 public:
  explicit Variables(Network& network) : network_(network) {}

  /// Enters the variable into `names`. States show it as `shown_name`.
  void declare(const Json& declaration, const std::string& shown_name, Names& names);
  /// A variable with the values 0 to `count` - 1, or the constant 0 if that is its only value.
  ExpressionPtr add_location(const std::string& name, std::size_t count, const std::set<std::int64_t>& initial,
                             const Json& automaton);
  /// Reads the "restrict-initial" of a model or an automaton.
  void restrict_initial(const Json& owner, const Names& names);
  /// Null if there is one initial state, given by the variables' initial values.
  [[nodiscard]] ExpressionPtr initial_states(const Json& root) const;

 private:
  Term add_state_cells(Variable variable, const Term& initial, const Json& where);
  Term add_transient_cells(Type type, const Term& initial, const Json& where);
  ExpressionPtr add(Variable variable);

  Network& network_;
  std::set<std::string> shown_names_;
  std::vector<ExpressionPtr> initial_values_;
  std::vector<ExpressionPtr> restrictions_;
  const Json* unbounded_and_free_ = nullptr;
};

}  // namespace squall::parser::jani
