// Uniformisation that stops once the rest of the sum is pinned down. With d the current term, two facts bound all later
// ones. No term passes the greatest element of d, nor falls below the least if nothing leaks. And if Pd lies between
// r*d and R*d in every row, then P^j d lies between r^j d and R^j d (Collatz and Wielandt). The ratios meet as fast as
// the chain mixes, so a long horizon costs no more than that.
#include "kernels/solve/uniformisation.hpp"

#include "kernels/matrix/bellman.hpp"
#include "kernels/solve/enclosure.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// Smaller terms become 0, which keeps slow subnormal numbers away.
constexpr double kFlushed = 1e-150;
/// Rows with smaller terms take no part in the ratios. Even over 1e11 steps both lose less than kPoissonTail.
constexpr double kNegligible = 1e-100;

struct WeightedSteps {
  struct State {
    Index step;  ///< The power of the current term.
    Index stop;
  };
  static constexpr Index kGrain = kSweepGrain;

  SegmentsView matrix;
  Cone cone;
  double* terms[2];
  Span<double> total;
  Span<const double> window;
  Index first;
  double early;
  Id watched;
  Span<double> history;

  [[nodiscard]] SQUALL_DEVICE double weight(Index step) const { return step < first ? early : window[step - first]; }
  [[nodiscard]] SQUALL_HD double* term(Index step) const { return step % 2 == 0 ? terms[0] : terms[1]; }
  [[nodiscard]] SQUALL_DEVICE Range<Id> rows_of(Index step) const { return cone.rows_after(step, matrix.rows); }

  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    return state.step == state.stop ? 0 : sweep_width(matrix, rows_of(state.step + 1));
  }
  SQUALL_DEVICE void round(State& state, Share share) const {
    const double factor = weight(state.step + 1);
    double* const next = term(state.step + 1);
    double* const sums = total.data;
    bellman_sweep(matrix, Previous<double>{term(state.step)}, false, rows_of(state.step + 1), share,
                  [&](Id row, double value) {
                    value = value < kFlushed ? 0 : value;
                    next[row] = value;
                    if (factor != 0) sums[row] += factor * value;
                    if (row == watched) history[state.step + 1] = value;
                  });
  }
  SQUALL_DEVICE static void advance(State& state) { ++state.step; }
};

/// The rest of a row's sum lies in `level`, and in `factor` times its previous term.
struct Rest {
  Bounds level;
  Bounds factor;
};

struct Term {
  const double* values;
  SQUALL_DEVICE double operator()(Index row) const { return values[row]; }
};

struct Ones {
  SQUALL_DEVICE double operator()(Index /*row*/) const { return 1; }
};

/// Over the rows that have a term at this step.
template <class Above, class Below>
double largest_quotient(Executor& exec, const WeightedSteps& steps, Index step, Above above, Below below) {
  return maximum(exec, steps.matrix.rows, [=] SQUALL_DEVICE(Index row) {
    if (row < steps.rows_of(step).first) return 0.0;
    return greater(above(row), below(row)) > kNegligible ? above(row) / below(row) : 0;
  });
}

Rest bound_rest(Executor& exec, const WeightedSteps& steps, Index step, const PoissonWeights& weights, bool leaks,
                double error) {
  const Term now{steps.term(step)};
  const Term before{steps.term(step - 1)};
  const auto largest_ratio = [&](Term above, Term below) {
    return (1 + error + 2 * kRounding) * largest_quotient(exec, steps, step, above, below);
  };
  const double most = largest_quotient(exec, steps, step, now, Ones{});
  const double least = leaks ? 0 : 1 / largest_quotient(exec, steps, step, Ones{}, now);
  const double weight = weights.remainder(step, 1);
  Rest rest{{least * weight, most * weight}, {0, kInfinity}};
  if (most > kNegligible) {
    const double highest = largest_ratio(now, before);
    const double lowest = lesser(1.0, 1 / largest_ratio(before, now));
    rest.factor = {lowest * weights.remainder(step, lowest), highest * weights.remainder(step, highest)};
  }
  return rest;
}

double largest(Executor& exec, Span<const double> values) {
  return maximum(exec, values.size, [=] SQUALL_DEVICE(Index i) { return values[i]; });
}

/// Sets the totals to the sum of the terms up to `step`; after the first, only that of the watched row.
void start_totals(Executor& exec, const WeightedSteps& steps, Index step) {
  for_each(exec, steps.total.size,
           [=] SQUALL_DEVICE(Index row) { steps.total[row] = steps.weight(0) * steps.terms[0][row]; });
  if (step == 0) return;
  const double known = sum<double>(exec, lesser(step + 1, steps.first + steps.window.size),
                                   [=] SQUALL_DEVICE(Index k) { return steps.weight(k) * steps.history[k]; });
  exec.upload(steps.total.data + steps.watched, &known, sizeof known);
}

/// Returns the largest relative gap of the wanted rows that miss the precision, or 0.
double bound_rows(Executor& exec, const WeightedSteps& steps, Index step, Rest rest, double error, double absolute,
                  Span<const Flag> wanted, const SolveSettings& settings, Span<Bounds> out) {
  return maximum(exec, out.size, [=, before = steps.term(step - 1)] SQUALL_DEVICE(Index row) {
    const double least = greater(rest.level.lower, rest.factor.lower * before[row]);
    const double most =
        rest.factor.upper < kInfinity ? lesser(rest.level.upper, rest.factor.upper * before[row]) : rest.level.upper;
    const double known = steps.total[row];
    out[row] = widened({known + least, known + most}, error, absolute);
    const bool open = wanted[row] != 0 && most - least > settings.precision * (known + least) + settings.absolute;
    return open ? lesser(1.0, (most - least) / (known + most)) : 0;
  });
}

}  // namespace

Uniformisation::Uniformisation(Executor& exec, const Segments& matrix, Cone cone, bool leaks, Span<const double> start,
                               Id watched)
    : exec_(exec),
      matrix_(matrix),
      cone_(cone),
      leaks_(leaks),
      watched_(watched),
      terms_(Buffer<double>::zeros(exec, 2 * (start.size + 1))),
      history_(exec, 1),
      scale_(largest(exec, start)) {
  exec.copy(terms_.view().data, start.data, start.size * sizeof(double));
  if (watched != kNone) history_.write(0, terms_.read(watched));
}

Buffer<Bounds> Uniformisation::sum(const PoissonWeights& weights, Span<const Flag> wanted,
                                   const SolveSettings& settings) {
  const Index rows = matrix_.view.rows;
  Buffer<double> totals(exec_, rows);
  const Buffer<double> window(exec_, weights.window());
  WeightedSteps steps{matrix_.view,    cone_,         {terms_.view().data, terms_.view().data + rows + 1},
                      totals.view(),   window.view(), weights.first(),
                      weights.early(), watched_,      history_.view()};
  start_totals(exec_, steps, step_);
  const double absolute = kPoissonTail * (1 + scale_ * static_cast<double>(weights.last()));

  Buffer<Bounds> result(exec_, rows);
  bool bounded = false;
  try {
    while (true) {
      if (step_ != 0) {
        const Rest rest = bound_rest(exec_, steps, step_, weights, leaks_, matrix_.error);
        const double error = std::expm1(static_cast<double>(step_ + 3) * (matrix_.error + kRounding) + weights.error());
        const double gap = bound_rows(exec_, steps, step_, rest, error, absolute, wanted, settings, result.view());
        if (gap == 0 || step_ >= weights.last()) return result;
        bounded = true;
        exec_.monitor().set_gap(gap);
      }
      const Index stop = lesser(weights.last(), step_ + greater<Index>(64, step_ / 16));
      if (watched_ != kNone) history_ = history_.resized(stop + 1, step_ + 1);
      steps.history = history_.view();
      exec_.monitor().poll();
      exec_.run(steps, {step_, stop});
      exec_.monitor().count("sweeps", static_cast<double>(stop - std::exchange(step_, stop)));
    }
  } catch (const Cancelled&) {
    if (!bounded || watched_ != kNone || !exec_.monitor().grant_grace()) throw;
    return result;
  }
}

}  // namespace squall::kernels::SQUALL_BACKEND
