#include "lib/checking/results.hpp"

#include <fmt/format.h>

#include "lib/checking/filters.hpp"

namespace squall::checking {
namespace {

using parser::Expression;
using parser::FilterKind;
using parser::Op;

/// Bounds this close always suffice.
constexpr double kAbsolutePrecision = 1e-30;
/// Below this, rounding decides the width of the bounds.
constexpr double kFinestPrecision = 1e-13;

double middle(Bounds bounds) { return is_exact(bounds) ? bounds.lower : bounds.lower + (bounds.upper - bounds.lower) / 2; }

bool is_precise(Bounds bounds, double precision) {
  const double width = bounds.upper - bounds.lower;
  const double least = bounds.lower > 0 ? bounds.lower : std::max(0.0, -bounds.upper);
  return is_exact(bounds) || width < kAbsolutePrecision || width <= 1.999 * precision * least;
}

/// Returns whether the result is good enough.
bool attempt(Evaluator& evaluator, const Expression& formula, double precision, Result& result) {
  const bool range = formula.op == Op::Filter && formula.details->filter == FilterKind::Range;
  Session& session = evaluator.session();
  const Values values = range ? evaluator.evaluate(*formula.operands[0], filtered_states(evaluator, formula))
                              : evaluator.evaluate(formula, session.engine().members(session.space().initial));
  const Bounds least = fold(Op::Minimum, values);
  if (formula.type == parser::Type::Bool) {
    if (is_exact(least)) result.truth = least.lower != 0;
    return is_exact(least);
  }
  const Bounds most = fold(Op::Maximum, values);
  const Bounds all = hull(least, most);
  result.lower = all.lower;
  result.upper = all.upper;
  result.is_range = range || (!is_precise(all, precision) && least.upper < most.lower);
  result.value = middle(result.is_range ? values.front() : all);
  return result.is_range ? is_precise(least, precision) && is_precise(most, precision) : is_precise(all, precision);
}

}  // namespace

void check_formula(Evaluator& evaluator, const Expression& formula, const Options& options, Result& result) {
  kernels::SolveSettings& settings = evaluator.settings;
  settings = {options.precision, kAbsolutePrecision / 10, options.method, options.layout};
  while (true) {
    try {
      if (attempt(evaluator, formula, options.precision, result)) return;
    } catch (const Undecided&) {
      result.value = result.lower = result.upper = std::nan("");
    }
    if (settings.precision <= kFinestPrecision) break;
    settings.precision = std::max(settings.precision * 1e-4, kFinestPrecision);
    settings.absolute *= 1e-30;
  }
  throw GaveUp(parser::describe(
      formula.location,
      formula.type == parser::Type::Bool || std::isnan(result.lower)
          ? "undecided: a value is too close to its threshold for the bounds to tell; ask for the value with =?"
          : fmt::format("the bounds [{}, {}] miss the precision {}, because of rounding or an undecided threshold",
                        result.lower, result.upper, options.precision)));
}

}  // namespace squall::checking
