// Lowers JANI's property operators to those of the PRISM language.
#include "parser/jani/properties.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "parser/number.hpp"
#include "parser/prism/filter_type.hpp"

namespace squall::parser::jani {
namespace {

ExpressionPtr make_operator(Op op, Type type, std::vector<ExpressionPtr> operands, Details details,
                            const Location& at) {
  return make_node({.op = op,
                    .type = type,
                    .operands = std::move(operands),
                    .details = std::make_shared<const Details>(std::move(details)),
                    .location = at});
}

Optimum optimum_of(const Json& json) { return json.op().ends_with("min") ? Optimum::Minimum : Optimum::Maximum; }

bool is_quantity(const Json& json) {
  static const std::set<std::string_view> quantities = {"Pmin", "Pmax", "Emin", "Emax", "Smin", "Smax"};
  return quantities.contains(json.op());
}

Op mirrored(Op relation) {
  static const std::map<Op, Op> mirrors = {
      {Op::Less, Op::Greater},           {Op::Greater, Op::Less}, {Op::LessEqual, Op::GreaterEqual},
      {Op::GreaterEqual, Op::LessEqual}, {Op::Equal, Op::Equal},  {Op::NotEqual, Op::NotEqual}};
  return mirrors.at(relation);
}

/// Null if the comparison is no threshold. Equality is one at the ends of the quantity's range.
ExpressionPtr as_threshold(const Expression& quantity, Op relation, const Expression& limit, const Location& at) {
  if (limit.op != Op::Literal || limit.type == Type::Bool || std::isnan(limit.value.nearest)) return nullptr;
  if (relation == Op::Equal || relation == Op::NotEqual) {
    const bool equal = relation == Op::Equal;
    if (std::is_eq(compare(limit.value, {}))) {
      relation = equal ? Op::LessEqual : Op::Greater;
    } else if (quantity.op != Op::Reward && std::is_eq(compare(limit.value, integer_value(1)))) {
      relation = equal ? Op::GreaterEqual : Op::Less;
    } else {
      return nullptr;
    }
  }
  Details details = *quantity.details;
  details.threshold = {relation, limit.value};
  return make_operator(quantity.op, Type::Bool, quantity.operands, std::move(details), at);
}

class PropertyReader {
 public:
  PropertyReader(const Network& network, std::vector<RewardRequest>& requests)
      : network_(network), requests_(requests), timed_(network.model.type == ModelType::Ctmc) {}

  ExpressionPtr read(const Json& json) {
    whole_ = &without_initial_filter(json);
    return substitute(state_formula(*whole_), network_.transients_in_state);
  }

 private:
  ExpressionPtr state_formula(const Json& json) {
    ExpressionPtr formula = reader_.scalar(json);
    if (formula->temporal) json.reject("a path formula must stand inside Pmin, Pmax, ∀ or ∃");
    return formula;
  }

  ExpressionPtr condition(const Json& json) { return reader_.scalar_as(Type::Bool, "this operand", json); }

  ExpressionPtr state_condition(const Json& json) {
    ExpressionPtr formula = state_formula(json);
    require_type(*formula, Type::Bool, "a set of states", json.location);
    return formula;
  }

  ExpressionPtr read_operator(const Json& json) {
    static const std::map<std::string_view, Op> path_operators = {
        {"F", Op::Eventually}, {"G", Op::Globally}, {"U", Op::Until}, {"W", Op::WeakUntil}, {"R", Op::Release}};
    const std::string_view op = json.op();
    const Location& at = json.location;
    if (const auto found = path_operators.find(op); found != path_operators.end()) return path(found->second, json);
    if (op == "filter") return filter(json);
    if (op == "initial" || op == "deadlock") {
      return make_node({.op = op == "initial" ? Op::InitialLabel : Op::DeadlockLabel, .location = at});
    }
    if (op == "∀" || op == "∃") {
      return make_operator(op == "∀" ? Op::ForAll : Op::Exists, Type::Bool, {condition(json.at("exp"))}, {}, at);
    }
    if (op == "Pmin" || op == "Pmax") {
      return make_operator(Op::Probability, Type::Real, {condition(json.at("exp"))}, {optimum_of(json)}, at);
    }
    if (op == "Emin" || op == "Emax") return expectation(json);
    if (op == "Smin" || op == "Smax") return long_run(json);
    if (op.starts_with("CVaR") || op.starts_with("Q") || op == "Multi" || json.find("properties") != nullptr) {
      json.refuse("quantile, value-at-risk and multi-objective properties");
    }
    const auto relation = binary_operator(op);
    const bool compares = relation && *relation >= Op::Equal && *relation <= Op::GreaterEqual;
    if (compares && (is_quantity(json.at("left")) || is_quantity(json.at("right")))) return comparison(*relation, json);
    return nullptr;
  }

  ExpressionPtr comparison(Op relation, const Json& json) {
    const ExpressionPtr left = reader_.scalar(json.at("left"));
    const ExpressionPtr right = reader_.scalar(json.at("right"));
    const ExpressionPtr threshold = is_quantity(json.at("left"))
                                        ? as_threshold(*left, relation, *right, json.location)
                                        : as_threshold(*right, mirrored(relation), *left, json.location);
    return threshold ? threshold : make_operation(relation, {left, right}, json.location);
  }

  ExpressionPtr filter(const Json& json) {
    static const std::map<std::string_view, FilterKind> kinds = {
        {"min", FilterKind::Min},     {"max", FilterKind::Max},       {"sum", FilterKind::Sum},
        {"avg", FilterKind::Average}, {"count", FilterKind::Count},   {"∀", FilterKind::ForAll},
        {"∃", FilterKind::Exists},    {"argmin", FilterKind::Argmin}, {"argmax", FilterKind::Argmax},
        {"values", FilterKind::State}};
    const Json& function = json.at("fun");
    const auto found = kinds.find(function.string());
    if (found == kinds.end()) function.reject("unknown filter function '" + function.text + "'");
    const FilterKind kind =
        found->second == FilterKind::State && &json == whole_ ? FilterKind::PrintAll : found->second;
    const ExpressionPtr values = state_formula(json.at("values"));
    return make_operator(Op::Filter, prism::filter_type(kind, *values, json.at("values").location),
                         {values, state_condition(json.at("states"))}, {.filter = kind}, json.location);
  }

  /// The member about steps or the one about time, whichever suits the model; null if neither is there.
  [[nodiscard]] const Json* horizon(const Json& json, std::string_view steps, std::string_view time) const {
    if (timed_ && json.find(steps) != nullptr) json.at(steps).refuse("bounds on the steps of a CTMC");
    if (!timed_ && json.find(time) != nullptr) json.at(time).reject("only a CTMC has time; bound the steps instead");
    return json.find(timed_ ? time : steps);
  }

  TimeBound time_bound(const Json& json, bool strict) {
    const Value value = reader_.constant(timed_ ? Type::Real : Type::Int, "a bound", json);
    if (!std::isfinite(value.nearest) || value.nearest < 0) json.reject("a bound must be finite and not negative");
    return {value, strict};
  }

  ExpressionPtr path(Op op, const Json& json) {
    if (!json.list("reward-bounds").empty()) json.at("reward-bounds").refuse("reward-bounded properties");
    Details details;
    if (const Json* bounds = horizon(json, "step-bounds", "time-bounds")) {
      if (const Json* lower = bounds->find("lower"))
        details.lower = time_bound(*lower, bounds->flag("lower-exclusive"));
      if (const Json* upper = bounds->find("upper"))
        details.upper = time_bound(*upper, bounds->flag("upper-exclusive"));
    }
    if (details.lower && details.upper) {
      const std::partial_ordering order = compare(details.lower->value, details.upper->value);
      if (details.lower->strict || details.upper->strict ? std::is_gteq(order) : std::is_gt(order)) {
        json.reject("the bounds leave an empty interval");
      }
    }
    const bool unary = op == Op::Eventually || op == Op::Globally;
    std::vector<ExpressionPtr> operands{condition(json.at(unary ? "exp" : "left"))};
    if (!unary) operands.push_back(condition(json.at("right")));
    if (op == Op::Until && operands[0]->op == Op::Literal && !is_zero(operands[0])) {
      return make_operator(Op::Eventually, Type::Bool, {operands[1]}, std::move(details), json.location);
    }
    return make_operator(op, Type::Bool, std::move(operands), std::move(details), json.location);
  }

  [[nodiscard]] RewardRequest accumulated(const ExpressionPtr& value, const Json& json) const {
    const Json& written = json.at("exp");
    require_type(*value, Type::Real, "a reward", written.location);
    if (!value->plain) written.refuse("rewards that hold property operators");
    RewardRequest request{.name = {}, .value = value, .origin = &written};
    for (const Json* moment : json.list("accumulate")) {
      if (moment->string() == "steps") {
        request.on_steps = true;
      } else if (moment->text == "exit") {
        (timed_ ? request.on_exit : request.in_states) = true;
      } else if (moment->text == "time") {
        request.in_states = request.in_states || timed_;
      } else {
        moment->reject(R"(expected "steps", "time" or "exit")");
      }
    }
    return request;
  }

  ExpressionPtr reward(const RewardRequest& request, const ExpressionPtr& path, const Json& json) {
    const auto key = [](const RewardRequest& one) {
      return std::tie(one.value, one.in_states, one.on_exit, one.on_steps);
    };
    const auto index = std::ranges::find(requests_, key(request), key) - requests_.begin();
    if (index == std::ssize(requests_)) requests_.push_back(request);
    return make_operator(Op::Reward, Type::Real, {path},
                         {.optimum = optimum_of(json), .rewards = static_cast<int>(index)}, json.location);
  }

  ExpressionPtr expectation(const Json& json) {
    const Location& at = json.location;
    if (!json.list("reward-instants").empty()) json.at("reward-instants").refuse("reward-bounded properties");
    RewardRequest request = accumulated(state_formula(json.at("exp")), json);
    const bool accumulates = !json.list("accumulate").empty();
    const Json* goal = json.find("reach");
    if (const Json* instant = horizon(json, "step-instant", "time-instant")) {
      if (goal != nullptr) json.refuse("expectations with both \"reach\" and an instant");
      request.in_states = request.in_states || !accumulates;
      const Details details{.upper = time_bound(*instant, false)};
      return reward(request,
                    make_operator(accumulates ? Op::Cumulative : Op::Instantaneous, Type::Bool, {}, details, at), json);
    }
    if (!accumulates) json.refuse("expectations with neither \"accumulate\" nor an instant");
    if (goal == nullptr) return reward(request, make_operator(Op::Total, Type::Bool, {}, {}, at), json);
    return reward(request, make_operator(Op::Eventually, Type::Bool, {state_condition(*goal)}, {}, at), json);
  }

  ExpressionPtr long_run(const Json& json) {
    const Location& at = json.location;
    ExpressionPtr value = state_formula(json.at("exp"));
    const bool by_default = json.list("accumulate").empty();
    if (value->type == Type::Bool) {
      if (by_default) return make_operator(Op::Steady, Type::Real, {value}, {optimum_of(json)}, at);
      value = make_operation(Op::Conditional, {value, make_int(1), make_int(0)}, at);
    }
    RewardRequest request = accumulated(value, json);
    if (by_default) request.in_states = request.on_steps = true;
    return reward(request, make_operator(Op::LongRun, Type::Bool, {}, {}, at), json);
  }

  const Network& network_;
  std::vector<RewardRequest>& requests_;
  bool timed_;
  const Json* whole_ = nullptr;
  ExpressionReader reader_{network_.names, [this](const Json& json) { return read_operator(json); }};
};

}  // namespace

const Json& without_initial_filter(const Json& expression) {
  const bool plain =
      expression.op() == "filter" && expression.at("fun").text == "values" && expression.at("states").op() == "initial";
  return plain ? expression.at("values") : expression;
}

std::vector<Property> read_properties(const Json& root, const Network& network, std::vector<RewardRequest>& requests) {
  std::vector<Property> properties;
  std::set<std::string> names;
  for (const Json* json : root.list("properties")) {
    Property& property = properties.emplace_back();
    property.name = json->at("name").string();
    try {
      if (!names.insert(property.name).second) json->reject("there is already a property named " + property.name);
      property.text = property_text(json->at("expression"));
      property.formula = PropertyReader(network, requests).read(json->at("expression"));
    } catch (const Error& error) {
      property.error = error;
    }
  }
  return properties;
}

}  // namespace squall::parser::jani
