#include "lib/lowering/lowered_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "lib/lowering/guard_index.hpp"
#include "lib/lowering/initial_states.hpp"
#include "parser/number.hpp"

namespace squall::lowering {
namespace {

using kernels::FaultKind;
using kernels::kNone;
using parser::Expression;
using parser::Op;
using parser::Type;

template <class T>
Id size_of(const std::vector<T>& table) {
  return static_cast<Id>(table.size());
}

kernels::Semantics semantics_of(parser::ModelType type, bool as_mdp) {
  if (type == parser::ModelType::Dtmc) return kernels::Semantics::Dtmc;
  if (type == parser::ModelType::Ctmc) return kernels::Semantics::Ctmc;
  return type == parser::ModelType::Mdp || as_mdp ? kernels::Semantics::Mdp : kernels::Semantics::Lts;
}

/// The variable and the constant of `variable`, `variable + constant` or `variable - constant`.
std::optional<std::pair<int, std::int64_t>> as_offset(const Expression& value) {
  if (value.op == Op::Variable) return std::pair(value.variable, 0);
  if ((value.op != Op::Add && value.op != Op::Subtract) || value.operands[0]->op != Op::Variable ||
      value.operands[1]->op != Op::Literal || std::abs(value.operands[1]->value.nearest) > 0x1p32) {
    return std::nullopt;
  }
  return std::pair(value.operands[0]->variable, value.operands[1]->value.integer * (value.op == Op::Add ? 1 : -1));
}

/// The constant of `variable + constant`, if the guard rules out each value from which that leaves the range.
std::optional<std::int64_t> as_safe_step(const parser::Assignment& assignment, const parser::ExpressionPtr& guard,
                                         const StateLayout& layout) {
  constexpr std::int64_t kLongestStep = 16;
  const int variable = assignment.variable;
  const auto offset = as_offset(*assignment.value);
  if (!offset || offset->first != variable) return std::nullopt;
  const std::int64_t step = offset->second;
  if (std::abs(step) > std::min<std::int64_t>(kLongestStep, layout.span(variable))) return std::nullopt;
  for (std::int64_t i = 0; i < std::abs(step); ++i) {
    if (!rules_out(guard, variable, layout.low(variable) + (step < 0 ? i : layout.span(variable) - i), layout))
      return std::nullopt;
  }
  return step;
}

/// The constant of `min(variable + constant, highest value)` or `max(variable - constant, lowest value)`.
std::optional<std::int64_t> as_stopping_step(const parser::Assignment& assignment, const StateLayout& layout) {
  const Expression& value = *assignment.value;
  const int variable = assignment.variable;
  if ((value.op != Op::Minimum && value.op != Op::Maximum) || value.operands.size() != 2 || value.type != Type::Int)
    return std::nullopt;
  const bool limit_first = value.operands[0]->op == Op::Literal;
  const Expression& limit = *value.operands[limit_first ? 0 : 1];
  const auto offset = as_offset(*value.operands[limit_first ? 1 : 0]);
  const bool upward = value.op == Op::Minimum;
  if (limit.op != Op::Literal || !offset || offset->first != variable || (offset->second > 0) != upward ||
      limit.value.integer != layout.low(variable) + (upward ? layout.span(variable) : 0) ||
      layout.span(variable) == kNone) {  // Assignment::stop cannot hold that.
    return std::nullopt;
  }
  return offset->second;
}

std::int64_t wrapping_difference(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<Word>(a) - static_cast<Word>(b));
}

}  // namespace

LoweredModel::LoweredModel(const parser::Model& model, const Purpose& purpose)
    : model_(model), layout_(model.variables), code_(layout_) {
  program_.semantics = semantics_of(model.type, purpose.as_mdp);
  program_.words = layout_.words();
  program_.bits_in_word = layout_.bits_in_word();
  program_.initial_states = initial_states(model, layout_);
  add_synchronisations();
  program_.first_filter = add_filters(program_);
  if (purpose.stop) program_.stop_code = code_.add(*purpose.stop, Type::Bool);
  program_.code = code_.instructions();
}

void LoweredModel::add_synchronisations() {
  std::map<std::pair<int, parser::Action>, std::vector<const parser::Command*>> commands;
  for (int index = 0; const parser::Module& module : model_.modules) {
    for (const parser::Command& command : module.commands) commands[{index, command.action}].push_back(&command);
    ++index;
  }
  std::map<int, std::vector<const parser::Command*>> lone_by_module;
  std::vector<const parser::Synchronisation*> joint;
  for (const parser::Synchronisation& synchronisation : model_.synchronisations) {
    const auto& first = synchronisation.participants.front();
    const auto& own = commands[{first.module, first.action}];
    if (own.empty()) continue;
    if (synchronisation.participants.size() > 1 || lone_actions_.contains(own.front())) {
      joint.push_back(&synchronisation);
      continue;
    }
    for (const parser::Command* command : own) lone_actions_[command] = synchronisation.action;
    lone_by_module[first.module].insert(lone_by_module[first.module].end(), own.begin(), own.end());
  }
  // Commands that fire alone share one group, and so the tests of their guards, unless a module has its own index.
  std::vector<const parser::Command*> lone;
  for (const auto& [module, own] : lone_by_module) {
    if (has_control_variable(own, layout_, program_)) {
      add_lone_commands(own);
    } else {
      lone.insert(lone.end(), own.begin(), own.end());
    }
  }
  if (!lone.empty()) add_lone_commands(lone);
  std::map<std::pair<int, parser::Action>, kernels::Group> groups;
  for (const parser::Synchronisation* synchronisation : joint) {
    const Id first = size_of(program_.participants);
    const Id count = size_of(synchronisation->participants);
    if (count > kernels::kMaxParticipants) {
      throw Unsupported(fmt::format("error: {} modules synchronise on '{}', and the limit is {}", count,
                                    model_.actions[synchronisation->action], kernels::kMaxParticipants));
    }
    for (const auto& [module, action] : synchronisation->participants) {
      const auto [group, added] = groups.try_emplace({module, action});
      if (added) group->second = add_group(commands[{module, action}]);
      program_.participants.push_back(group->second);
    }
    program_.synchronisations.push_back({{first, first + count}, static_cast<Id>(synchronisation->action)});
    program_.most_participants = std::max(program_.most_participants, count);
  }
}

void LoweredModel::add_lone_commands(const std::vector<const parser::Command*>& commands) {
  const Id place = size_of(program_.participants);
  program_.participants.push_back(add_group(commands));
  program_.synchronisations.push_back({{place, place + 1}, kNone});
}

// Minimisation compares doubles, so constants that differ only beyond them are moved apart. Each moves by its own
// amount, or the probabilities of a command could keep their ratios.
kernels::Ball LoweredModel::distinct_weight(const parser::Value& weight) {
  if (!std::isfinite(weight.nearest)) return {weight.nearest, weight.error};
  // One too small for any double must not pass for 0. The explorer refuses it where it is taken.
  if (weight.nearest == 0 && std::is_gt(parser::compare(weight, parser::integer_value(0)))) {
    return {std::numeric_limits<double>::denorm_min(), 0};
  }
  auto& alike = weights_[weight.nearest];
  auto own = std::ranges::find_if(alike, [&](const auto& known) {
    return known.first->error + weight.error == 0 || std::is_eq(parser::compare(*known.first, weight));
  });
  if (own == alike.end()) {
    double value = alike.empty() ? weight.nearest : alike.back().second;
    for (int steps = alike.empty() ? 0 : 1 + moved_weights_++ % 7; steps > 0; --steps)
      value = std::nextafter(value, kernels::kInfinity);
    own = alike.emplace(alike.end(), &weight, value);
  }
  return {own->second, weight.error + 2 * (own->second - weight.nearest)};
}

kernels::Group LoweredModel::add_group(const std::vector<const parser::Command*>& commands) {
  const IndexedGroup indexed = index_guards(commands, layout_, code_, program_);
  for (const auto& [command, guard] : indexed.commands) add_command(*command, guard);
  return indexed.group;
}

void LoweredModel::add_command(const parser::Command& command, Id guard) {
  const Id first_branch = size_of(program_.branches);
  bool suspect = false;
  kernels::Ball total{0, 0};
  for (const parser::Branch& branch : command.branches) {
    const bool constant = branch.weight->op == Op::Literal;
    const kernels::Ball weight = constant ? distinct_weight(branch.weight->value) : kernels::Ball{};
    if (constant && branch.weight->value.nearest == 0 && branch.weight->value.error == 0) continue;
    const bool sound = constant && weight.value > weight.error && weight.value < kernels::kInfinity;
    if (sound) {
      total = total + weight;
      program_.weight_error = std::max(program_.weight_error, weight.error / (weight.value - weight.error));
    }
    suspect |= !sound;
    const Id first_assignment = size_of(program_.assignments);
    const std::size_t first_patch = program_.patches.size();
    program_.patches.resize(first_patch + program_.words, {~Word{0}, 0});
    for (const parser::Assignment& assignment : branch.assignments)
      add_assignment(assignment, command.guard, &program_.patches[first_patch]);
    program_.branches.push_back({{first_assignment, size_of(program_.assignments)},
                                 sound ? kNone : code_.add(*branch.weight, Type::Real),
                                 size_of(program_.commands),
                                 weight.value});
  }
  suspect |= model_.type != parser::ModelType::Ctmc && !kernels::same(total, {1, 0});
  const auto lone = lone_actions_.find(&command);
  const parser::Action action = lone == lone_actions_.end() ? command.action : lone->second;
  program_.commands.push_back(
      {{first_branch, size_of(program_.branches)}, guard, static_cast<Id>(action) & (kNone >> 1), suspect});
  sources_.push_back(&command);
}

void LoweredModel::add_assignment(const parser::Assignment& assignment, const parser::ExpressionPtr& guard,
                                  kernels::Patch* patches) {
  const int variable = assignment.variable;
  const Expression& value = *assignment.value;
  const kernels::Field field = layout_.field(variable);
  const std::int64_t low = layout_.low(variable);
  kernels::Patch& patch = patches[field.word];
  if (const auto step = as_safe_step(assignment, guard, layout_)) {
    patch.add += static_cast<Word>(*step) << field.shift;
    return;
  }
  patch.keep &= ~(Word{field.mask} << field.shift);
  kernels::Assignment lowered{field, {},  wrapping_difference(0, low), layout_.span(variable),
                              kNone, low, static_cast<Id>(variable),   kNone};
  if (value.op == Op::Literal) {
    lowered.addend = wrapping_difference(value.value.integer, low);
    if (static_cast<Word>(lowered.addend) <= lowered.span) {
      patch.add += static_cast<Word>(lowered.addend) << field.shift;
      return;
    }
  } else if (const auto offset = as_offset(value)) {
    lowered.source = layout_.field(offset->first);
    lowered.addend = wrapping_difference(wrapping_difference(layout_.low(offset->first), low), -offset->second);
  } else if (const auto step = as_stopping_step(assignment, layout_)) {
    lowered.source = field;
    lowered.addend = *step;
    lowered.stop = *step > 0 ? lowered.span : 0;
  } else {
    lowered.code = code_.add(value, value.type);
  }
  program_.assignments.push_back(lowered);
}

std::vector<std::string> LoweredModel::command_names() const {
  std::unordered_map<const parser::Command*, std::string> by_source;
  for (const parser::Module& module : model_.modules) {
    std::size_t offset = 0;
    std::ptrdiff_t line = 1;
    for (const parser::Command& command : module.commands) {  // They come in the order of the text.
      const parser::Location& where = command.location;
      if (where.source && where.offset > offset) {
        line += std::count(where.source->text.begin() + offset, where.source->text.begin() + where.offset, '\n');
        offset = where.offset;
      }
      by_source[&command] = where.source ? module.name + ":" + std::to_string(line) : module.name;
    }
  }
  std::vector<std::string> names(sources_.size());
  std::ranges::transform(sources_, names.begin(), [&](const parser::Command* source) { return by_source.at(source); });
  return names;
}

void LoweredModel::report(const kernels::StateFault& state_fault) const {
  const kernels::Fault& fault = state_fault.fault;
  const auto at_command = [&](const std::string& message) {
    return error_in_state(location_of(fault.site), message, layout_, state_fault.state);
  };
  const char* weight = model_.type == parser::ModelType::Ctmc ? "rate" : "probability";
  switch (fault.kind) {
    case FaultKind::OutOfRange: {
      const parser::Variable& variable = model_.variables[fault.variable];
      throw at_command(fmt::format("this command sets {} to {:.0f}, outside its range [{}..{}]", variable.name,
                                   fault.value, variable.low, variable.high));
    }
    case FaultKind::BadWeight:
      throw at_command(
          fmt::format("a {} must be finite and not negative, but this command has {:.12g}", weight, fault.value));
    case FaultKind::BadSum:
      throw at_command(fmt::format("the probabilities of this command sum to {:.12g}, not 1", fault.value));
    case FaultKind::TinyWeight:
      throw Unsupported(at_command(fmt::format("a {} must lie between 1e-200 and 1e200, but this command gives {:.3g}",
                                               weight, fault.value))
                            .what());
    default:
      throw code_.explain(state_fault);
  }
}

}  // namespace squall::lowering
