#include "tests/support/explore_oracle.hpp"

#include <set>
#include <string>
#include <utility>

namespace squall::test {
namespace {

/// Commands that fire together, at most one a module.
using Move = std::vector<const GuardedCommand*>;
using Outcomes = std::map<State, Rational>;

std::vector<State> initial_states(const ModelDescription& model) {
  std::vector<State> states(1);
  for (const auto& variable : model.variables) {
    const int first = model.initial_states ? variable.low : variable.initial;
    const int last = model.initial_states ? variable.high : variable.initial;
    for (const auto& prefix : std::exchange(states, {})) {
      for (int value = first; value <= last; ++value) states.emplace_back(prefix).push_back(value);
    }
  }
  if (model.initial_states) std::erase_if(states, std::not_fn(model.initial_states->evaluate));
  return states;
}

/// Every module that knows the action must take part.
std::vector<Move> synchronised_moves(const ModelDescription& model, const std::string& action, const State& state) {
  std::vector<Move> moves(1);
  for (const auto& participant : model.modules) {
    bool knows_action = false;
    std::vector<Move> extended;
    for (const auto& command : participant.commands) {
      if (command.action != action) continue;
      knows_action = true;
      if (!command.guard.evaluate(state)) continue;
      for (const auto& move : moves) extended.emplace_back(move).push_back(&command);
    }
    if (knows_action) moves = extended;
  }
  return moves;
}

std::vector<Move> enabled_moves(const ModelDescription& model, const State& state) {
  std::vector<Move> moves;
  std::set<std::string> actions;
  for (const auto& owner : model.modules) {
    for (const auto& command : owner.commands) {
      if (!command.action.empty()) {
        actions.insert(command.action);
      } else if (command.guard.evaluate(state)) {
        moves.push_back({&command});
      }
    }
  }
  for (const auto& action : actions) {
    for (const auto& move : synchronised_moves(model, action, state)) moves.push_back(move);
  }
  return moves;
}

Outcomes fire(const Move& move, const State& source) {
  Outcomes outcomes{{source, Rational(1)}};
  for (const auto* command : move) {
    const auto before = std::exchange(outcomes, {});
    for (const auto& branch : command->branches) {
      const auto weight = branch.weight.evaluate(source);
      if (weight.is_zero()) continue;
      for (const auto& [partial, weight_so_far] : before) {
        State target = partial;
        for (const auto& [variable, value] : branch.assignments) target[variable] = value.evaluate(source);
        outcomes[target] += weight_so_far * weight;
      }
    }
  }
  return outcomes;
}

/// An MDP keeps its moves apart; a DTMC takes each with equal probability.
std::vector<Outcomes> choices_of(ModelType type, const std::vector<Move>& moves, const State& source) {
  std::vector<Outcomes> choices;
  for (const auto& move : moves) {
    if (type == ModelType::Mdp || choices.empty()) choices.emplace_back();
    const Rational share = ratio(1, type == ModelType::Dtmc ? static_cast<int>(moves.size()) : 1);
    for (const auto& [target, weight] : fire(move, source)) choices.back()[target] += share * weight;
  }
  return choices;
}

}  // namespace

StateSet StateSpace::satisfying(const Predicate& predicate) const {
  StateSet members;
  for (const auto& state : states) members.push_back(predicate.evaluate(state));
  return members;
}

std::optional<StateSpace> explore_oracle(const ModelDescription& model, std::size_t max_states) {
  StateSpace space;
  std::map<State, int> numbers;
  const auto number = [&](const State& state) {
    const auto [entry, is_new] = numbers.emplace(state, static_cast<int>(numbers.size()));
    if (is_new) space.states.push_back(state);
    return entry->second;
  };
  for (const auto& state : initial_states(model)) number(state);

  while (space.choices.size() < space.states.size()) {
    if (space.states.size() > max_states) return std::nullopt;
    const State source = space.states[space.choices.size()];
    auto moves = enabled_moves(model, source);
    if (moves.empty()) {
      ++space.size.deadlocks;
      moves.emplace_back();  // A move of no command is a loop.
    }
    auto& choices = space.choices.emplace_back();
    for (const auto& outcomes : choices_of(model.type, moves, source)) {
      auto& distribution = choices.emplace_back();
      for (const auto& [target, weight] : outcomes) distribution[number(target)] = weight;
      space.size.transitions += distribution.size();
    }
    space.size.choices += choices.size();
  }
  space.size.type = keyword(model.type);
  space.size.states = space.states.size();
  return space;
}

}  // namespace squall::test
