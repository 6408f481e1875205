#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/source.hpp"

namespace squall::parser {

enum class Type { Bool, Int, Real };

/// A constant. Reals are folded exactly where they are rational, and in high precision elsewhere.
struct Value {
  struct Precise;
  std::int64_t integer = 0;  ///< Of a Bool (0 or 1) or an Int.
  double nearest = 0;        ///< Of any type: the closest double. May be infinite or NaN.
  double error = 0;          ///< At least |true value - nearest|; 0 exactly where they are equal.
  std::shared_ptr<const Precise> precise{};
};

enum class Op {
  // Functions of one state.
  Literal,
  Variable,
  Not,
  And,  ///< Two or more operands, short-circuiting from the left. So is Or.
  Or,
  Implies,
  Iff,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Negate,
  Add,
  Subtract,
  Multiply,
  Divide,
  Power,
  Modulo,
  Logarithm,  ///< log(x, base)
  Minimum,    ///< Two or more operands. So is Maximum.
  Maximum,
  Floor,
  Ceil,
  Round,
  Conditional,
  // Only in properties: state formulas that need the state space.
  InitialLabel,
  DeadlockLabel,
  Probability,  ///< P: one operand, the path formula.
  Reward,       ///< R: one operand, a path formula or one of the four reward paths below.
  Time,         ///< T: like R, with one unit of reward for each step or unit of time.
  Steady,       ///< S: one operand, a state formula.
  Exists,
  ForAll,
  Filter,  ///< Operands: the property, then the states (a literal true where the user gave none).
  // Only in properties: path formulas, of type Bool. The Boolean operators above may combine them.
  Next,
  Eventually,
  Globally,
  Until,
  WeakUntil,
  Release,
  // Only under R and T; no operands.
  Cumulative,     ///< C<=k, with k in `upper`.
  Instantaneous,  ///< I=k, with k in `upper`.
  Total,          ///< C
  LongRun,        ///< S
};

enum class Optimum { None, Minimum, Maximum };
enum class FilterKind {
  Min,
  Max,
  Argmin,
  Argmax,
  Count,
  Sum,
  Average,
  First,
  Range,
  ForAll,
  Exists,
  State,
  Print,
  PrintAll
};

struct Threshold {
  Op relation;  ///< Less, LessEqual, Greater or GreaterEqual.
  Value value;
};

/// One end of a range of steps or time. It is finite and not negative, and whole unless the model is a CTMC.
struct TimeBound {
  Value value;
  bool strict = false;
};

/// The parts of a property's operator that are not operands.
struct Details {
  Optimum optimum = Optimum::None;  ///< As written.
  std::optional<Threshold> threshold{};
  int rewards = 0;  ///< Index into Model::rewards.
  std::optional<TimeBound> lower{};
  std::optional<TimeBound> upper{};
  FilterKind filter = FilterKind::State;
};

struct Expression;
using ExpressionPtr = std::shared_ptr<const Expression>;

/// A typed expression with constants, formulas, labels and named properties expanded, and constant parts folded.
/// A formula that is used twice is one shared node. An Int operand may stand where a Real is expected.
struct Expression {
  Op op = Op::Literal;
  Type type = Type::Bool;
  std::vector<ExpressionPtr> operands{};
  Value value = Value();                     ///< Of a Literal.
  int variable = 0;                          ///< Of a Variable: index into Model::variables.
  std::shared_ptr<const Details> details{};  ///< Set for Probability and every later Op.
  bool plain = true;                         ///< Only functions of one state occur in it.
  bool temporal = false;  ///< It is a path formula: a path operator occurs in it outside any P, R, T, A or E.
  Location location{};
  int height = 1;        ///< At most kMaxDepth, so a recursive walk is safe.
  std::size_t size = 1;  ///< Nodes, counting a shared one at each use. At most kMaxExpressionSize.
};

ExpressionPtr make_literal(Type type, Value value, const Location& where = {});
ExpressionPtr make_bool(bool value, const Location& where = {});
ExpressionPtr make_int(std::int64_t value, const Location& where = {});
/// Applies a function of one state: checks the operands' types, and folds what is constant.
ExpressionPtr make_operation(Op op, std::vector<ExpressionPtr> operands, const Location& where = {});
/// Derives `plain`, `temporal`, `height` and `size` from the operands. Neither checks types nor folds.
ExpressionPtr make_node(Expression node);

/// Throws InvalidInput unless `expression` may stand where `type` is expected. `role` is, say, "a guard".
void require_type(const Expression& expression, Type type, std::string_view role, const Location& where);
/// The value as a `type`. Throws InvalidInput, with the reason, if `expression` did not fold to one.
Value constant_value(const Expression& expression, Type type, std::string_view role, const Location& where);
/// Whether it has a variable, or an operator of properties, in it.
bool depends_on_state(const Expression& expression);

}  // namespace squall::parser
