// The explorer lets the participants of a move act independently: each reads the old state, writes its own variables
// and earns its own reward. Where JANI's participants depend on each other, their edges are multiplied out into a new
// automaton that moves alone.
#include "parser/jani/moves.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace squall::parser::jani {
namespace {

using Participant = Synchronisation::Participant;

constexpr std::size_t kMostJointDestinations = 1'000'000;

/// The edges of one automaton with one action.
struct Group {
  std::vector<const Edge*> edges;
  std::map<Cell, std::int64_t> first_write;  ///< The level.
  std::map<Cell, std::int64_t> last_read;
  int synchronisations = 0;
  std::vector<std::pair<int, const Edge*>> commands;  ///< With their index in the module.

  void add(const Edge& edge) {
    edges.push_back(&edge);
    for (const Destination& destination : edge.destinations) {
      for (const Write& write : destination.writes) {
        std::int64_t& first = first_write.try_emplace(write.target->variable, write.level).first->second;
        first = std::min(first, write.level);
        const auto note_read = [&](Cell cell) {
          std::int64_t& last = last_read.try_emplace(cell, write.level).first->second;
          last = std::max(last, write.level);
        };
        for_each_cell(*write.condition, note_read);
        for_each_cell(*write.value, note_read);
      }
    }
  }

  [[nodiscard]] bool affects(const Group& other) const {
    return std::ranges::any_of(first_write, [&](const auto& write) {
      const auto read = other.last_read.find(write.first);
      return (read != other.last_read.end() && read->second > write.second) ||
             (!is_transient(write.first) && other.first_write.contains(write.first));
    });
  }
};

/// What a reward on steps depends on.
struct StepReward {
  std::set<Cell> cells;
  bool needs_assignment = true;  ///< It is 0 on a step that writes none of the cells.
};

ExpressionPtr product(const ExpressionPtr& left, const ExpressionPtr& right, const Location& at) {
  const auto is_one = [](const ExpressionPtr& factor) {
    return factor->op == Op::Literal && factor->value.nearest == 1 && factor->value.error == 0;
  };
  return is_one(left) ? right : is_one(right) ? left : make_operation(Op::Multiply, {left, right}, at);
}

ExpressionPtr balanced_sum(std::span<const ExpressionPtr> terms, const Location& at) {
  if (terms.size() <= 1) return terms.empty() ? make_int(0) : terms.front();
  const std::size_t half = terms.size() / 2;
  return make_operation(Op::Add, {balanced_sum(terms.first(half), at), balanced_sum(terms.subspan(half), at)}, at);
}

Edge joint_edge(const Edge& left, const Edge& right) {
  const Location& at = right.origin->location;
  Edge joint{left.action,
             make_operation(Op::And, {left.guard, right.guard}, at),
             product(left.rate, right.rate, at),
             {},
             left.origin == nullptr ? right.origin : left.origin};
  for (const Destination& first : left.destinations) {
    for (const Destination& second : right.destinations) {
      Destination both{product(first.probability, second.probability, at), first.writes};
      both.writes.insert(both.writes.end(), second.writes.begin(), second.writes.end());
      joint.destinations.push_back(std::move(both));
    }
  }
  return joint;
}

class MoveBuilder {
 public:
  explicit MoveBuilder(Network& network) : network_(network), model_(network.model) {
    for (int module = 0; module < std::ssize(network.automata); ++module) add_groups(module);
    std::erase_if(model_.synchronisations, [&](const Synchronisation& synchronisation) {
      return std::ranges::any_of(synchronisation.participants,
                                 [&](Participant one) { return group(one).edges.empty(); });
    });
    for (const Synchronisation& synchronisation : model_.synchronisations) {
      for (const Participant participant : synchronisation.participants) ++group(participant).synchronisations;
    }
  }

  void build(const std::vector<RewardRequest>& requests) {
    for (Synchronisation& synchronisation : model_.synchronisations) {
      if (const Edge* edge = dependent_edge(synchronisation); edge != nullptr && !join(synchronisation)) {
        edge->origin->refuse(
            "synchronisations with over a million combinations of destinations, whose participants write one variable "
            "or pass values by assignment indices,");
      }
    }
    std::vector<bool> separable(requests.size());
    for (std::size_t i = 0; i < requests.size(); ++i) separable[i] = separate_earners(requests[i]);
    for (int module = 0; module < std::ssize(network_.automata); ++module) add_module(module);
    for (std::size_t i = 0; i < requests.size(); ++i) model_.rewards.push_back(rewards_of(requests[i], separable[i]));
  }

 private:
  Group& group(Participant participant) { return groups_[{participant.module, participant.action}]; }

  void add_groups(int module) {
    for (const Edge& edge : network_.automata[module].edges) group({module, edge.action}).add(edge);
  }

  /// An edge of a participant whose assignments matter to another's, if there is one.
  const Edge* dependent_edge(const Synchronisation& synchronisation) {
    for (const Participant writer : synchronisation.participants) {
      for (const Participant other : synchronisation.participants) {
        if (writer.module != other.module && group(writer).affects(group(other))) return group(writer).edges.front();
      }
    }
    return nullptr;
  }

  /// Replaces the participants by a new automaton. False if that would be too large.
  bool join(Synchronisation& synchronisation) {
    std::size_t size = 1;
    for (const Participant participant : synchronisation.participants) {
      std::size_t destinations = 0;
      for (const Edge* edge : group(participant).edges) destinations += edge->destinations.size();
      size *= destinations;
      if (joint_destinations_ + size > kMostJointDestinations) return false;
    }
    joint_destinations_ += size;
    Automaton joint{"", {{synchronisation.action, make_bool(true), make_int(1), {{make_int(1), {}}}}}};
    for (const Participant participant : synchronisation.participants) {
      joint.name += (joint.name.empty() ? "" : "+") + network_.automata[participant.module].name;
      std::vector<Edge> edges;
      for (const Edge& left : joint.edges) {
        for (const Edge* right : group(participant).edges) edges.push_back(joint_edge(left, *right));
      }
      joint.edges = std::move(edges);
      --group(participant).synchronisations;
    }
    const Participant alone{static_cast<int>(network_.automata.size()), synchronisation.action};
    network_.automata.push_back(std::move(joint));
    add_groups(alone.module);
    group(alone).synchronisations = 1;
    synchronisation.participants = {alone};
    return true;
  }

  static bool needs_earners(const RewardRequest& request) {
    return request.on_steps && request.value->op != Op::Literal;
  }

  [[nodiscard]] StepReward step_reward(const RewardRequest& request) const {
    StepReward reward{{}, is_zero(substitute(request.value, network_.transients_at_first))};
    for_each_cell(*request.value, [&](Cell cell) { reward.cells.insert(cell); });
    return reward;
  }

  /// The participants whose commands would have to earn the reward. A command earns in every synchronisation that it
  /// has a part in, so one that writes no cell of the reward serves only if it has a part in no other.
  std::vector<Participant> earners(const Synchronisation& synchronisation, const StepReward& reward) {
    std::vector<Participant> result;
    for (const Participant participant : synchronisation.participants) {
      const auto& written = group(participant).first_write;
      if (std::ranges::any_of(reward.cells, [&](Cell cell) { return written.contains(cell); })) {
        result.push_back(participant);
      }
    }
    for (const Participant participant : synchronisation.participants) {
      if (result.empty() && !reward.needs_assignment && group(participant).synchronisations == 1) return {participant};
    }
    return result;
  }

  /// Joins participants until one command of each move can earn the whole reward.
  bool separate_earners(const RewardRequest& request) {
    if (!needs_earners(request)) return true;
    const StepReward reward = step_reward(request);
    return std::ranges::all_of(model_.synchronisations, [&](Synchronisation& synchronisation) {
      const std::size_t count = earners(synchronisation, reward).size();
      return count == 1 || (count == 0 && reward.needs_assignment) || join(synchronisation);
    });
  }

  void add_module(int index) {
    const Automaton& automaton = network_.automata[index];
    Module& module = model_.modules.emplace_back(Module{automaton.name, {}});
    for (const Edge& edge : automaton.edges) {
      Group& own = group({index, edge.action});
      if (own.synchronisations == 0) continue;
      own.commands.emplace_back(static_cast<int>(module.commands.size()), &edge);
      Command& command = module.commands.emplace_back(Command{edge.action, edge.guard, {}, edge.origin->location});
      for (const Destination& destination : edge.destinations) {
        Branch branch{product(edge.rate, destination.probability, command.location), {}};
        for (const auto& [cell, value] : execute(destination.writes, network_.transients_at_first)) {
          const bool unchanged = value->op == Op::Variable && value->variable == cell;
          if (!is_transient(cell) && !unchanged) branch.assignments.push_back({cell, value});
        }
        command.branches.push_back(std::move(branch));
      }
    }
  }

  [[nodiscard]] ExpressionPtr expectation(const ExpressionPtr& reward, const Edge& edge) const {
    const Valuation& initial = network_.transients_at_first;
    const Location& at = edge.origin->location;
    std::vector<ExpressionPtr> terms;
    for (const auto& [probability, writes] : edge.destinations) {
      ExpressionPtr value = substitute(reward, execute(writes, initial), initial);
      if (edge.destinations.size() == 1) return value;
      if (is_zero(value) || is_zero(probability)) continue;
      if (probability->op != Op::Literal && value->op != Op::Literal) {  // It may fail where it cannot happen.
        const ExpressionPtr possible = make_operation(Op::Greater, {probability, make_int(0)}, at);
        value = make_operation(Op::Conditional, {possible, value, make_int(0)}, at);
      }
      terms.push_back(product(probability, value, at));
    }
    return balanced_sum(terms, at);
  }

  std::vector<CommandReward> command_rewards(const RewardRequest& request) {
    const StepReward reward = step_reward(request);
    std::set<std::pair<int, Action>> done;
    std::vector<CommandReward> result;
    for (const Synchronisation& synchronisation : model_.synchronisations) {
      for (const Participant earner : earners(synchronisation, reward)) {
        if (!done.emplace(earner.module, earner.action).second) continue;
        for (const auto& [command, edge] : group(earner).commands) {
          const ExpressionPtr value = expectation(request.value, *edge);
          if (!is_zero(value)) result.push_back({earner.module, command, value});
        }
      }
    }
    return result;
  }

  Rewards rewards_of(const RewardRequest& request, bool separable) {
    Rewards rewards{request.name, {}, {}};
    const auto add_item = [&](std::vector<RewardItem>& items, Action action, const ExpressionPtr& value) {
      if (!is_zero(value)) items.push_back({action, make_bool(true), value, request.origin->location});
    };
    if (!separable) {
      add_item(rewards.states, kSilent,
               make_fault(Type::Real, "this reward depends on too many combinations of synchronising edges",
                          *request.origin));
      return rewards;
    }
    const ExpressionPtr in_state = substitute(request.value, network_.transients_in_state);
    if (request.in_states) add_item(rewards.states, kSilent, in_state);
    for (Action action = 0; action < std::ssize(model_.actions); ++action) {
      if (request.on_exit) add_item(rewards.transitions, action, in_state);
      if (request.on_steps && !needs_earners(request)) add_item(rewards.transitions, action, request.value);
    }
    if (needs_earners(request)) rewards.commands = command_rewards(request);
    return rewards;
  }

  Network& network_;
  Model& model_;
  std::map<std::pair<int, Action>, Group> groups_;
  std::size_t joint_destinations_ = 0;
};

}  // namespace

void add_moves(Network& network, const std::vector<RewardRequest>& requests) { MoveBuilder(network).build(requests); }

}  // namespace squall::parser::jani
