// The half of ExpressionReader that reads what only properties have.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>

#include "parser/diagnostics.hpp"
#include "parser/prism/expression_reader.hpp"

namespace squall::parser::prism {
namespace {

struct FilterName {
  std::string_view name;
  FilterKind kind;
};

constexpr auto kFilters = std::to_array<FilterName>({
    {"min", FilterKind::Min},
    {"max", FilterKind::Max},
    {"argmin", FilterKind::Argmin},
    {"argmax", FilterKind::Argmax},
    {"count", FilterKind::Count},
    {"sum", FilterKind::Sum},
    {"+", FilterKind::Sum},
    {"avg", FilterKind::Average},
    {"first", FilterKind::First},
    {"range", FilterKind::Range},
    {"forall", FilterKind::ForAll},
    {"&", FilterKind::ForAll},
    {"exists", FilterKind::Exists},
    {"|", FilterKind::Exists},
    {"state", FilterKind::State},
    {"print", FilterKind::Print},
    {"printall", FilterKind::PrintAll},
});

// Reading one of these operators takes several times the stack that a parenthesis does.
constexpr int kExtraLevels = 3;

constexpr std::string_view kRewardBounds = "reward-bounded path formulas";

Optimum optimum_of(std::string_view word) {
  if (word.ends_with("min")) {
    return Optimum::Minimum;
  }
  return word.ends_with("max") ? Optimum::Maximum : Optimum::None;
}

/// Tells `T<=5 [ F done ]` from a comparison of a constant named T.
bool has_query_or_threshold(Cursor at) {
  constexpr int kLongestThreshold = 100;
  at += at->is_any({"min", "max"}) ? 1 : 0;
  if (!relation_of(*at)) {
    return at->is("=") && at[1].is("?");
  }
  for (int length = 0; length < kLongestThreshold; ++length) {
    ++at;
    const bool ends_operand = !at[-1].is(Token::Kind::Symbol) || at[-1].is(")");
    const bool operand = at->is(Token::Kind::Name) || at->is(Token::Kind::Integer) || at->is(Token::Kind::Decimal) ||
                         at->is_any({"min", "max", "("});
    if (operand ? ends_operand && !at->is("(") : !at->is_any({"+", "-", "*", "/", "^", ",", ")"})) {
      break;
    }
  }
  return at->is("[");
}

/// PRISM reserves P, R and S. The other spellings are Storm's, and are common names in PRISM models.
std::optional<Op> quantity_at(Cursor at) {
  if (at->is_any({"P", "Pmin", "Pmax"})) {
    return Op::Probability;
  }
  if (at->is_any({"R", "Rmin", "Rmax"})) {
    return Op::Reward;
  }
  if (at->is("S") || (at->is_any({"Smin", "Smax", "LRA", "LRAmin", "LRAmax"}) && has_query_or_threshold(at + 1))) {
    return Op::Steady;
  }
  if (at->is_any({"T", "Tmin", "Tmax"}) && has_query_or_threshold(at + 1)) {
    return Op::Time;
  }
  return std::nullopt;
}

/// Empty unless an operator that we lack starts here.
std::string_view missing_feature(Cursor at) {
  if (at->is("multi") && at[1].is("(")) {
    return "multi-objective properties (multi)";
  }
  if (at->is("quantile") && at[1].is("(")) {
    return "quantiles";
  }
  if (at->is_any({"<", "["}) && at[1].is(at->text)) {
    return "coalitions (<<...>> and [[...]])";
  }
  if (at->is("HOA") && at[1].is(":")) {
    return "path formulas given as HOA automata";
  }
  return {};
}

std::vector<Syntax> only(Syntax operand) {
  std::vector<Syntax> operands;
  operands.push_back(std::move(operand));
  return operands;
}

}  // namespace

bool starts_property_operator(Cursor at) {
  return quantity_at(at) || (at->is_any({"A", "E"}) && at[1].is("[")) || (at->is("filter") && at[1].is("(")) ||
         !missing_feature(at).empty();
}

Syntax ExpressionReader::read_property_operator() {
  const Nesting nesting(depth_, kExtraLevels);
  if (const std::string_view feature = missing_feature(at_); !feature.empty()) {
    throw SyntaxError::unsupported(at_, feature);
  }
  if (const auto op = quantity_at(at_)) {
    return read_quantity(*op);
  }
  if (at_->is("filter")) {
    return read_filter();
  }
  Cursor first = at_++;
  expect(at_, "[");
  std::vector<Syntax> operands = only(read(Dialect::Path));
  expect(at_, "]");
  return finish_operator(first->is("A") ? Op::ForAll : Op::Exists, first, std::move(operands), {});
}

Syntax ExpressionReader::read_quantity(Op op) {
  Cursor first = at_++;
  Annotations annotations{.optimum = optimum_of(first->text)};
  if (at_->is("(")) {
    throw SyntaxError::unsupported(at_, "modifiers of P, R and S");
  }
  if (op == Op::Reward && at_->is("{")) {
    annotations.rewards = read_reward_structure();
  }
  if (annotations.optimum == Optimum::None && at_->is_any({"min", "max"})) {
    annotations.optimum = optimum_of((at_++)->text);
  }
  if (const auto relation = relation_of(*at_)) {
    ++at_;
    annotations.relation = *relation;
    annotations.threshold = read(Dialect::Plain);
  } else if (!accept(at_, "=") || !accept(at_, "?")) {
    throw SyntaxError::expected(at_, "'=?' or a threshold such as '>=0.5'");
  }
  expect(at_, "[");
  const Dialect inside = op == Op::Steady ? Dialect::Property : Dialect::Path;
  std::vector<Syntax> operands = only(op == Op::Reward || op == Op::Time ? read_reward_path() : read(inside));
  Syntax result = finish_operator(op, first, std::move(operands), std::move(annotations));
  if (at_->is("{")) {
    result = read_braced_filter(std::move(result));
  }
  expect(at_, "]");
  result.text = text_between(first, at_);
  return result;
}

Syntax ExpressionReader::read_reward_structure() {
  expect(at_, "{");
  Syntax structure = at_->is(Token::Kind::Quoted) ? read_atom(Dialect::Property) : read(Dialect::Plain);
  if (at_->is("/") || (at_->is("}") && at_[1].is("/"))) {
    throw SyntaxError::unsupported(at_, "ratios of rewards");
  }
  expect(at_, "}");
  return structure;
}

Syntax ExpressionReader::read_reward_path() {
  Cursor first = at_;
  const bool alone = at_[1].is_any({"]", "{"});
  if (at_->is("C") && (at_[1].is("^") || (at_[1].is("{") && at_[3].is("}") && relation_of(at_[4])))) {
    throw SyntaxError::unsupported(at_, kRewardBounds);
  }
  if (alone && at_->is_any({"C", "S", "LRA"})) {
    ++at_;
    return finish_operator(first->is("C") ? Op::Total : Op::LongRun, first, {}, {});
  }
  if ((at_->is("C") && at_[1].is("<=")) || (at_->is("I") && at_[1].is("="))) {
    at_ += 2;
    Annotations annotations{.upper = {read(Dialect::Plain)}};
    return finish_operator(first->is("C") ? Op::Cumulative : Op::Instantaneous, first, {}, std::move(annotations));
  }
  return read(Dialect::Path);
}

Syntax ExpressionReader::read_filter() {
  Cursor first = at_;
  at_ += 2;
  const auto* const filter = std::ranges::find(kFilters, at_->text, &FilterName::name);
  if (at_->is("store")) {
    throw SyntaxError::unsupported(at_, "'store' filters");
  }
  if (filter == kFilters.end()) {
    std::vector<std::string_view> known;
    std::ranges::transform(kFilters, std::back_inserter(known), &FilterName::name);
    throw SyntaxError(at_, fmt::format("unknown filter '{}'{}", at_->text, suggestion(at_->text, known)));
  }
  ++at_;
  expect(at_, ",");
  std::vector<Syntax> operands = only(read(Dialect::Property));
  if (accept(at_, ",")) {
    operands.push_back(read(Dialect::Property));
  }
  expect(at_, ")");
  return finish_operator(Op::Filter, first, std::move(operands), {.filter = filter->kind});
}

/// `P=? [ F done {states}{min} ]` is the older way to write `filter(min, P=? [ F done ], states)`.
Syntax ExpressionReader::read_braced_filter(Syntax quantity) {
  Cursor first = at_++;
  const bool has_threshold = quantity.annotations->threshold.present();
  std::vector<Syntax> operands = only(std::move(quantity));
  operands.push_back(read(Dialect::Property));
  expect(at_, "}");
  FilterKind kind = FilterKind::State;
  while (accept(at_, "{")) {
    if (!at_->is_any({"min", "max"})) {
      throw SyntaxError::expected(at_, "'min' or 'max'");
    }
    const FilterKind asked = (at_++)->is("min") ? FilterKind::Min : FilterKind::Max;
    kind = kind == FilterKind::State || kind == asked ? asked : FilterKind::Range;
    expect(at_, "}");
  }
  return finish_operator(Op::Filter, first, std::move(operands), {.filter = has_threshold ? FilterKind::ForAll : kind});
}

/// The cursor is at the operator's letter. `operands` holds the left operand, if there is one.
Syntax ExpressionReader::read_path_operator(Op op, Cursor first, std::vector<Syntax> operands) {
  const Nesting nesting(depth_, kExtraLevels);
  ++at_;
  Annotations annotations;
  read_time_bounds(annotations);
  operands.push_back(read_above(kLoosest, Dialect::Path));
  return finish_operator(op, first, std::move(operands), std::move(annotations));
}

void ExpressionReader::read_time_bounds(Annotations& annotations) {
  if (at_->is_any({"^", "{"})) {
    throw SyntaxError::unsupported(at_, kRewardBounds);
  }
  if (const auto relation = relation_of(*at_)) {
    ++at_;
    BoundSyntax& bound = *relation == Op::Less || *relation == Op::LessEqual ? annotations.upper : annotations.lower;
    bound = {read(Dialect::Bound), *relation == Op::Less || *relation == Op::Greater};
  } else if (accept(at_, "=")) {
    annotations.lower.value = read(Dialect::Bound);
    annotations.upper = annotations.lower;
  } else if (accept(at_, "[")) {
    annotations.lower.value = read(Dialect::Plain);
    expect(at_, ",");
    annotations.upper.value = read(Dialect::Plain);
    expect(at_, "]");
  }
}

Syntax ExpressionReader::finish_operator(Op op, Cursor first, std::vector<Syntax> operands, Annotations annotations) {
  return {.kind = Syntax::Kind::Operator,
          .op = op,
          .text = text_between(first, at_),
          .operands = std::move(operands),
          .annotations = std::make_shared<const Annotations>(std::move(annotations))};
}

}  // namespace squall::parser::prism
