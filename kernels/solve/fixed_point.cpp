// Drives the layer sweeps, and helps where a layer is slow: by extrapolating, and by trying elimination with a share of
// the work that the sweeps have cost so far. Whichever suits the layer wins, at a bounded price for the other.
#include "kernels/solve/fixed_point.hpp"

#include "kernels/graph/sets.hpp"
#include "kernels/solve/extrapolation.hpp"
#include "kernels/solve/layer_sweeps.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// For each entry that elimination may write, the sweeps must have read this many.
constexpr double kSweptPerEliminated = 96;
/// The same where there are choices, as several policies must then be evaluated.
constexpr double kSweptPerEliminatedPolicy = kOnGpu ? 96 : 256;
/// Elimination may always take this many rounds, which is enough for a small component.
constexpr double kFreeRounds = 64;
constexpr Index kSweepsBeforeElimination = kOnGpu ? 512 : 128;

constexpr Index kSweepsOfCopies = kOnGpu ? 4096 : 512;

double largest_gap(Executor& exec, Span<const Bounds> x, double tiny) {
  return maximum(exec, x.size, [=] SQUALL_DEVICE(Index i) { return relative_gap(x[i], tiny); });
}

double inner_entries(Executor& exec, const ChoicesView& system, Range<Id> rows) {
  return static_cast<double>(sum(exec, rows.size(), [=] SQUALL_DEVICE(Index i) {
    Index inner = 0;
    for (const Index entry : system.entries_of_state(rows.first + i)) inner += rows.contains(system.targets[entry]);
    return inner;
  }));
}

class SlowLayer {
 public:
  SlowLayer(Executor& exec, const System& system, const LayerSweeps& sweeps, Id largest_component, bool extrapolate)
      : exec_(exec),
        system_(system),
        sweeps_(sweeps),
        largest_component_(largest_component),
        extrapolate_(extrapolate),
        extrapolation_({.upper_share = 1, .tiny = sweeps.tiny, .floor = 0}, 1U << sweeps.matrix.copy_bits) {}

  /// Returns false if this is beyond what copies can do together.
  bool help(SweepState& state) {
    if (state.next_layer != layer_) meet(state);
    const bool coarse = state.phase == Phase::Coarse;
    const Span<Bounds> x{sweeps_.vectors[state.current], sweeps_.matrix.rows};
    state.phase = Phase::Sweep;
    if (sweeps_.matrix.copy_bits != 0 && (coarse || state.sweeps >= eliminate_at_)) return false;
    if (coarse ? !refined_ : state.sweeps >= eliminate_at_) {
      eliminate_at_ = 3 * state.sweeps;
      refined_ = coarse;
      if (try_elimination(state, x, coarse ? 16 : 1)) return true;
    }
    if (coarse) {  // Nothing better can be had, so accept whatever the next check proves.
      state.allowance = kInfinity;
      LayerSweeps::begin_check(state);
      return true;
    }
    if (!extrapolate_) {
      state.pause_at = eliminate_at_;
      return true;
    }
    if (state.margin != margin_) extrapolation_.reset();
    margin_ = state.margin;
    if (extrapolation_.record(exec_, x.slice(state.rows.first, state.rows.size())) || spacing_ == 0) {
      spacing_ = Extrapolation::spacing_after(state.sweeps);
    }
    state.pause_at = state.sweeps + spacing_;
    return true;
  }

 private:
  void meet(const SweepState& state) {
    layer_ = state.next_layer;
    const Choices& rows = system_.rows;
    const Id bits = sweeps_.matrix.copy_bits;
    const auto choice = [&](Id row) {
      return rows.deterministic() ? row >> bits : rows.first_choice.read(row >> bits);
    };
    const Range<Id> choices{choice(state.rows.first), choice(state.rows.last)};
    const auto entries =
        static_cast<double>(rows.first_entry.read(choices.last) - rows.first_entry.read(choices.first));
    sweep_cost_ = greater(entries + state.rows.size(), kOnGpu ? 4 * kRoundCost : 0);
    const double inner = bits != 0 ? entries : inner_entries(exec_, rows.view(), state.rows);
    policy_size_ = (inner / choices.size() + 1) * state.rows.size();
    // Elimination reads the entries that leave the layer once, and the sweeps every time.
    const bool at_once = !extrapolate_ || 8 * inner < entries;
    eliminate_at_ = at_once ? 0 : bits != 0 ? kSweepsOfCopies : kSweepsBeforeElimination;
    spacing_ = 0;
    refined_ = false;
    extrapolation_.reset();
  }

  bool try_elimination(SweepState& state, Span<Bounds> x, double effort) {
    const double budget =
        effort * (kFreeRounds * kRoundCost +
                  static_cast<double>(state.sweeps) * sweep_cost_ /
                      (system_.rows.deterministic() ? kSweptPerEliminated : kSweptPerEliminatedPolicy));
    if (budget < 3 * policy_size_) return false;
    const Span<Bounds> own = x.slice(state.rows.first, state.rows.size());
    const std::size_t bytes = own.size * sizeof(Bounds);
    Buffer<Bounds> before(exec_, own.size);
    exec_.copy(before.view().data, own.data, bytes);
    const LayerProblem problem{system_.rows.view(), system_.constant.view(), system_.leak.view(), state.rows, x,
                               sweeps_.error,       largest_component_,      sweeps_.tiny};
    double margin = 0;
    const Attempt attempt = iterate_policies(exec_, problem, sweeps_.maximise, state.allowance, budget, margin);
    if (attempt == Attempt::Failed) {
      exec_.copy(own.data, before.view().data, bytes);
      return false;
    }
    extrapolation_.reset();
    if (attempt == Attempt::Advanced) {  // Sweeps carry each better choice further than a round of improvement does.
      eliminate_at_ = state.sweeps + state.sweeps / 2;
      state.pause_at = state.sweeps + 1;
      return true;
    }
    if (attempt == Attempt::Guessed) {
      state.margin = margin;
      state.pause_at = state.sweeps + 16;
      LayerSweeps::begin_check(state);
      return true;
    }
    exec_.copy(sweeps_.vectors[state.current ^ 1] + state.rows.first, own.data, bytes);
    state.spent = greater(state.spent, largest_gap(exec_, own, sweeps_.tiny));
    state.phase = Phase::Begin;
    return true;
  }

  Executor& exec_;
  const System& system_;
  const LayerSweeps& sweeps_;
  Id largest_component_;
  bool extrapolate_;
  Extrapolation extrapolation_;
  Id layer_ = kNone;
  double sweep_cost_ = 0;
  double policy_size_ = 0;
  Index eliminate_at_ = 0;
  Index spacing_ = 0;
  double margin_ = 0;
  bool refined_ = false;
};

/// Leaves true bounds in the first vector, however far the sweeps came: each side of the layer in hand is kept if it
/// passes the inductive check alone, and the acyclic layers above it are worked out from that.
void salvage(Executor& exec, const LayerSweeps& sweeps, SweepState state, double ceiling) {
  if (state.phase == Phase::Done) return;
  const Range<Id> layer = state.rows;
  const Bounds* const newest = sweeps.vectors[state.current];
  auto failures = Buffer<Flag>::zeros(exec, 2);
  const auto failed = failures.view();
  exec.for_shares(sweep_width(sweeps.matrix, layer), [=] SQUALL_DEVICE(Share share) {
    bellman_sweep(sweeps.matrix, Previous<Bounds>{newest}, sweeps.maximise, layer, share, [&](Id row, Pair value) {
      const Bounds next = widened(bounds_in(value), sweeps.error);
      if (!(next.lower >= newest[row].lower)) raise_flag(failed[0]);
      if (!(next.upper <= newest[row].upper)) raise_flag(failed[1]);
    });
  });
  for_each(exec, sweeps.matrix.rows - layer.first, [=] SQUALL_DEVICE(Index i) {
    const Index row = layer.first + i;
    const bool begun = row < layer.last;
    sweeps.vectors[0][row] = sweeps.vectors[1][row] = {begun && failed[0] == 0 ? newest[row].lower : 0,
                                                       begun && failed[1] == 0 ? newest[row].upper : ceiling};
  });
  state.phase = Phase::Begin;
  state.hurried = 1;
  exec.run(sweeps, state);
}

/// Joins neighbouring bands that one thread would sweep anyway, as each costs a round.
Buffer<Id> joined_bands(Executor& exec, const System& system, Id copy_bits) {
  if (system.band_start.empty()) return {};
  const Set layer_starts = set_of(exec, system.first_row, Index{system.rows.states} + 1);
  Buffer<Id> kept = select(exec, system.band_start.size(),
                           [start = system.band_start.view(), of_layer = layer_starts.view(),
                            grain = kSweepGrain >> copy_bits] SQUALL_DEVICE(Index band) {
                             return of_layer[start[band]] != 0 || start[band] / grain != start[band - 1] / grain ||
                                    start[band + 1] - start[band] >= grain;
                           });
  for_each(exec, kept.size(), detail::LookUp{kept.view(), system.band_start.view()});
  return kept;
}

/// Empty if the copies cannot be solved together.
Buffer<Bounds> iterate(Executor& exec, const System& system, const Segments& segments, const FixedPoint& problem,
                       const SolveSettings& settings) {
  enter_stage(exec, "solve");
  const Id rows = segments.view.rows;
  const Buffer<Id> first_row =
      tabulate<Id>(exec, system.first_row.size(),
                   [first = system.first_row.view(), bits = segments.view.copy_bits] SQUALL_DEVICE(Index i) {
                     return first[i] << bits;
                   });
  Buffer<Bounds> x = make_vector_pair(exec, rows, {1, 1});
  const bool automatic = settings.method == Method::Auto;
  // Jacobi sweeps keep symmetric choices exactly tied, which extrapolation and policy iteration both gain much from.
  // Only sweeps in place that follow the flow of the values gain more.
  const bool gauss_seidel =
      automatic ? system.rows.deterministic() || !system.band_start.empty() : settings.method == Method::GaussSeidel;
  // A method asked for by name is helped only as a last resort. Under Jacobi sweeps the best choices take a while to
  // settle, and a guess before that does harm.
  const Index first_pause = !automatic ? 1 << 16 : gauss_seidel ? kEarlyPause : kLatePause;
  const Buffer<Id> bands = joined_bands(exec, system, segments.view.copy_bits);
  const LayerSweeps sweeps{segments.view,
                           first_row.view(),
                           system.layer_number.view(),
                           bands.view(),
                           {x.view().data, x.view().data + rows + 1},
                           gauss_seidel,
                           exec.saturation(),
                           problem.maximise,
                           segments.error,
                           settings.precision,
                           settings.tiny(),
                           first_pause};
  SlowLayer slow(exec, system, sweeps, problem.largest_component, automatic);
  for (Bounds* vector : sweeps.vectors) {
    if (!problem.start.empty()) exec.copy(vector, problem.start.data, rows * sizeof(Bounds));
  }
  SweepState state;
  state.warm = !problem.start.empty();
  state.cyclic_layers_left = static_cast<Id>(sum(
      exec, sweeps.layer_number.size, [number = sweeps.layer_number] SQUALL_DEVICE(Index i) { return number[i] % 2; }));
  try {
    for (exec.run_on(sweeps, state); state.phase != Phase::Done; exec.run_on(sweeps, state)) {
      LayerSweeps::report(state, exec.monitor());
      if (!slow.help(state)) return {};
      exec.monitor().poll();
    }
  } catch (const Cancelled&) {
    if (!exec.monitor().grant_grace()) throw;
    salvage(exec, sweeps, state, problem.ceiling);
  }
  exec.monitor().count("sweeps", static_cast<double>(state.all_sweeps));
  exec.monitor().count("layers", static_cast<double>(sweeps.layer_number.size));
  return x;
}

}  // namespace

Buffer<Bounds> solve_system(Executor& exec, const System& system, const FixedPoint& problem,
                            const SolveSettings& settings) {
  return iterate(exec, system, make_segments(exec, system, settings.layout), problem, settings);
}

std::optional<Buffer<Bounds>> solve_copies(Executor& exec, const System& system, const Segments& copies,
                                           const FixedPoint& problem, const SolveSettings& settings) {
  Buffer<Bounds> solution = iterate(exec, system, copies, problem, settings);
  return solution.empty() ? std::nullopt : std::optional(std::move(solution));
}

}  // namespace squall::kernels::SQUALL_BACKEND
