// Every number in a step is positive, so k steps are within k times the relative error of one.
#include "kernels/analysis/horizon.hpp"

#include <algorithm>
#include <squall/error.hpp>

#include "kernels/analysis/expected_reward.hpp"
#include "kernels/graph/attractor.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/matrix/bellman.hpp"
#include "kernels/matrix/compact.hpp"
#include "kernels/solve/enclosure.hpp"
#include "kernels/solve/uniformisation.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// No positive value falls below this, so a value of 0 is exact.
constexpr double kLeastPositive = 1e-80;
constexpr double kMostStrategyEntries = 1e9;
/// A loop of at least 1/17 in each row keeps its relative error small, and the chain aperiodic.
constexpr double kRateHeadroom = 1.0625;

struct Steps {
  struct State {
    Index step;
    Index stop;
    Index moving;
  };
  static constexpr Index kGrain = kSweepGrain;

  SegmentsView matrix;
  Cone cone;
  double* vectors[2];
  bool maximise;
  bool signs_only;

  [[nodiscard]] SQUALL_HD double* after(Index step) const { return step % 2 == 0 ? vectors[0] : vectors[1]; }
  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    return state.step == state.stop ? 0 : sweep_width(matrix, cone.rows_after(state.step + 1, matrix.rows));
  }
  SQUALL_DEVICE void round(State& state, Share share) const {
    const double* const x = after(state.step);
    double* const next = after(state.step + 1);
    const bool signs = signs_only;
    bool moving = false;
    const Range<Id> rows = cone.rows_after(state.step + 1, matrix.rows);
    bellman_sweep(matrix, Previous<double>{x}, maximise, rows, share, [&](Id row, double value) {
      if (value > 0) value = signs ? 1 : greater(value, kLeastPositive);
      moving |= value != x[row];
      next[row] = value;
    });
    merge_any(state.moving, moving);
  }
  SQUALL_DEVICE static void advance(State& state) {
    state.step = state.moving == 0 ? state.stop : state.step + 1;  // Every later step would give the same again.
    state.moving = 0;
  }
};

struct StepError {
  double relative = 0;
  double absolute = 0;

  [[nodiscard]] SQUALL_HD Bounds around(double value) const {
    return value == 0 ? Bounds{0, 0} : widened({value, value}, relative, absolute);
  }
};

/// Bounds as one number for each row of a System, and the error that this leaves.
struct Estimate {
  Buffer<double> values;  ///< With one more element, which is 1.
  double relative = 0;
  double absolute = 0;
};

Estimate estimate_rows(const Analysis& analysis, const System& system, const Answer& answer) {
  Estimate estimate{Buffer<double>(analysis.exec, Index{system.rows.states} + 1)};
  estimate.values.write(system.rows.states, 1);
  const double tiny = analysis.question.settings.tiny();
  estimate.relative = maximum(analysis.exec, answer.values.size(),
                              [=, row = system.row_of_state.view(), bounds = answer.values.view(),
                               out = estimate.values.view()] SQUALL_DEVICE(Index state) {
                                if (row[state] == kNone) return 0.0;
                                const double middle = (bounds[state].lower + bounds[state].upper) / 2;
                                out[row[state]] = middle;
                                return greater(bounds[state].upper - middle, middle - bounds[state].lower) /
                                       (middle + tiny) * (1 + 4 * kRounding);
                              });
  estimate.absolute = estimate.relative * tiny;
  return estimate;
}

struct Surroundings {
  Set states;
  /// From the wanted states. Empty where a Cone would save too little to be worth the order of the rows.
  Buffer<Id> distances{};
};

Recipe recipe_of(const Analysis& analysis, const Stretch& stretch, const Surroundings& moving) {
  return {.unknown = moving.states.view(),
          .one = stretch.one == nullptr ? Span<const Flag>{} : stretch.one->view(),
          .reward = stretch.rewards == nullptr ? Span<const double>{} : stretch.rewards->values.view(),
          .rates = analysis.rates,
          .depth = moving.distances.view(),
          .loops = Loops::Keep,
          .with_origin = analysis.question.with_strategy};
}

SQUALL_HD Bounds plus(Bounds a, Bounds b) { return {a.lower + b.lower, a.upper + b.upper}; }

double reward_error(const Stretch& stretch) { return stretch.rewards == nullptr ? 0 : stretch.rewards->error; }

void settle_fixed(Executor& exec, const Stretch& stretch, Answer& answer) {
  settle(exec, complement(exec, stretch.moving), 0, answer);
  if (stretch.one != nullptr) settle(exec, *stretch.one, 1, answer);
}

Buffer<Id> best_choices(const Analysis& analysis, const System& system, const double* x) {
  return tabulate<Id>(
      analysis.exec, analysis.graph.states(),
      [=, model = analysis.graph.model.view(), rows = system.rows.view(), row = system.row_of_state.view(),
       constant = system.constant.view(), origin = system.origin.view(),
       maximise = analysis.question.maximise] SQUALL_DEVICE(Index state) {
        if (row[state] == kNone) return model.choice_start(state);
        return origin[best_choice(rows, constant, row[state], maximise, [&](Id next) { return x[next]; })];
      });
}

/// The `moving` states that a wanted one can get to in so many steps.
Surroundings within_steps(const Analysis& analysis, const Set& moving, double steps) {
  Executor& exec = analysis.exec;
  if (analysis.question.wanted == nullptr) return {moving.clone()};
  Buffer<Id> distances = distances_within(exec, analysis.graph, *analysis.question.wanted, moving,
                                          static_cast<Id>(lesser<double>(steps, kNone)));
  Set states = reached_states(exec, distances);
  if (2 * farthest(exec, distances.view()) < steps) return {std::move(states)};
  return {std::move(states), std::move(distances)};
}

/// More than any run can gain over a stretch of time.
double most_at_stake(Executor& exec, const Stretch& stretch, const Answer& answer) {
  const Span<const double> reward = stretch.rewards == nullptr ? Span<const double>{} : stretch.rewards->values.view();
  return maximum(exec, answer.values.size(),
                 [=, values = answer.values.view(), length = stretch.length.value] SQUALL_DEVICE(Index s) {
                   return 2 * (values[s].upper + (reward.empty() ? 0 : reward[s] * length));
                 });
}

double uniform_rate(const Analysis& analysis, const Stretch& stretch, const Set& moving) {
  const double fastest = maximum(analysis.exec, moving.size(),
                                 [model = analysis.graph.model.view(), moves = moving.view()] SQUALL_DEVICE(Index s) {
                                   return moves[s] != 0 ? model.moving_weight(s) : 0;
                                 });
  return fastest == 0 ? 1 / stretch.length.value : kRateHeadroom * fastest;
}

/// The moving states of a CTMC whose value will be above 0, however short the time.
Set gaining_states(const Analysis& analysis, const Stretch& stretch, const Answer& answer) {
  Executor& exec = analysis.exec;
  Set sources = tabulate<Flag>(exec, answer.values.size(),
                               [values = answer.values.view()] SQUALL_DEVICE(Index s) { return values[s].upper > 0; });
  if (stretch.rewards != nullptr) sources = set_union(exec, sources, earning_choices(exec, *stretch.rewards));
  return intersection(exec, can_reach(exec, analysis.graph, sources, stretch.moving), stretch.moving);
}

}  // namespace

void go_back_steps(const Analysis& analysis, const Stretch& stretch, Answer& answer) {
  Executor& exec = analysis.exec;
  const Question& question = analysis.question;
  const double length = stretch.length.value;
  settle_fixed(exec, stretch, answer);
  if (length == 0) return;
  if (question.with_strategy && length * (analysis.graph.states() + 1000.0) > kMostStrategyEntries) {
    throw GaveUp("error: a strategy with a choice for each state and step would have over 1e9 entries");
  }
  enter_stage(exec, "restructure");
  const Surroundings near = within_steps(analysis, stretch.moving, length);
  analysis.graph.shed_predecessors();
  const System system = make_system(exec, analysis.graph.model, recipe_of(analysis, stretch, near));
  const Segments segments = make_segments(exec, system, question.settings.layout);
  enter_stage(exec, "solve");
  Estimate x = estimate_rows(analysis, system, answer);
  Buffer<double> second = x.values.clone();
  const auto count = static_cast<Index>(length);
  const Steps steps{segments.view,
                    {system.band_start.view(), count},
                    {x.values.view().data, second.view().data},
                    question.maximise,
                    question.qualitative};
  const auto error_after = [&](Index done) {
    const auto many = static_cast<double>(done);
    return question.qualitative ? StepError{}
                                : StepError{std::expm1(many * segments.error + x.relative + reward_error(stretch)),
                                            x.absolute + 2 * many * kLeastPositive};
  };
  if (Variants* const variants = question.variants) {
    const Id row = system.row_of_state.read(variants->state);
    if (row == kNone) return;
    for (Index done = 0; const Ball own : variants->lengths) {
      const auto stop = static_cast<Index>(own.value - (variants->lengths.back().value - length));
      exec.run(steps, {std::exchange(done, stop), stop, 0});
      variants->values.emplace_back(error_after(stop).around((stop % 2 == 0 ? x.values : second).read(row)));
    }
    return;
  }
  if (question.with_strategy) {
    auto& by_step = answer.strategy.by_step;
    std::ranges::reverse(by_step);
    for (Index step = 0; step < count; ++step) {
      by_step.push_back(best_choices(analysis, system, steps.after(step)));
      exec.run(steps, {step, step + 1, 0});
    }
    std::ranges::reverse(by_step);
  } else {
    exec.run(steps, {0, count, 0});
  }
  const StepError error = error_after(count);
  for_each(exec, analysis.graph.states(),
           [=, row = system.row_of_state.view(), values = answer.values.view(),
            last = steps.after(count)] SQUALL_DEVICE(Index state) {
             if (row[state] == kNone) return;
             values[state] = error.around(last[row[state]]);
           });
}

// The value is the sum of two series: one for the values at the end, and one for what is gained on the way.
void go_back_time(const Analysis& analysis, const Stretch& stretch, Answer& answer) {
  Executor& exec = analysis.exec;
  const Question& question = analysis.question;
  const Choices& model = analysis.graph.model;
  settle_fixed(exec, stretch, answer);
  if (is_zero(stretch.length)) return;
  enter_stage(exec, "qualitative");
  const Set gaining = gaining_states(analysis, stretch, answer);
  // States beyond the last step of the series would cost sweeps, and keep it from ending early.
  const double horizon =
      question.qualitative ? 0 : last_step(stretch.length * Ball{uniform_rate(analysis, stretch, gaining), 0});
  const Surroundings near = within_steps(analysis, gaining, horizon);
  const Set& moving = near.states;
  const auto moves = moving.view();
  const Span<const Flag> wanted = question.wanted != nullptr ? question.wanted->view() : moves;
  if (question.qualitative) return settle(exec, moving, 1, answer);
  if (sum(exec, model.states, [=] SQUALL_DEVICE(Index s) { return moves[s] & wanted[s]; }) == 0) return;

  enter_stage(exec, "restructure");
  analysis.graph.shed_predecessors();
  Recipe recipe = recipe_of(analysis, stretch, near);
  recipe.loops = Loops::Uniformise;
  recipe.uniform_rate = uniform_rate(analysis, stretch, moving);
  System system = make_system(exec, model, recipe);
  system.rows.error *= 1 / (kRateHeadroom - 1) / 2 + 1;  // The loop is a difference, of a rate and one sum of weights.
  const auto row = system.row_of_state.view();
  const Index rows = system.rows.states;
  const Buffer<double> gained = expanded(exec, std::exchange(system.constant, Buffer<double>::zeros(exec, rows)));
  const Segments segments = make_segments(exec, system, question.settings.layout);
  enter_stage(exec, "solve");
  const Estimate end = estimate_rows(analysis, system, answer);
  Set wanted_rows(exec, rows);
  for_each(exec, model.states, [=, out = wanted_rows.view()] SQUALL_DEVICE(Index state) {
    if (row[state] != kNone) out[row[state]] = wanted[state];
  });
  const bool leaks = maximum(exec, rows, [leak = system.leak.view()] SQUALL_DEVICE(Index i) { return leak[i]; }) > 0;
  SolveSettings settings = question.settings;
  settings.precision /= 2;
  const Bounds unseen{0, question.wanted == nullptr ? 0 : kPoissonTail * most_at_stake(exec, stretch, answer)};
  for_each(exec, model.states, [=, values = answer.values.view()] SQUALL_DEVICE(Index s) {
    if (moves[s] != 0) values[s] = unseen;
  });
  const Id watched = question.variants == nullptr ? kNone : system.row_of_state.read(question.variants->state);
  std::vector<Bounds> watched_sums(watched == kNone ? 0 : question.variants->lengths.size(), unseen);
  for (const bool cumulative : {false, true}) {
    const Span<const double> start = (cumulative ? gained : end.values).view().slice(0, rows);
    if (maximum(exec, rows, [=] SQUALL_DEVICE(Index i) { return start[i]; }) == 0) continue;
    Uniformisation terms(exec, segments, {system.band_start.view(), static_cast<Index>(lesser(horizon, 1e18))}, leaks,
                         start, watched);
    const auto sum_until = [&](Ball length) {
      return terms.sum(PoissonWeights(length * Ball{recipe.uniform_rate, 0}, cumulative), wanted_rows.view(), settings);
    };
    const double error = (cumulative ? reward_error(stretch) : end.relative) + 2 * kRounding;
    const double absolute = cumulative ? 0 : end.absolute;
    for (std::size_t i = 0; i < watched_sums.size(); ++i)
      watched_sums[i] =
          plus(watched_sums[i], widened(sum_until(question.variants->lengths[i]).read(watched), error, absolute));
    if (watched != kNone) continue;
    const Buffer<Bounds> series = sum_until(stretch.length);
    for_each(exec, model.states, [=, part = series.view(), values = answer.values.view()] SQUALL_DEVICE(Index state) {
      if (row[state] == kNone) return;
      values[state] = plus(values[state], widened(part[row[state]], error, absolute));
    });
  }
  if (watched != kNone) question.variants->values.assign(watched_sums.begin(), watched_sums.end());
}

}  // namespace squall::kernels::SQUALL_BACKEND
