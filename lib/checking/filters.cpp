#include "lib/checking/filters.hpp"

#include <algorithm>

namespace squall::checking {
namespace {

using parser::Expression;
using parser::FilterKind;
using parser::Op;

/// True in the selected states where the value is least, or greatest.
Values extreme_states(const States& selected, const Values& values, bool greatest, const States& states) {
  const Bounds extreme = fold(greatest ? Op::Maximum : Op::Minimum, values);
  const Op as_good = greatest ? Op::GreaterEqual : Op::LessEqual;
  const auto candidates =
      std::ranges::count_if(values, [&](Bounds value) { return calculate(as_good, value, extreme).upper != 0; });
  Values result(states.size(), truth(false, false));
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto found = std::ranges::lower_bound(selected, states[i]);
    if (found == selected.end() || *found != states[i]) continue;
    result[i] = calculate(as_good, values[found - selected.begin()], extreme);
    if (candidates == 1) result[i].lower = result[i].upper;
  }
  return result;
}

Bounds summary(FilterKind kind, const Values& values) {
  const auto count = static_cast<double>(values.size());
  switch (kind) {
    case FilterKind::Min:
    case FilterKind::ForAll:
      return fold(Op::Minimum, values);
    case FilterKind::Max:
    case FilterKind::Exists:
      return fold(Op::Maximum, values);
    case FilterKind::Count:
    case FilterKind::Sum:
      return fold(Op::Add, values);
    case FilterKind::Average:
      return calculate(Op::Divide, fold(Op::Add, values), {count, count});
    default:
      return values.front();
  }
}

}  // namespace

// By halves, so that rounding grows with the logarithm of the number of values.
Bounds fold(Op op, std::span<const Bounds> values) {
  if (values.size() <= 8) return calculate(op, values);
  return calculate(op, fold(op, values.first(values.size() / 2)), fold(op, values.subspan(values.size() / 2)));
}

bool is_print(const Expression& formula) {
  return formula.op == Op::Filter &&
         (formula.details->filter == FilterKind::Print || formula.details->filter == FilterKind::PrintAll);
}

States filtered_states(Evaluator& evaluator, const Expression& filter) {
  States selected = evaluator.satisfying(*filter.operands[1]);
  if (selected.empty()) throw InvalidInput(parser::describe(filter.location, "no reachable state passes this filter"));
  if (filter.details->filter == FilterKind::State && selected.size() > 1) {
    throw InvalidInput(parser::describe(filter.location,
                                        "this filter needs exactly one state, but " + std::to_string(selected.size()) +
                                            " pass it; use min, max, avg, forall or another operator"));
  }
  if (filter.details->filter == FilterKind::First) return {selected.front()};
  return selected;
}

Values evaluate_filter(Evaluator& evaluator, const Expression& filter, const States& states) {
  const FilterKind kind = filter.details->filter;
  const Expression& property = *filter.operands[0];
  if (is_print(filter)) return evaluator.evaluate(property, states);
  if (kind == FilterKind::Range) {
    throw InvalidInput(parser::describe(filter.location, "a range is not a number, so it cannot be part of a formula"));
  }
  const States selected = filtered_states(evaluator, filter);
  const Values values = evaluator.evaluate(property, selected);
  if (kind == FilterKind::Argmin || kind == FilterKind::Argmax) {
    return extreme_states(selected, values, kind == FilterKind::Argmax, states);
  }
  return Values(states.size(), summary(kind, values));
}

}  // namespace squall::checking
