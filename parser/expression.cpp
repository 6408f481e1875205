#include "parser/expression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "parser/diagnostics.hpp"
#include "parser/folding.hpp"
#include "parser/number.hpp"

namespace squall::parser {
namespace {

using Operands = std::vector<ExpressionPtr>;

// Copying longer lists into every conjunction that uses them would take quadratic time and memory.
constexpr std::size_t kLongestFlattenedList = 256;

bool is_literal(const ExpressionPtr& expression) { return expression->op == Op::Literal; }

bool converts(Type from, Type to) { return from == to || (from == Type::Int && to == Type::Real); }

[[noreturn]] void reject_type(Type found, Type expected, std::string_view role, const Location& where) {
  const auto name = [](Type type, std::string_view real) -> std::string_view {
    if (type == Type::Real) {
      return real;
    }
    return type == Type::Bool ? "a Boolean" : "an integer";
  };
  const bool needs_rounding = found == Type::Real && expected == Type::Int;
  reject(where, fmt::format("{} must be {}, but this is {}{}", role, name(expected, "a number"), name(found, "a real"),
                            needs_rounding ? "; floor, ceil and round give integers" : ""));
}

/// An operand that came from a constant or a formula is located at its definition, which is not at fault.
const Location& blame(const Expression& operand, const Location& whole) {
  const Location& part = operand.location;
  const bool inside = part.source == whole.source && part.offset >= whole.offset &&
                      part.offset + part.length <= whole.offset + whole.length;
  return inside ? part : whole;
}

void require_operands(const Operands& operands, Type type, std::string_view role, const Location& where) {
  for (const ExpressionPtr& operand : operands) {
    require_type(*operand, type, role, blame(*operand, where));
  }
}

Type common_type(const Expression& left, const Expression& right, std::string_view role, const Location& where) {
  require_type(right, left.type == Type::Bool ? Type::Bool : Type::Real, role, blame(right, where));
  return left.type == right.type ? left.type : Type::Real;
}

Type arithmetic_type(Op op, const Operands& operands, const Location& where) {
  require_operands(operands, Type::Real, "an operand of arithmetic", where);
  if (op == Op::Floor || op == Op::Ceil || op == Op::Round) {
    return Type::Int;
  }
  const bool whole = std::ranges::all_of(operands, [](const auto& operand) { return operand->type == Type::Int; });
  return whole && op != Op::Divide && op != Op::Logarithm ? Type::Int : Type::Real;
}

Type result_type(Op op, const Operands& operands, const Location& where) {
  if (op >= Op::Not && op <= Op::Iff) {
    require_operands(operands, Type::Bool, "an operand of a logical operator", where);
    return Type::Bool;
  }
  if (std::ranges::any_of(operands, [](const auto& operand) { return operand->temporal; })) {
    reject(where, "path formulas combine only with !, &, |, => and <=>");
  }
  switch (op) {
    case Op::Equal:
    case Op::NotEqual:
      common_type(*operands[0], *operands[1], "like the left side, the right side of a comparison", where);
      return Type::Bool;
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
      require_operands(operands, Type::Real, "an operand of <, <=, > or >=", where);
      return Type::Bool;
    case Op::Modulo:
      require_operands(operands, Type::Int, "an argument of mod", where);
      return Type::Int;
    case Op::Conditional:
      require_type(*operands[0], Type::Bool, "the condition before '?'", blame(*operands[0], where));
      return common_type(*operands[1], *operands[2], "like the first, the second alternative", where);
    default:
      return arithmetic_type(op, operands, where);
  }
}

ExpressionPtr make_junction(Op op, Operands operands, const Location& where) {
  const bool decisive = op == Op::Or;
  Operands kept;
  kept.reserve(operands.size());
  for (ExpressionPtr& operand : operands) {
    if (is_literal(operand)) {
      if ((operand->value.integer != 0) == decisive) {
        return make_bool(decisive, where);
      }
    } else if (operand->op == op && operand->operands.size() <= kLongestFlattenedList) {
      kept.insert(kept.end(), operand->operands.begin(), operand->operands.end());
    } else {
      kept.push_back(std::move(operand));
    }
  }
  if (kept.size() <= 1) {
    return kept.empty() ? make_bool(!decisive, where) : kept.front();
  }
  return make_node({.op = op, .type = Type::Bool, .operands = std::move(kept), .location = where});
}

/// Keeps the type of the whole conditional, which decides what `pow` does with it.
ExpressionPtr chosen_alternative(const Operands& operands, Type type, const Location& where) {
  const ExpressionPtr& chosen = operands[operands[0]->value.integer != 0 ? 1 : 2];
  if (chosen->type == type) {
    return chosen;
  }
  return make_operation(Op::Multiply, {chosen, make_literal(Type::Real, integer_value(1), where)}, where);
}

}  // namespace

ExpressionPtr make_literal(Type type, Value value, const Location& where) {
  return std::make_shared<const Expression>(Expression{.type = type, .value = std::move(value), .location = where});
}

ExpressionPtr make_bool(bool value, const Location& where) {
  return make_literal(Type::Bool, integer_value(value ? 1 : 0), where);
}

ExpressionPtr make_int(std::int64_t value, const Location& where) {
  return make_literal(Type::Int, integer_value(value), where);
}

ExpressionPtr make_node(Expression node) {
  node.plain = node.op <= Op::Conditional;
  node.temporal = node.op >= Op::Next;
  node.height = 1;
  node.size = 1;
  for (const ExpressionPtr& operand : node.operands) {
    node.plain = node.plain && operand->plain;
    node.temporal = node.temporal || (operand->temporal && node.op <= Op::Conditional);
    node.height = std::max(node.height, operand->height + 1);
    node.size += operand->size;
  }
  if (node.height > kMaxDepth) {
    reject(node.location, too_deep_message());
  }
  if (node.size > kMaxExpressionSize) {
    reject(node.location,
           fmt::format("with its formulas written out, this exceeds the limit of {} terms", kMaxExpressionSize));
  }
  return std::make_shared<const Expression>(std::move(node));
}

ExpressionPtr make_operation(Op op, std::vector<ExpressionPtr> operands, const Location& where) {
  const Type type = result_type(op, operands, where);
  if (op == Op::And || op == Op::Or) {
    return make_junction(op, std::move(operands), where);
  }
  if (op == Op::Implies && std::ranges::any_of(operands, is_literal)) {
    return make_junction(Op::Or, {make_operation(Op::Not, {operands[0]}, where), operands[1]}, where);
  }
  if (op == Op::Conditional && is_literal(operands[0])) {
    return chosen_alternative(operands, type, where);
  }
  if ((op == Op::Minimum || op == Op::Maximum) && operands.size() == 1) {
    return operands.front();
  }
  if (std::ranges::all_of(operands, is_literal)) {
    // A fault is left for whoever evaluates this, since a guard may keep it from ever being evaluated.
    if (Folded folded = fold(op, type, operands); folded.fault.empty()) {
      return make_literal(type, std::move(folded.value), where);
    }
  }
  return make_node({.op = op, .type = type, .operands = std::move(operands), .location = where});
}

void require_type(const Expression& expression, Type type, std::string_view role, const Location& where) {
  if (!converts(expression.type, type)) {
    reject_type(expression.type, type, role, where);
  }
}

bool depends_on_state(const Expression& expression) {
  return !expression.plain || expression.op == Op::Variable ||
         std::ranges::any_of(expression.operands, [](const auto& operand) { return depends_on_state(*operand); });
}

Value constant_value(const Expression& expression, Type type, std::string_view role, const Location& where) {
  require_type(expression, type, role, where);
  if (expression.op == Op::Literal) {
    return expression.value;
  }
  if (depends_on_state(expression)) {
    reject(where, fmt::format("{} must be constant, but this depends on a variable", role));
  }
  const Expression* culprit = &expression;
  while (!std::ranges::all_of(culprit->operands, is_literal)) {
    culprit = std::ranges::find_if_not(culprit->operands, is_literal)->get();
  }
  reject(culprit->location, fold(culprit->op, culprit->type, culprit->operands).fault);
}

}  // namespace squall::parser
