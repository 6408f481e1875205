// The checks on P, R, S, T, A, E, filters and path operators.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "parser/diagnostics.hpp"
#include "parser/number.hpp"
#include "parser/prism/filter_type.hpp"
#include "parser/prism/resolver.hpp"

namespace squall::parser::prism {
namespace {

/// Whether a finite prefix settles the formula on every path where it holds, and on every path where it fails.
struct Finiteness {
  bool when_true = true;
  bool when_false = true;
};

Finiteness finiteness(const Expression& path) {
  Finiteness result;
  if (!path.temporal) {
    return result;
  }
  for (const ExpressionPtr& operand : path.operands) {
    Finiteness part = finiteness(*operand);
    if (path.op == Op::Not || (path.op == Op::Implies && &operand == path.operands.data())) {
      std::swap(part.when_true, part.when_false);
    }
    result = {result.when_true && part.when_true, result.when_false && part.when_false};
  }
  const bool bounded = path.details && path.details->upper;
  switch (path.op) {
    case Op::Iff:
      return {result.when_true && result.when_false, result.when_true && result.when_false};
    case Op::Eventually:
    case Op::Until:
      return {result.when_true, result.when_false && bounded};
    case Op::Globally:
    case Op::WeakUntil:
    case Op::Release:
      return {result.when_true && bounded, result.when_false};
    default:
      return result;
  }
}

class OperatorResolver {
 public:
  OperatorResolver(const Syntax& syntax, const Model& model, Resolver& resolver, const Context& context)
      : syntax_(syntax), written_(*syntax.annotations), model_(model), resolver_(resolver), context_(context) {}

  ExpressionPtr resolve(std::vector<ExpressionPtr> operands) {
    Type type = Type::Bool;
    if (syntax_.op == Op::Filter) {
      type = resolve_filter(operands);
    } else {
      for (std::size_t i = 0; i < operands.size(); ++i) {
        require_type(*operands[i], Type::Bool, "the operand of this operator", at(syntax_.operands[i]));
      }
      if (syntax_.op <= Op::Steady) {
        type = resolve_quantity(*operands.front());
      }
      resolve_time_bounds();
    }
    return make_node({.op = syntax_.op,
                      .type = type,
                      .operands = std::move(operands),
                      .details = std::make_shared<const Details>(std::move(details_)),
                      .location = at(syntax_)});
  }

 private:
  [[nodiscard]] Location at(const Syntax& part) const { return context_.at(part.text); }

  Value evaluate_bound(Type type, std::string_view role, const Syntax& bound) {
    const ExpressionPtr expression = resolver_.resolve_as(type, role, bound, context_);
    if (depends_on_state(*expression)) {
      throw Unsupported(describe(at(bound), unsupported_message("state-dependent bounds")));
    }
    Value value = constant_value(*expression, type, role, at(bound));
    if (std::isnan(value.nearest)) {
      reject(at(bound), fmt::format("{} must be a number, but this is NaN", role));
    }
    return value;
  }

  Type resolve_quantity(const Expression& operand) {
    const bool is_probability = syntax_.op == Op::Probability || syntax_.op == Op::Steady;
    details_.optimum = written_.optimum;
    if (syntax_.op == Op::Reward) {
      details_.rewards = reward_index();
    }
    if (!is_probability && !finiteness(operand).when_true) {
      reject(at(syntax_.operands.front()),
             "a reward is collected until its path formula is settled, so the formula must be co-safe: "
             "with negations moved inwards, it may use X, F and U only");
    }
    if (!written_.threshold.present()) {
      const bool has_choices = model_.type == ModelType::Mdp || model_.type == ModelType::Lts;
      if (has_choices && written_.optimum == Optimum::None) {
        reject(at(syntax_), "in an MDP this value depends on the choices made; write 'min=?' or 'max=?' for '=?'");
      }
      return Type::Real;
    }
    const Value threshold = evaluate_bound(Type::Real, "a threshold", written_.threshold);
    if (is_probability && (std::is_lt(compare(threshold, {})) || std::is_gt(compare(threshold, integer_value(1))))) {
      reject(at(written_.threshold), "a probability threshold must lie between 0 and 1");
    }
    details_.threshold = {written_.relation, threshold};
    return Type::Bool;
  }

  int reward_index() {
    const Syntax& wanted = written_.rewards;
    if (model_.rewards.empty()) {
      reject(at(syntax_), "the model has no reward structure");
    }
    if (!wanted.present()) {
      return 0;
    }
    if (wanted.kind == Syntax::Kind::Label) {
      std::vector<std::string_view> known;
      std::ranges::transform(model_.rewards, std::back_inserter(known), &Rewards::name);
      const auto found = std::ranges::find(known, unquoted(wanted.text));
      if (found == known.end()) {
        reject_unknown(at(wanted), "reward structure", unquoted(wanted.text), known);
      }
      return static_cast<int>(found - known.begin());
    }
    const std::int64_t number = resolver_.evaluate(Type::Int, "a reward structure's number", wanted, context_).integer;
    if (number < 1 || number > std::ssize(model_.rewards)) {
      reject(at(wanted), fmt::format("there is no reward structure {}; they are numbered from 1 to {}", number,
                                     model_.rewards.size()));
    }
    return static_cast<int>(number - 1);
  }

  std::optional<TimeBound> time_bound(const BoundSyntax& bound) {
    if (!bound.value.present()) {
      return std::nullopt;
    }
    const bool timed = model_.type == ModelType::Ctmc;
    const std::string_view role = timed ? "a time bound" : "a step bound";
    const Value value = evaluate_bound(timed ? Type::Real : Type::Int, role, bound.value);
    if (std::is_lt(compare(value, {}))) {
      reject(at(bound.value), fmt::format("{} must not be negative, but this is {}", role, value.nearest));
    }
    if (std::isinf(value.nearest)) {
      if (&bound == &written_.upper && syntax_.op <= Op::Release) {
        return std::nullopt;
      }
      reject(at(bound.value), "this time bound must be finite");
    }
    return TimeBound{value, bound.strict};
  }

  void resolve_time_bounds() {
    details_.lower = time_bound(written_.lower);
    details_.upper = time_bound(written_.upper);
    if (syntax_.op == Op::Next && (details_.lower || details_.upper)) {
      throw Unsupported(describe(at(syntax_), unsupported_message("bounds on X")));
    }
    if (details_.upper) {
      const std::partial_ordering order = compare(details_.lower.value_or(TimeBound{}).value, details_.upper->value);
      if (details_.upper->strict ? std::is_gteq(order) : std::is_gt(order)) {
        reject(at(written_.upper.value), "this bound leaves an empty interval");
      }
    }
  }

  Type resolve_filter(std::vector<ExpressionPtr>& operands) {
    details_.filter = written_.filter;
    if (operands.size() == 1) {
      operands.push_back(make_bool(true, at(syntax_)));
    }
    require_type(*operands[1], Type::Bool, "the states of a filter", at(syntax_.operands.back()));
    return filter_type(written_.filter, *operands[0], at(syntax_.operands.front()));
  }

  const Syntax& syntax_;
  const Annotations& written_;
  const Model& model_;
  Resolver& resolver_;
  const Context& context_;
  Details details_;
};

}  // namespace

Type filter_type(FilterKind kind, const Expression& property, const Location& where) {
  const auto taking = [&](Type taken, Type given) {
    require_type(property, taken, "the property in this filter", where);
    return given;
  };
  switch (kind) {
    case FilterKind::Min:
    case FilterKind::Max:
    case FilterKind::Sum:
    case FilterKind::Range:
      return taking(Type::Real, property.type);
    case FilterKind::Argmin:
    case FilterKind::Argmax:
      return taking(Type::Real, Type::Bool);
    case FilterKind::Average:
      return taking(Type::Real, Type::Real);
    case FilterKind::Count:
      return taking(Type::Bool, Type::Int);
    case FilterKind::ForAll:
    case FilterKind::Exists:
      return taking(Type::Bool, Type::Bool);
    default:
      return property.type;
  }
}

ExpressionPtr resolve_operator(const Syntax& syntax, std::vector<ExpressionPtr> operands, const Model& model,
                               Resolver& resolver, const Context& context) {
  return OperatorResolver(syntax, model, resolver, context).resolve(std::move(operands));
}

}  // namespace squall::parser::prism
