// Guards are mostly conjunctions of conditions on one small variable each. Those become tables from the variable's
// value to the commands that it allows, so 64 guards cost one look-up for each variable. In a large group, a control
// variable first picks the few blocks of commands that can be enabled at all.
#include "lib/lowering/guard_index.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace squall::lowering {
namespace {

using kernels::kCommandsPerBlock;
using kernels::kNone;
using parser::Expression;
using parser::ExpressionPtr;
using parser::Op;

constexpr Id kLargestTabulatedSpan = 255;
constexpr Id kLargestControlSpan = 1 << 24;
constexpr int kNoVariable = -1;
constexpr int kSeveralVariables = -2;

int variables_in(const Expression& expression) {
  int found = expression.op == Op::Variable ? expression.variable : kNoVariable;
  for (const ExpressionPtr& operand : expression.operands) {
    const int other = variables_in(*operand);
    if (other == kSeveralVariables || (other != kNoVariable && found != kNoVariable && other != found)) {
      return kSeveralVariables;
    }
    found = std::max(found, other);
  }
  return found;
}

std::vector<ExpressionPtr> conjuncts_of(const ExpressionPtr& condition) {
  return condition->op == Op::And ? condition->operands : std::vector{condition};
}

std::optional<int> sole_variable(const Expression& expression) {
  const int variable = variables_in(expression);
  return variable < 0 ? std::nullopt : std::optional(variable);
}

/// The variable and the constant of `variable = constant`.
std::optional<std::pair<int, std::int64_t>> as_equation(const Expression& condition) {
  if (condition.op != Op::Equal) return std::nullopt;
  const Expression* variable = condition.operands[0].get();
  const Expression* constant = condition.operands[1].get();
  if (variable->op == Op::Literal) std::swap(variable, constant);
  if (variable->op != Op::Variable || constant->op != Op::Literal || constant->type == parser::Type::Real) {
    return std::nullopt;
  }
  return std::pair(variable->variable, constant->value.integer);
}

struct Guarded {
  const parser::Command* command;
  std::vector<ExpressionPtr> conjuncts;
};

/// The variable that most guards fix, if indexing by it rules out most commands.
std::optional<int> control_variable(const std::vector<Guarded>& commands, const StateLayout& layout) {
  if (commands.size() <= std::size_t{4} * kCommandsPerBlock) return std::nullopt;
  std::map<int, std::map<std::int64_t, std::size_t>> fixed;
  for (const Guarded& guarded : commands) {
    for (const ExpressionPtr& conjunct : guarded.conjuncts) {
      if (const auto equation = as_equation(*conjunct)) ++fixed[equation->first][equation->second];
    }
  }
  std::optional<int> best;
  std::size_t most_ruled_out = commands.size() / 2;
  for (const auto& [variable, by_value] : fixed) {
    std::size_t total = 0;
    std::size_t largest = 0;
    for (const auto& [value, count] : by_value) {
      total += count;
      largest = std::max(largest, count);
    }
    if (total - largest <= most_ruled_out || layout.span(variable) > kLargestControlSpan) continue;
    most_ruled_out = total - largest;
    best = variable;
  }
  return best;
}

class Indexer {
 public:
  Indexer(const StateLayout& layout, Code& code, kernels::Program& program)
      : layout_(layout), code_(code), program_(program), scratch_(layout), state_(layout.words()) {}

  /// Makes a chain of blocks that ends in the block `rest`, and returns its first block.
  Id add_chain(std::span<const Guarded> commands, Id rest) {
    const Id head = commands.empty() ? rest : static_cast<Id>(program_.blocks.size());
    while (!commands.empty()) {
      const std::size_t count = std::min<std::size_t>(commands.size(), kCommandsPerBlock);
      add_block(commands.first(count));
      commands = commands.subspan(count);
      program_.blocks.back().next = commands.empty() ? rest : static_cast<Id>(program_.blocks.size());
    }
    return head;
  }

  IndexedGroup result{};

 private:
  void add_block(std::span<const Guarded> commands) {
    kernels::CommandBlock block{};
    block.first_command = static_cast<Id>(program_.commands.size() + result.commands.size());
    std::map<int, std::vector<Word>> allowed;
    for (Word bit = 1; const Guarded& guarded : commands) {
      std::vector<ExpressionPtr> rest;
      for (const ExpressionPtr& conjunct : guarded.conjuncts) {
        if (!tabulate(*conjunct, bit, allowed)) rest.push_back(conjunct);
      }
      result.commands.emplace_back(guarded.command, rest.empty() ? kNone : code_.add_all(rest));
      block.commands |= bit;
      block.unfinished |= rest.empty() ? 0 : bit;
      bit <<= 1;
    }
    block.tests.first = static_cast<Id>(program_.tests.size());
    for (const auto& [variable, table] : allowed) {
      program_.tests.push_back({layout_.field(variable), static_cast<Id>(program_.allowed.size())});
      program_.allowed.insert(program_.allowed.end(), table.begin(), table.end());
    }
    block.tests.last = static_cast<Id>(program_.tests.size());
    program_.blocks.push_back(block);
  }

  /// Clears `bit` for the values that fail the condition. False if the condition does not suit a table.
  bool tabulate(const Expression& condition, Word bit, std::map<int, std::vector<Word>>& allowed) {
    if (condition.op == Op::Literal) return condition.value.integer != 0;
    const std::optional<int> variable = sole_variable(condition);
    if (!variable || layout_.span(*variable) > kLargestTabulatedSpan) return false;
    const Id entry = scratch_.add(condition, parser::Type::Bool);
    std::vector<Id> failing;
    for (Id offset = 0; offset <= layout_.span(*variable); ++offset) {
      layout_.set(state_.data(), *variable, layout_.low(*variable) + offset);
      const auto holds = scratch_.run(entry, state_.data());
      if (!holds) return false;  // The fault only counts in a reachable state.
      if (holds->integer == 0) failing.push_back(offset);
    }
    auto& table = allowed.try_emplace(*variable, layout_.span(*variable) + 1, ~Word{0}).first->second;
    for (const Id offset : failing) table[offset] &= ~bit;
    return true;
  }

  const StateLayout& layout_;
  Code& code_;
  kernels::Program& program_;
  Code scratch_;
  std::vector<Word> state_;
};

}  // namespace

IndexedGroup index_guards(const std::vector<const parser::Command*>& commands, const StateLayout& layout, Code& code,
                          kernels::Program& program) {
  std::vector<Guarded> guarded;
  guarded.reserve(commands.size());
  for (const parser::Command* command : commands) guarded.push_back({command, conjuncts_of(command->guard)});
  const std::optional<int> control = control_variable(guarded, layout);

  std::map<std::int64_t, std::vector<Guarded>> by_value;
  std::vector<Guarded> anywhere;
  for (Guarded& command : guarded) {
    std::optional<std::int64_t> value;
    for (auto conjunct = command.conjuncts.begin(); control && conjunct != command.conjuncts.end(); ++conjunct) {
      const auto equation = as_equation(**conjunct);
      if (!equation || equation->first != *control) continue;
      value = equation->second;
      command.conjuncts.erase(conjunct);
      break;
    }
    (value ? by_value[*value] : anywhere).push_back(std::move(command));
  }

  Indexer indexer(layout, code, program);
  const auto first_head = static_cast<Id>(program.heads.size());
  const Id rest = indexer.add_chain(anywhere, kNone);
  program.heads.resize(first_head + (control ? layout.span(*control) + 1 : 1), rest);
  for (const auto& [value, own] : by_value) {
    const Word offset = static_cast<Word>(value) - static_cast<Word>(layout.low(*control));
    if (offset <= layout.span(*control)) program.heads[first_head + offset] = indexer.add_chain(own, rest);
  }
  indexer.result.group = {control ? layout.field(*control) : kernels::Field{}, first_head};
  return std::move(indexer.result);
}

}  // namespace squall::lowering
