#include "parser/prism/expression_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "parser/diagnostics.hpp"

namespace squall::parser::prism {
namespace {

// Precedences: a higher one binds tighter.
constexpr int kConditional = 1;
constexpr int kImplication = 2;
constexpr int kEquivalence = 3;
constexpr int kDisjunction = 4;
constexpr int kConjunction = 5;
constexpr int kNegation = 6;
constexpr int kEquality = 7;
constexpr int kRelation = 8;
constexpr int kSum = 9;
constexpr int kProduct = 10;
constexpr int kPower = 11;

struct Infix {
  std::string_view spelling;
  Op op;
  int precedence;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {"=", Op::Equal, kEquality},
    {"&", Op::And, kConjunction},
    {"+", Op::Add, kSum},
    {"-", Op::Subtract, kSum},
    {"*", Op::Multiply, kProduct},
    {"/", Op::Divide, kProduct},
    {"|", Op::Or, kDisjunction},
    {"<", Op::Less, kRelation},
    {">", Op::Greater, kRelation},
    {"<=", Op::LessEqual, kRelation},
    {">=", Op::GreaterEqual, kRelation},
    {"!=", Op::NotEqual, kEquality},
    {"?", Op::Conditional, kConditional},
    {"^", Op::Power, kPower},
    {"=>", Op::Implies, kImplication},
    {"<=>", Op::Iff, kEquivalence},
});
constexpr Infix kNoInfix{"", Op::Literal, kLoosest};

constexpr auto kFunctions = std::to_array<Function>({
    {"min", Op::Minimum, 0},
    {"max", Op::Maximum, 0},
    {"floor", Op::Floor, 1},
    {"ceil", Op::Ceil, 1},
    {"round", Op::Round, 1},
    {"pow", Op::Power, 2},
    {"mod", Op::Modulo, 2},
    {"log", Op::Logarithm, 2},
});

const Infix& infix_of(const Token& token) {
  if (token.is(Token::Kind::Symbol)) {
    for (const Infix& infix : kInfixes) {
      if (infix.spelling.front() == token.text.front() && token.is(infix.spelling)) {
        return infix;
      }
    }
  }
  return kNoInfix;
}

/// The operator named by the token's letter, where `letters` names consecutive operators from `first` on.
std::optional<Op> path_operator(const Token& token, std::string_view letters, Op first) {
  const std::size_t index = token.text.size() == 1 ? letters.find(token.text) : std::string_view::npos;
  if (index == std::string_view::npos) {
    return std::nullopt;
  }
  return static_cast<Op>(static_cast<std::size_t>(first) + index);
}

std::optional<Op> unary_path_operator(const Token& token) { return path_operator(token, "XFG", Op::Next); }
std::optional<Op> binary_path_operator(const Token& token) { return path_operator(token, "UWR", Op::Until); }

[[noreturn]] void reject_function(Cursor name) {
  std::vector<std::string_view> known;
  std::ranges::transform(kFunctions, std::back_inserter(known), &Function::name);
  throw SyntaxError(name, fmt::format("unknown function '{}'{}", name->text, suggestion(name->text, known)));
}

[[noreturn]] void reject_arguments(Cursor name, const Function& function) {
  throw SyntaxError(name,
                    fmt::format("{} takes {}", function.name, function.arguments == 1 ? "1 argument" : "2 arguments"));
}

[[noreturn]] void reject_depth(Cursor at) { throw SyntaxError(at, too_deep_message()); }

}  // namespace

const Function* find_function(std::string_view name) {
  const auto* const found = std::ranges::find(kFunctions, name, &Function::name);
  return found == kFunctions.end() ? nullptr : found;
}

const Function& function_of(Op op) { return *std::ranges::find(kFunctions, op, &Function::op); }

std::optional<Op> relation_of(const Token& token) {
  const Infix& infix = infix_of(token);
  return infix.precedence == kRelation ? std::optional(infix.op) : std::nullopt;
}

bool is_infix_operator(const Token& token) { return infix_of(token).precedence != kLoosest; }

Syntax read_lone_expression(const SourcePtr& source) {
  const std::vector<Token> tokens = tokenise(source);
  Cursor at = tokens.data();
  try {
    Syntax expression = ExpressionReader(at).read(Dialect::Plain);
    if (!at->is(Token::Kind::End)) {
      throw SyntaxError::expected(at, "the end of the value");
    }
    return expression;
  } catch (const SyntaxError& error) {
    std::rethrow_exception(error.in(source));
  }
}

Syntax ExpressionReader::read(Dialect dialect) {
  Cursor first = at_;
  Syntax result = read_above(kLoosest, dialect);
  if (const auto op = binary_path_operator(*at_); op && dialect == Dialect::Path) {
    std::vector<Syntax> operands;
    operands.push_back(std::move(result));
    result = read_path_operator(*op, first, std::move(operands));
  }
  return result;
}

Syntax ExpressionReader::read_above(int precedence, Dialect dialect) {
  const Nesting nesting(depth_);
  if (nesting.too_deep()) {
    reject_depth(at_);
  }
  Cursor first = at_;
  Syntax left = read_operand(dialect);
  while (infix_of(*at_).precedence > precedence) {
    extend(left, first, dialect);
  }
  return left;
}

/// Makes `left` the first operand of the infix operator at the cursor.
void ExpressionReader::extend(Syntax& left, Cursor first, Dialect dialect) {
  const Infix& infix = infix_of(*at_);
  std::vector<Syntax> operands;
  operands.reserve(2);
  operands.push_back(std::move(left));
  const bool groups_right = infix.op == Op::Conditional || infix.op == Op::Implies || infix.op == Op::Power;
  if (groups_right) {
    ++at_;
    if (infix.op == Op::Conditional) {
      operands.push_back(read_above(kLoosest, dialect));
      expect(at_, ":");
    }
    operands.push_back(read_above(infix.precedence - 1, dialect));
  } else {
    for (const Infix* next = &infix; next->precedence == infix.precedence; next = &infix_of(*at_)) {
      ++at_;
      operands.push_back(read_above(infix.precedence, dialect));
      operands.back().joint = next->op;
    }
  }
  left = {.kind = groups_right ? Syntax::Kind::Operation : Syntax::Kind::Chain,
          .op = infix.op,
          .text = text_between(first, at_),
          .operands = std::move(operands)};
}

Syntax ExpressionReader::read_operand(Dialect dialect) {
  if (accept(at_, "(")) {
    Syntax inner = read(std::max(dialect, Dialect::Plain));
    expect(at_, ")");
    return inner;
  }
  if (at_->is("-")) {
    return read_prefixed(Op::Negate, kPower, dialect);
  }
  if (at_->is("!")) {
    return read_prefixed(Op::Not, kNegation, dialect);
  }
  if (const auto op = unary_path_operator(*at_); op && dialect == Dialect::Path) {
    return read_path_operator(*op, at_, {});
  }
  if (dialect >= Dialect::Property && starts_property_operator(at_)) {
    return read_property_operator();
  }
  if (at_[1].is("(")) {
    const bool surely_a_call = at_->is(Token::Kind::Name) && dialect != Dialect::Bound && !at_[1].starts_line;
    if (surely_a_call || at_->is("func") || find_function(at_->text) != nullptr) {
      return read_call(std::max(dialect, Dialect::Plain));
    }
  }
  return read_atom(dialect);
}

Syntax ExpressionReader::read_prefixed(Op op, int precedence, Dialect dialect) {
  Cursor first = at_++;
  Syntax result{.kind = Syntax::Kind::Operation, .op = op};
  result.operands.push_back(read_above(precedence, dialect));
  result.text = text_between(first, at_);
  return result;
}

Syntax ExpressionReader::read_call(Dialect dialect) {
  Cursor first = at_;
  const bool old_style = first->is("func");
  Cursor name = old_style ? first + 2 : first;
  const Function* const function = find_function(name->text);
  if (function == nullptr) {
    reject_function(name);
  }
  at_ = name + 1;
  expect(at_, old_style ? "," : "(");
  Syntax call{.kind = Syntax::Kind::Call, .op = function->op};
  do {
    call.operands.push_back(read(dialect));
  } while (accept(at_, ","));
  expect(at_, ")");
  if (function->arguments != 0 && function->arguments != call.operands.size()) {
    reject_arguments(name, *function);
  }
  call.text = text_between(first, at_);
  return call;
}

Syntax ExpressionReader::read_atom(Dialect dialect) {
  const auto take = [this](Syntax::Kind kind) { return Syntax{.kind = kind, .text = (at_++)->text}; };
  switch (at_->kind) {
    case Token::Kind::Name:
      return take(Syntax::Kind::Name);
    case Token::Kind::Integer:
      return take(Syntax::Kind::Integer);
    case Token::Kind::Decimal:
      return take(Syntax::Kind::Decimal);
    case Token::Kind::Quoted:
      if (dialect < Dialect::Property) {
        throw SyntaxError(at_, "a label cannot be used here; a formula can");
      }
      return take(Syntax::Kind::Label);
    default:
      break;
  }
  if (at_->is_any({"true", "false"})) {
    return take(Syntax::Kind::Boolean);
  }
  if (dialect == Dialect::Path && at_->is("|") && at_[-1].is("|") && unary_path_operator(at_[1])) {
    throw SyntaxError::unsupported(at_ - 1, "conditional probabilities and rewards (||)");
  }
  throw SyntaxError::expected(at_, "an expression");
}

}  // namespace squall::parser::prism
