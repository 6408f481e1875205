// The Bellman step that every iterative method shares. On a deterministic system it is the matrix-vector product.
#pragma once

#include <cstddef>
#include <type_traits>

#include "kernels/matrix/long_rows.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Rows worth waking a CPU thread for.
inline constexpr Index kSweepGrain = 1024;

/// The streams of the whole segments that hold `rows`.
SQUALL_HD inline Range<Index> streams_of(const SegmentsView& matrix, Range<Id> rows) {
  const Index per_row = matrix.streams_per_row();
  return {rows.first * per_row / kStreamsPerSegment * kStreamsPerSegment,
          divide_up(rows.last * per_row, kStreamsPerSegment) * kStreamsPerSegment};
}

/// The number of items in a round that sweeps `rows`. On the GPU, each 32 stand for a piece and a segment.
SQUALL_HD inline Index sweep_width(const SegmentsView& matrix, Range<Id> rows) {
  if (!kOnGpu || rows.size() == 0) return rows.size();
  return greater(Index{detail::pieces_of(matrix, rows).size()} * kStreamsPerSegment, streams_of(matrix, rows).size());
}

/// A Gauss-Seidel sweep takes its rows in parts, a round each. This is the part that starts at row `first`.
/// `least` rows keep every thread busy.
SQUALL_HD inline Range<Id> part_from(Id first, Range<Id> rows, Id least) {
  const Id size = greater(least, rows.size() / 64);
  return {first, rows.last - first < 2 * size ? rows.last : first + size};
}

/// Two vectors in one array, which sweeps write by turns. Each ends with the factor for the constants.
inline Buffer<Bounds> make_vector_pair(Executor& exec, Index rows, Bounds factor) {
  auto both = Buffer<Bounds>::zeros(exec, 2 * (rows + 1));
  both.write(rows, factor);
  both.write(2 * rows + 1, factor);
  return both;
}

/// The vector that a Jacobi sweep reads. `Cell` is double or Bounds.
template <class Cell>
struct Previous {
  const Cell* values;
  [[nodiscard]] SQUALL_DEVICE const Cell& at(Id column, Range<Id> /*own*/) const { return values[column]; }
};

/// Asks for a conditional move, where a branch would be mispredicted.
SQUALL_DEVICE SQUALL_INLINE bool unpredictable(bool condition) {
#ifdef __CUDACC__
  return condition;
#else
  return __builtin_expect_with_probability(condition, true, 0.5);
#endif
}

/// The vectors that a Gauss-Seidel sweep reads. It takes a fresh value only where one is sure to be there: from an
/// earlier part, or from the rows that this thread has just done. So threads never race, and a sweep is the same map
/// every time, which extrapolation depends on.
struct Newest {
  const Bounds* old;
  std::ptrdiff_t fresh;  ///< How far the fresh vector lies from the old one, in the same array.
  Id part_first;
  [[nodiscard]] SQUALL_DEVICE const Bounds& at(Id column, Range<Id> own) const {
    const Bounds* vector = unpredictable(column < part_first) ? old + fresh : old;
    if (!kOnGpu) vector = unpredictable(column - own.first < own.size()) ? old + fresh : vector;
    return vector[column];
  }
};

namespace detail {

template <class Source, Coding kCoding, bool kChoices>
struct RowReader : LongRows<Source, kChoices> {
  using Base = LongRows<Source, kChoices>;
  using Base::join, Base::kTogether, Base::matrix, Base::maximise, Base::neutral, Base::own_first, Base::x;
  using typename Base::Value;

  // What each entry needs is copied, and so stays in registers.
  Span<const Id> all_words = matrix.columns;
  Span<const double> all_values = matrix.values;
  Id code_bits = matrix.code_bits;
  int constant_distance = matrix.constant_distance();
  Id constant_column = matrix.rows;

  [[nodiscard]] SQUALL_DEVICE SQUALL_INLINE Value stream(Id row, Range<Index> slots, Id step) const {
    using Count = std::conditional_t<kOnGpu, int, std::ptrdiff_t>;  // A GPU sets long rows apart.
    Value best = neutral();
    Value partial{};
    Index first = slots.first;
    for (auto left = static_cast<Count>(slots.last - first); left > 0; left -= kTogether * step) {
      const Id* const words = &all_words[first];
      Id columns[kTogether];
      double values[kTogether];
      Value inputs[kTogether];
      const auto present = [&](Id i) { return i == 0 || static_cast<Count>(i) * static_cast<Count>(step) < left; };
      for (Id i = 0; i < kTogether; ++i) columns[i] = present(i) ? read_once(words[i * step]) : 0;
      for (Id i = 0; i < kTogether; ++i) {
        if (!present(i)) continue;
        if constexpr (kCoding == Coding::Packed) {
          values[i] = all_values[columns[i] & ((1U << code_bits) - 1)];
          const int distance = static_cast<int>(columns[i]) >> code_bits;
          columns[i] = distance == constant_distance ? constant_column : row + distance;
        } else {
          const Index slot = first + i * step;
          values[i] = all_values[kCoding == Coding::Coded ? matrix.codes[slot] : slot];
        }
        inputs[i] = load(x.at(columns[i], {own_first, row}));
      }
      for (Id i = 0; i < kTogether; ++i) {
        if (!present(i)) continue;
        partial = partial + (kChoices ? fabs(values[i]) : values[i]) * inputs[i];
        if constexpr (kChoices) end_choice_if(values[i], maximise, partial, best);
      }
      first += kTogether * step;
    }
    return kChoices ? best : partial;
  }

#ifdef __CUDACC__
  template <class Update>
  __device__ SQUALL_INLINE void sweep(Range<Id> rows, Share share, const Update& update) const {
    const bool halved = matrix.streams_per_row() == 2;
    const Id half = halved ? lane() % 2 : 0;
    const Range<Index> streams = streams_of(matrix, rows);
    for (const Index index : Share{streams.first + share.first, streams.last, share.stride}) {
      const auto row = static_cast<Id>(halved ? index / 2 : index);
      const bool inside = rows.contains(row);
      const bool writes = inside && half == 0 && !matrix.is_long(row);
      Value value = stream(row, inside ? matrix.slots_of(row, half) : Range<Index>{}, matrix.streams());
      if (halved) value = join(value, from_lane(value, 1));
      if (writes) update(row, value);
    }
  }
#else
  template <class Update>
  SQUALL_INLINE void sweep(Range<Id> rows, Share share, const Update& update) {
    const Range<Id> own{static_cast<Id>(rows.first + share.first), static_cast<Id>(rows.first + share.last)};
    own_first = own.first;
    if (matrix.row_bits == 0) {
      for (const Id row : own) update(row, stream(row, {matrix.first_slot[row], matrix.first_slot[row + 1]}, 1));
      return;
    }
    for (const Id row : own) {
      Value value = matrix.is_long(row) ? this->some_choices(row, matrix.system.choices_of(row), 1) : neutral();
      for (Id half = 0; half < matrix.streams_per_row(); ++half) {
        value = join(value, stream(row, matrix.slots_of(row, half), kStreamsPerSegment));
      }
      update(row, value);
    }
  }
#endif
};

/// Neighbouring threads take the same row of neighbouring copies, so they read one index and a run of numbers.
template <class Source, class Update>
SQUALL_DEVICE SQUALL_INLINE void sweep_copies(const SegmentsView& matrix, Source x, bool maximise, Range<Id> rows,
                                              Share share, const Update& update) {
  using Value = decltype(load(x.at(0, {})));
  const Id bits = matrix.copy_bits;
  const Id first = kOnGpu ? rows.first / kStreamsPerSegment * kStreamsPerSegment : rows.first;
  for (const Index item : share) {
    const auto row = static_cast<Id>(first + item);
    if (!rows.contains(row)) continue;
    const Range<Id> own{static_cast<Id>(first + share.first), row};
    const Id copy = row & ((1U << bits) - 1);
    const Range<Id> choices = matrix.system.choices_of(row >> bits);
    Value best{};
    for (const Id choice : choices) {
      Value value = matrix.constant[Index{choice} << bits | copy] * load(x.at(matrix.rows, {}));
      for (const Index entry : matrix.system.entries_of(choice))
        value = value + matrix.system.weights[entry << bits | copy] *
                            load(x.at(matrix.system.targets[entry] << bits | copy, own));
      best = choice == choices.first ? value : maximise ? most(best, value) : least(best, value);
    }
    update(row, best);
  }
}

template <bool kChoices, class Source, class Update>
SQUALL_DEVICE SQUALL_INLINE void sweep_coded(const LongRows<Source, kChoices>& input, Range<Id> rows, Share share,
                                             const Update& update) {
  if (input.matrix.coding == Coding::Packed)
    return RowReader<Source, Coding::Packed, kChoices>{input}.sweep(rows, share, update);
  if (input.matrix.coding == Coding::Coded)
    return RowReader<Source, Coding::Coded, kChoices>{input}.sweep(rows, share, update);
  RowReader<Source, Coding::Wide, kChoices>{input}.sweep(rows, share, update);
}

template <bool kChoices, class Source, class Update>
SQUALL_DEVICE SQUALL_INLINE void sweep_rows(const LongRows<Source, kChoices>& input, Range<Id> rows, Share share,
                                            const Update& update) {
#ifdef __CUDACC__
  input.sweep_pieces(rows, share, update);
  if (input.matrix.row_bits == 5) {
    // A copy of the code that knows the usual layout needs half the instructions for a row.
    SegmentsView usual = input.matrix;
    usual.row_bits = 5;
    return sweep_coded<kChoices, Source>({usual, input.x, input.maximise}, rows, share, update);
  }
#endif
  sweep_coded(input, rows, share, update);
}

}  // namespace detail

/// Calls `update(row, value)` once for each of the `rows`, with its Bellman value, when called with all the shares of
/// sweep_width(matrix, rows). `x` has one more element than there are rows, by which the constants are multiplied.
template <class Source, class Update>
SQUALL_DEVICE SQUALL_INLINE void bellman_sweep(const SegmentsView& matrix, Source x, bool maximise, Range<Id> rows,
                                               Share share, const Update& update) {
  if (matrix.coding == Coding::Copies) return detail::sweep_copies(matrix, x, maximise, rows, share, update);
  if (matrix.system.first_choice.empty())
    return detail::sweep_rows<false, Source>({matrix, x, maximise}, rows, share, update);
  detail::sweep_rows<true, Source>({matrix, x, maximise}, rows, share, update);
}

}  // namespace squall::kernels::SQUALL_BACKEND
