#include "parser/jani/jani.hpp"

#include <utility>

#include "parser/jani/properties.hpp"

namespace squall::parser {
namespace jani {
namespace {

/// Makes the constants and transient variables available to properties in the PRISM language.
std::shared_ptr<const Scope> scope_of(const Network& network) {
  std::map<std::string, ExpressionPtr> labels;
  std::map<std::string, ExpressionPtr> formulas;
  for (const auto& [name, symbol] : network.names.symbols) {
    if (!symbol.value.scalar) continue;
    const ExpressionPtr value = formulas[name] = substitute(symbol.value.scalar, network.transients_in_state);
    if (symbol.is_variable && value->type == Type::Bool && is_transient(symbol.value.scalar->variable)) {
      labels[name] = value;
    }
  }
  return make_scope(network.model, labels, formulas);
}

/// A global transient number that is 0 unless set is what the PRISM language calls a reward structure.
std::vector<RewardRequest> named_rewards(const Json& root, const Network& network) {
  std::vector<RewardRequest> requests;
  for (const Json* variable : root.list("variables")) {
    const Json& name = variable->at("name");
    const ExpressionPtr& cell = network.names.find(name).value.scalar;
    if (cell && cell->type != Type::Bool && is_zero(substitute(cell, network.transients_at_first))) {
      requests.push_back({.name = name.text, .value = cell, .in_states = true, .on_steps = true, .origin = &name});
    }
  }
  return requests;
}

}  // namespace
}  // namespace jani

JaniModel parse_jani(const SourcePtr& source, const Constants& constants) {
  const std::deque<jani::Json> values = jani::read_json(source);
  const jani::Json& root = values.front();
  jani::Network network = jani::read_network(root, constants);
  std::vector<jani::RewardRequest> requests = jani::named_rewards(root, network);
  std::vector<Property> properties = jani::read_properties(root, network, requests);
  jani::add_moves(network, requests);
  network.model.scope = jani::scope_of(network);
  return {std::move(network.model), std::move(properties)};
}

}  // namespace squall::parser
