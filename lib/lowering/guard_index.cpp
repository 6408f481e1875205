// Guards are mostly conjunctions of conditions on one small variable each. Those become tables from the variable's
// value to the commands that it allows, so 64 guards cost one look-up for each variable. In a large group, a control
// variable first picks the few blocks of commands that can be enabled at all.
#include "lib/lowering/guard_index.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>

namespace squall::lowering {
namespace {

using kernels::Index;
using kernels::kCommandsPerBlock;
using kernels::kNone;
using parser::Expression;
using parser::ExpressionPtr;
using parser::Op;

constexpr Id kLargestTabulatedSpan = 255;
constexpr Index kMostHeads = 1 << 26;
constexpr int kJoinedBits = 6;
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

std::vector<Guarded> with_conjuncts(const std::vector<const parser::Command*>& commands) {
  std::vector<Guarded> guarded;
  guarded.reserve(commands.size());
  for (const parser::Command* command : commands) guarded.push_back({command, conjuncts_of(command->guard)});
  return guarded;
}

/// The variable that most guards fix, if indexing by it rules out most commands, and tables would do worse.
std::optional<int> control_variable(const std::vector<Guarded>& commands, const StateLayout& layout,
                                    const kernels::Program& program) {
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
    const bool tables_suffice =
        layout.span(variable) <= kLargestTabulatedSpan && commands.size() <= 4 * kCommandsPerBlock;
    if (tables_suffice || total - largest <= most_ruled_out ||
        program.heads.size() + layout.span(variable) > kMostHeads)
      continue;
    most_ruled_out = total - largest;
    best = variable;
  }
  return best;
}

/// For each field, and each of its values, the bits that it allows.
using Tables = std::map<std::tuple<std::uint16_t, std::uint16_t, Id>, std::vector<Word>>;

std::vector<Word>& table_of(Tables& tables, kernels::Field field) {
  return tables.try_emplace({field.word, field.shift, field.mask}, field.mask + 1, ~Word{0}).first->second;
}

/// Neighbouring small fields are read as one, which saves look-ups.
kernels::Range<Id> add_tests(const Tables& tables, kernels::Program& program) {
  const auto first = static_cast<Id>(program.tests.size());
  for (auto from = tables.begin(); from != tables.end();) {
    const auto [word, shift, mask] = from->first;
    kernels::Field joined{mask, word, shift};
    auto to = std::next(from);
    for (; to != tables.end(); ++to) {
      const auto [next_word, next_shift, next_mask] = to->first;
      const int bits = next_shift - shift + std::popcount(next_mask);
      if (next_word != word || bits > kJoinedBits) break;
      joined.mask |= (1U << bits) - 1;
    }
    program.tests.push_back({joined, static_cast<Id>(program.allowed.size())});
    for (Id value = 0; value <= joined.mask; ++value) {
      Word allowed = ~Word{0};
      for (auto part = from; part != to; ++part)
        allowed &= part->second[(value >> (std::get<1>(part->first) - shift)) & std::get<2>(part->first)];
      program.allowed.push_back(allowed);
    }
    from = to;
  }
  return {first, static_cast<Id>(program.tests.size())};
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
    Tables allowed;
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
    block.tests = add_tests(allowed, program_);
    program_.blocks.push_back(block);
  }

  /// Clears `bit` for the values that fail the condition. False if the condition does not suit a table.
  bool tabulate(const Expression& condition, Word bit, Tables& allowed) {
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
    auto& table = table_of(allowed, layout_.field(*variable));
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
  std::vector<Guarded> guarded = with_conjuncts(commands);
  const std::optional<int> control = control_variable(guarded, layout, program);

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

bool has_control_variable(const std::vector<const parser::Command*>& commands, const StateLayout& layout,
                          const kernels::Program& program) {
  return control_variable(with_conjuncts(commands), layout, program).has_value();
}

bool rules_out(const ExpressionPtr& guard, int variable, std::int64_t value, const StateLayout& layout) {
  std::vector<Word> state(layout.words());
  layout.set(state.data(), variable, value);
  return std::ranges::any_of(conjuncts_of(guard), [&](const ExpressionPtr& conjunct) {
    if (sole_variable(*conjunct) != variable) return false;
    Code code(layout);
    const auto holds = code.run(code.add(*conjunct, parser::Type::Bool), state.data());
    return holds && holds->integer == 0;
  });
}

// A value that disables all of one participant's commands disables the synchronisation.
Id add_filters(kernels::Program& program) {
  const auto count = static_cast<Id>(program.synchronisations.size());
  const Id head = count == 0 ? kNone : static_cast<Id>(program.blocks.size());
  for (Id first = 0; first < count; first += kCommandsPerBlock) {
    kernels::CommandBlock filter{.commands = 0, .unfinished = 0, .tests = {}, .first_command = first, .next = kNone};
    Tables allowed;
    for (Id index = first; index < std::min(count, first + kCommandsPerBlock); ++index) {
      const Word bit = Word{1} << (index - first);
      filter.commands |= bit;
      if (program.synchronisations[index].action == kNone) continue;
      for (const Id participant : program.synchronisations[index].groups) {
        const kernels::Group& group = program.participants[participant];
        const Id only = program.heads[group.first_head];
        if (group.control.mask != 0 || only == kNone || program.blocks[only].next != kNone) continue;
        for (const Id number : program.blocks[only].tests) {
          const kernels::GuardTest& test = program.tests[number];
          for (Id value = 0; value <= test.field.mask; ++value) {
            if ((program.allowed[test.first_allowed + value] & program.blocks[only].commands) == 0)
              table_of(allowed, test.field)[value] &= ~bit;
          }
        }
      }
    }
    filter.tests = add_tests(allowed, program);
    if (first + kCommandsPerBlock < count) filter.next = static_cast<Id>(program.blocks.size() + 1);
    program.blocks.push_back(filter);
  }
  return head;
}

}  // namespace squall::lowering
