// The loop that solves a System layer by layer, and decides on the device when each is done.
//
// A layer of single rows takes one sweep, rounded outward. A layer with cycles is iterated, with each lower value
// lowered and each upper value raised by a small margin at every step. Nothing is assumed of those iterates. A check
// sweep then tests F(lower) >= lower and F(upper) <= upper, with rounding against it. F is monotone and iterating it
// from anywhere converges to the solution, so the solution lies between two such vectors.
#pragma once

#include "kernels/matrix/bellman.hpp"
#include "kernels/solve/enclosure.hpp"
#include "kernels/solve/policy_iteration.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The sweeps after which a layer first asks the host for help.
inline constexpr Index kEarlyPause = 12;
inline constexpr Index kLatePause = 40;

enum class Phase : Id {
  Begin,  ///< An empty round, to step to the next layer.
  Direct,
  Sweep,
  Check,
  Done,
  // The host is asked for help:
  Slow,    ///< The layer has used its sweeps.
  Coarse,  ///< Its bounds hold, but rounding keeps them too far apart.
};

struct SweepState {
  Phase phase = Phase::Begin;
  Id next_layer = 0;
  Range<Id> rows{};
  Id swept = 0;       ///< The rows of the layer that this sweep has done.
  Id first_band = 0;  ///< Of the layer.
  Id band = 0;
  Id cyclic_layers_left = 0;
  Id current = 0;  ///< The vector that holds the newest values.
  Id moving = 0;
  Id violated = 0;
  Id warm = 0;     ///< The vectors start with a guess, which may pass the check as it is.
  Id hurried = 0;  ///< Layers with cycles are passed over.
  Index all_sweeps = 0;
  Index sweeps = 0;  ///< Of this layer.
  Index pause_at = 0;
  Index check_at = 0;
  double margin = 0;
  double gap = 0;        ///< The layer's largest relative gap, as the last check found it.
  double spent = 0;      ///< The same for all layers below.
  double allowance = 0;  ///< What this layer may add.
};

struct LayerSweeps {
  using State = SweepState;
  static constexpr Index kGrain = kSweepGrain;

  SegmentsView matrix;
  Span<const Id> first_row;
  Span<const Id> layer_number;
  /// If given, these are the parts of a Gauss-Seidel sweep. Most values flow from one to the next, so threads lose
  /// little by sharing one.
  Span<const Id> band_start;
  Bounds* vectors[2];
  bool gauss_seidel;
  Id saturation;
  bool maximise;
  double error;
  double precision;
  double tiny;
  Index first_pause;

  [[nodiscard]] SQUALL_DEVICE Range<Id> part(const State& state) const {
    if (!gauss_seidel || state.phase != Phase::Sweep) return state.rows;
    if (band_start.empty()) return part_from(state.rows.first + state.swept, state.rows, saturation);
    return {band_start[state.band] << matrix.copy_bits, band_start[state.band + 1] << matrix.copy_bits};
  }
  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    return state.phase >= Phase::Done ? 0 : state.phase == Phase::Begin ? 1 : sweep_width(matrix, part(state));
  }

  SQUALL_DEVICE void round(State& state, Share share) const {
    const Phase phase = state.phase;
    if (phase == Phase::Begin) return;
    Bounds* const x = state.current == 0 ? vectors[0] : vectors[1];
    Bounds* const other = state.current == 0 ? vectors[1] : vectors[0];
    const double margin = state.margin;
    const double step_error = error;
    const double floor = tiny;
    const Pair stretch{1 - margin, 1 + margin};
    const Pair shift{-margin * floor, margin * floor};
    bool unsettled = false;
    double gap = 0;
    const Range<Id> rows = part(state);
    const Newest source{x, gauss_seidel && phase == Phase::Sweep ? other - x : 0, rows.first};
    Pair excess{};
    bellman_sweep(
        matrix, source, maximise, rows, share, [&](Id row, Pair value) __attribute__((always_inline)) {
          if (phase == Phase::Sweep) {
            const Pair next = most(Pair{}, value * stretch + shift);
            const Pair change = next + -1.0 * load(x[row]);
            // Once nothing moves by half the margin, the check will pass.
            excess = most(excess, most(change, -1.0 * change) + (-margin / 2) * (next + floor));
            store(other[row], next);
          } else if (phase == Phase::Direct) {
            x[row] = other[row] = widened(bounds_in(value), step_error);
          } else {
            const Bounds old = x[row];
            const Bounds next = widened(bounds_in(value), step_error);
            unsettled |= !(next.lower >= old.lower && next.upper <= old.upper);
            gap = greater(gap, relative_gap(old, floor));
            other[row] = old;
          }
        });
    unsettled |= bounds_in(excess).lower > 0 || bounds_in(excess).upper > 0;
    merge_any(phase == Phase::Sweep ? state.moving : state.violated, unsettled);
    if (phase == Phase::Check) merge_max(state.gap, gap);
  }

  SQUALL_DEVICE void advance(State& state) const {
    if (state.phase == Phase::Sweep) {
      state.swept = (state.swept + part(state).size()) % state.rows.size();
      state.band = state.swept == 0 ? state.first_band : state.band + 1;
      if (state.swept != 0) return;
      state.current ^= 1;
      ++state.all_sweeps;
      if (++state.sweeps >= state.check_at || state.moving == 0) {
        begin_check(state);
      } else if (state.sweeps >= state.pause_at) {
        state.phase = Phase::Slow;
      }
      state.moving = 0;
    } else if (state.phase == Phase::Check) {
      judge(state);
    } else {
      if (state.phase == Phase::Direct) state.spent += 2 * error;
      begin_layer(state);
    }
  }

  static void report(const State& state, Monitor& monitor) {
    if (state.gap > 0) monitor.set_gap(state.gap);
  }

  SQUALL_HD static void begin_check(State& state) {
    state.phase = Phase::Check;
    state.gap = 0;
    state.violated = 0;
  }

 private:
  SQUALL_DEVICE void judge(State& state) const {
    const double added = state.gap - state.spent;
    const bool proven = state.violated == 0;
    if (proven && added <= state.allowance) {
      state.spent = greater(state.spent, state.gap);
      begin_layer(state);
      return;
    }
    state.phase = state.sweeps >= state.pause_at ? Phase::Slow : Phase::Sweep;
    state.check_at = greater<Index>(32, 2 * state.sweeps);
    if (state.sweeps == 0) return;  // A guess says nothing of the margin.
    if (proven && state.margin <= least_margin(error)) state.phase = Phase::Coarse;
    // The gap is the margin times the steps that a run takes. Early checks learn that while values still move.
    if (added > state.allowance / 2) {
      state.margin = greater(least_margin(error), state.margin * greater(1.0 / 64, state.allowance / (8 * added)));
    }
  }

  SQUALL_DEVICE void begin_layer(State& state) const {
    if (state.next_layer == layer_number.size) {
      state.phase = Phase::Done;
      return;
    }
    const Id layer = state.next_layer++;
    state.rows = {first_row[layer], first_row[layer + 1]};
    state.phase = Phase::Direct;
    if (layer_number[layer] % 2 == 0) return;
    state.phase = state.hurried != 0 ? Phase::Begin : Phase::Sweep;
    if (state.hurried != 0) return;
    if (state.warm != 0) begin_check(state);
    while (!band_start.empty() && band_start[state.first_band] << matrix.copy_bits != state.rows.first)
      ++state.first_band;
    state.band = state.first_band;
    state.sweeps = 0;
    // Help costs many sweeps of a small layer.
    const bool small = state.rows.size() < (kOnGpu ? saturation : 64);
    state.pause_at = small && first_pause < kLatePause ? kLatePause : first_pause;
    state.check_at = 32;
    state.allowance = greater(precision - state.spent, precision / 16) / state.cyclic_layers_left--;
    state.margin = greater(least_margin(error), state.allowance / 512);
  }
};

}  // namespace squall::kernels::SQUALL_BACKEND
