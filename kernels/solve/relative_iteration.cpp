// Relative value iteration, which guesses the vector h behind the bounds on a gain.
//
// The first lane holds h for an assumed gain. The second holds the time that has passed, row by row, so the ratio of
// the lanes' drifts corrects the gain under Gauss-Seidel too. Damping removes periodicity. Where choices are stiff,
// policy iteration guesses h.
#include "kernels/solve/relative_iteration.hpp"

#include "kernels/matrix/bellman.hpp"
#include "kernels/solve/elimination.hpp"
#include "kernels/solve/extrapolation.hpp"
#include "kernels/solve/gain_policies.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

constexpr Index kEarlySweeps = 160;
constexpr Index kEarlySpacing = 4;
constexpr Index kMostSweeps = 1 << 24;
constexpr Index kSweepsBeforePolicies = 1024;
constexpr double kSweptPerEliminated = 32;

struct DriftSweeps {
  struct State {
    Index left;
    Id swept = 0;
  };
  static constexpr Index kGrain = kSweepGrain;

  SegmentsView matrix;
  Bounds* vectors[2];
  bool gauss_seidel;
  Id saturation;
  Span<const double> duration;
  Span<const double> charge;  ///< The assumed gain times the duration.
  bool maximise;

  [[nodiscard]] SQUALL_DEVICE Range<Id> part(const State& state) const {
    return gauss_seidel ? part_from(state.swept, {0, matrix.rows}, saturation) : Range<Id>{0, matrix.rows};
  }
  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    return state.left == 0 ? 0 : sweep_width(matrix, part(state));
  }
  SQUALL_DEVICE void round(State& state, Share share) const {
    const Bounds* const x = state.left % 2 == 0 ? vectors[0] : vectors[1];
    Bounds* const next = state.left % 2 == 0 ? vectors[1] : vectors[0];
    const double damping = gauss_seidel ? 0.97 : 0.9;  // Sweeping in place breaks most periods by itself.
    bellman_sweep(
        matrix, Newest{x, gauss_seidel ? next - x : 0, state.swept}, maximise, part(state), share,
        [&](Id row, Pair value) {
          store(next[row], damping * (value + Pair{-charge[row], duration[row]}) + (1 - damping) * load(x[row]));
        });
  }
  SQUALL_DEVICE void advance(State& state) const {
    state.swept = part(state).last % matrix.rows;
    if (state.swept == 0) --state.left;
  }
};

/// Shifts each component so that its first row holds 0. With `correct`, the shift also corrects the assumed gain.
void recentre(Executor& exec, const Components& components, Span<Bounds> x, Span<double> charge, bool correct) {
  const Buffer<Bounds> drifts = tabulate<Bounds>(exec, components.first_row.size - 1,
                                                 [=] SQUALL_DEVICE(Index c) { return x[components.first_row[c]]; });
  for_each(exec, charge.size, [=, drift_of = drifts.view()] SQUALL_DEVICE(Index row) {
    const Bounds drift = drift_of[components.of_row[row]];
    const double correction = correct && drift.upper > 0 ? drift.lower / drift.upper : 0;
    const double time = x[row].upper - drift.upper;
    x[row] = {x[row].lower - drift.lower - correction * time, time};
    charge[row] += correction * components.duration[row];
  });
}

/// Tries policy iteration each time that the sweeps have doubled, with a share of the work that they have cost.
struct PolicyAttempts {
  Executor& exec;
  const System& system;
  const Components& components;
  double error;
  bool maximise;
  const SolveSettings& settings;
  Index due = kSweepsBeforePolicies;
  Buffer<Bounds> guess{};  ///< Starts as h, and carries on from one attempt to the next.

  std::optional<Gains> attempt(Span<const Bounds> h, Index sweeps) {
    if (sweeps < due) return std::nullopt;
    due = 2 * sweeps;
    if (guess.empty()) {
      guess = Buffer<Bounds>(exec, h.size);
      exec.copy(guess.view().data, h.data, h.size * sizeof(Bounds));
    }
    const double sweep_cost = greater(static_cast<double>(system.rows.targets.size() + h.size), kRoundCost / 4);
    const double budget = 512 * kRoundCost + static_cast<double>(sweeps) * sweep_cost / kSweptPerEliminated;
    return gains_by_policies(exec, system, components, guess.view(), error, maximise, settings, budget);
  }
};

Buffer<Id> layer_of_rows(Executor& exec, const System& system) {
  return tabulate<Id>(exec, system.rows.states, [first = system.first_row.view()] SQUALL_DEVICE(Index row) {
    Index low = 0;
    for (Index high = first.size - 1; high - low > 1;) {
      const Index middle = (low + high) / 2;
      (first[middle] <= row ? low : high) = middle;
    }
    return low;
  });
}

}  // namespace

Gains long_run_gains(Executor& exec, const System& system, Span<const double> duration, bool maximise,
                     const SolveSettings& settings) {
  const Segments segments = make_segments(exec, system, settings.layout);
  enter_stage(exec, "solve");
  const Id rows = system.rows.states;
  const bool chain = system.rows.deterministic();
  Buffer<Bounds> x = make_vector_pair(exec, rows, {1, 0});
  auto charge = Buffer<double>::zeros(exec, rows);
  // With choices, the assumed gain must not sway which is best, and under Gauss-Seidel it would.
  const bool gauss_seidel = chain && settings.method != Method::Jacobi;
  const DriftSweeps sweeps{segments.view, {x.view().data, x.view().data + rows + 1},
                           gauss_seidel,  exec.saturation(),
                           duration,      charge.view(),
                           maximise};
  const Buffer<Id> of_row = layer_of_rows(exec, system);
  const Components components{system.first_row.view(), of_row.view(), duration};
  const Span<Bounds> h = x.view().slice(0, rows);

  Gains gains{Buffer<Bounds>(exec, system.layer_number.size()), Buffer<Id>::zeros(exec, rows)};
  const auto gain = gains.gain.view();
  Buffer<double> widths = tabulate<double>(exec, gain.size, [] SQUALL_DEVICE(Index) { return kInfinity; });
  // A chain has another method to fall back on, so it needs less patience.
  Index judge_at = chain ? greater<Index>(256, static_cast<Index>(8 * std::sqrt(rows))) : 1 << 19;
  PolicyAttempts policies{exec, system, components, segments.error, maximise, settings};
  Extrapolation extrapolation({.upper_share = 0, .tiny = 1e30, .floor = -kInfinity});
  try {
    for (Index done = 0;;) {
      // Even, so that the values end in the first vector. Damped sweeps have no period for it to match.
      const Index spacing = done < kEarlySweeps ? kEarlySpacing : Extrapolation::spacing_after(done);
      const auto sweep = [&](bool correct) {
        exec.run(sweeps, {spacing});
        recentre(exec, components, h, charge.view(), correct);
        done += spacing;
        exec.monitor().count("sweeps", static_cast<double>(spacing));
      };
      extrapolation.reset();
      while (done != 0 && settings.method == Method::Auto && !extrapolation.record(exec, h)) sweep(false);
      sweep(true);
      bound_gains(exec, system, components, h, segments.error, maximise, gains);
      const bool judge = done >= judge_at;
      const auto width = widths.view();
      const double open = maximum(exec, gain.size, [=, aim = settings] SQUALL_DEVICE(Index c) {
        const double now = gain[c].upper - gain[c].lower;
        if (is_precise(gain[c], aim)) return 0;
        const bool shrinking = !judge || now < 0.8 * width[c];
        if (judge) width[c] = now;
        return shrinking ? 2 : 1;
      });
      gains.stalled = open != 0;
      if (!chain && gains.stalled) {
        if (auto found = policies.attempt(h, done)) return std::move(*found);
      }
      if (open < 2 || done > kMostSweeps) return gains;
      if (judge) judge_at = 2 * done;
      exec.monitor().poll();
    }
  } catch (const Cancelled&) {
    if (!exec.monitor().grant_grace()) throw;
    bound_gains(exec, system, components, h, segments.error, maximise, gains);  // Any h gives true bounds.
    gains.stalled = false;
    return gains;
  }
}

}  // namespace squall::kernels::SQUALL_BACKEND
