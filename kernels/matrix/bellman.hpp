// The Bellman step that every iterative method shares. On a deterministic system it is the matrix-vector product.
#pragma once

#include <cstddef>
#include <type_traits>

#include "kernels/matrix/lanes.hpp"
#include "kernels/matrix/segments.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Rows worth waking a CPU thread for.
inline constexpr Index kSweepGrain = 1024;

/// The pieces of the long ones among `rows`. The host cannot look them up, and counts all.
SQUALL_HD SQUALL_INLINE Range<Id> pieces_of(const SegmentsView& matrix, [[maybe_unused]] Range<Id> rows) {
#ifdef __CUDA_ARCH__
  if (!matrix.pieces.first.empty()) return {matrix.pieces.first[rows.first], matrix.pieces.first[rows.last]};
#endif
  return {0, static_cast<Id>(matrix.pieces.row.size)};
}

/// The streams of the whole segments that hold `rows`.
SQUALL_HD inline Range<Index> streams_of(const SegmentsView& matrix, Range<Id> rows) {
  const Index per_row = matrix.streams_per_row();
  return {rows.first * per_row / kStreamsPerSegment * kStreamsPerSegment,
          divide_up(rows.last * per_row, kStreamsPerSegment) * kStreamsPerSegment};
}

/// The number of items in a round that sweeps `rows`. On the GPU, each 32 stand for a piece and a segment.
SQUALL_HD inline Index sweep_width(const SegmentsView& matrix, Range<Id> rows) {
  if (!kOnGpu || rows.size() == 0) return rows.size();
  return greater(Index{pieces_of(matrix, rows).size()} * kStreamsPerSegment, streams_of(matrix, rows).size());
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

/// `kDepth` is as many doubles as the registers have room for.
template <class Source, Coding kCoding, bool kChoices, Id kDepth>
struct RowReader {
  using Value = decltype(load(Source{}.at(0, {})));

  /// So many entries are read before any is used, so that a GPU thread has several loads in flight.
  static constexpr Id kTogether = !kOnGpu ? 1 : sizeof(Value) == sizeof(double) ? kDepth : 4;

  SegmentsView matrix;
  Source x;
  bool maximise;
  Id own_first = 0;

  /// What a row with no entries, or no choices, is worth.
  [[nodiscard]] SQUALL_DEVICE Value neutral() const {
    return Value{} + (!kChoices ? 0.0 : maximise ? -kInfinity : kInfinity);
  }
  /// Joins the values of two parts of a row.
  [[nodiscard]] SQUALL_DEVICE Value join(Value a, Value b) const {
    return !kChoices ? a + b : maximise ? most(a, b) : least(a, b);
  }

  [[nodiscard]] SQUALL_DEVICE SQUALL_INLINE Value stream(Id row, Range<Index> slots, Id step) const {
    using Count = std::conditional_t<kOnGpu, int, std::ptrdiff_t>;  // A GPU sets long rows apart.
    Value best = neutral();
    Value partial{};
    Index first = slots.first;
    for (auto left = static_cast<Count>(slots.last - first); left > 0; left -= kTogether * step) {
      const Id* const words = &matrix.columns[first];
      Id columns[kTogether];
      double values[kTogether];
      Value inputs[kTogether];
      const auto present = [&](Id i) { return i == 0 || static_cast<Count>(i * step) < left; };
      for (Id i = 0; i < kTogether; ++i) columns[i] = present(i) ? words[i * step] : 0;
      for (Id i = 0; i < kTogether; ++i) {
        if (!present(i)) continue;
        if constexpr (kCoding == Coding::Packed) {
          values[i] = matrix.values[columns[i] & ((1U << matrix.code_bits) - 1)];
          const int distance = static_cast<int>(columns[i]) >> matrix.code_bits;
          columns[i] = distance == matrix.constant_distance() ? matrix.rows : row + distance;
        } else {
          const Index slot = first + i * step;
          values[i] = matrix.values[kCoding == Coding::Coded ? matrix.codes[slot] : slot];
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

  /// Every `step`-th of some entries that stayed in the System.
  [[nodiscard]] SQUALL_DEVICE Value some_entries(Id row, Range<Index> entries, Id step) const {
    Value partial{};
    for (Index first = entries.first; first < entries.last; first += kTogether * step) {
      Id columns[kTogether];
      Value terms[kTogether];
      const auto present = [&](Id i) { return i == 0 || first + i * step < entries.last; };
      const auto entry = [&](Id i) { return present(i) ? first + i * step : first; };
      for (Id i = 0; i < kTogether; ++i) columns[i] = matrix.system.targets[entry(i)];
      for (Id i = 0; i < kTogether; ++i)
        terms[i] = matrix.system.weights[entry(i)] * load(x.at(columns[i], {own_first, row}));
      for (Id i = 0; i < kTogether; ++i) partial = partial + (present(i) ? terms[i] : Value{});
    }
    return partial;
  }

  [[nodiscard]] SQUALL_DEVICE Value constant_of(Id choice) const {
    return matrix.constant[choice] * load(x.at(matrix.rows, {}));
  }

  /// Every `step`-th of some choices that stayed in the System.
  [[nodiscard]] SQUALL_DEVICE Value some_choices(Id row, Range<Id> choices, Id step) const {
    Value best = neutral();
    for (Id choice = choices.first; choice < choices.last; choice += step)
      best = join(best, constant_of(choice) + some_entries(row, matrix.system.entries_of(choice), 1));
    return best;
  }

#ifdef __CUDACC__
  [[nodiscard]] __device__ Value join_lanes(Value own) const {
    for (Id distance = kWarp / 2; distance != 0; distance /= 2) own = join(own, from_lane(own, distance));
    return own;
  }

  [[nodiscard]] __device__ Value sum_as_warp(Id row, Range<Index> entries) const {
    Value total = some_entries(row, {entries.first + lane(), entries.last}, kWarp);
    for (Id distance = kWarp / 2; distance != 0; distance /= 2) total = total + from_lane(total, distance);
    return total;
  }

  /// The warp reads one of a row's `count` pieces: a choice a thread if those are short, and else an entry a thread.
  [[nodiscard]] __device__ Value read_piece(Id row, Index index, Index count) const {
    const auto part_of = [=]<class T>(Range<T> whole) {
      const auto size = static_cast<T>(divide_up(whole.size(), count));
      return Range<T>{whole.first + static_cast<T>(lesser<Index>(index * size, whole.size())),
                      whole.first + static_cast<T>(lesser<Index>((index + 1) * size, whole.size()))};
    };
    if constexpr (kChoices) {
      const Range<Id> choices = part_of(matrix.system.choices_of(row));
      if (matrix.system.first_entry.between(choices.first, choices.last).size() < Index{kWarp} * choices.size())
        return join_lanes(some_choices(row, {choices.first + lane(), choices.last}, kWarp));
      Value best = neutral();
      for (const Id choice : choices)
        best = join(best, constant_of(choice) + sum_as_warp(row, matrix.system.entries_of(choice)));
      return best;
    } else {
      return (index == 0 ? constant_of(row) : Value{}) + sum_as_warp(row, part_of(matrix.system.entries_of(row)));
    }
  }

  /// True, with the row's `value`, for the warp that finishes the row. The pieces are always joined in the same order.
  __device__ bool take_piece(Id piece, Id row, Value& value) const {
    const Pieces& pieces = matrix.pieces;
    const Range<Id> all = pieces_of(matrix, {row, row + 1});
    value = read_piece(row, piece - all.first, all.size());
    if (all.size() == 1) return true;
    const auto stored = [&](Id which) -> Value& { return reinterpret_cast<Value&>(pieces.value[which]); };
    bool last = false;
    if (lane() == 0) {
      stored(piece) = value;
      __threadfence();
      last = atomicInc(&pieces.finished[all.first], all.size() - 1) == all.size() - 1;
    }
    if (!__any_sync(kWholeWarp, last)) return false;
    __threadfence();
    value = neutral();
    for (Id other = all.first + lane(); other < all.last; other += kWarp) value = join(value, stored(other));
    value = join_lanes(value);
    return true;
  }

  template <class Update>
  __device__ SQUALL_INLINE void sweep(Range<Id> rows, Share share, const Update& update) const {
    const Range<Id> pieces = pieces_of(matrix, rows);
    for (const Index item : Share{share.first, Index{pieces.size()} * kWarp, share.stride}) {
      const auto piece = static_cast<Id>(pieces.first + item / kWarp);
      const Id row = matrix.pieces.row[piece];
      Value value;
      if (take_piece(piece, row, value) && lane() == 0) update(row, value);
    }
    const bool halved = matrix.streams_per_row() == 2;
    const Id half = halved ? lane() % 2 : 0;
    const Range<Index> streams = streams_of(matrix, rows);
    for (const Index index : Share{streams.first + share.first, streams.last, share.stride}) {
      const auto row = static_cast<Id>(halved ? index / 2 : index);
      const bool inside = rows.contains(row) && !matrix.is_long(row);
      Value value = stream(row, inside ? matrix.slots_of(row, half) : Range<Index>{}, matrix.streams());
      if (halved) value = join(value, from_lane(value, 1));
      if (inside && half == 0) update(row, value);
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
      Value value = matrix.is_long(row) ? some_choices(row, matrix.system.choices_of(row), 1) : neutral();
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

template <Coding kCoding, Id kDepth = 3, class Source, class Update>
SQUALL_DEVICE SQUALL_INLINE void sweep_coded(const SegmentsView& matrix, Source x, bool maximise, Range<Id> rows,
                                             Share share, const Update& update) {
  if (matrix.system.first_choice.empty()) {
    RowReader<Source, kCoding, false, kDepth>{matrix, x, maximise}.sweep(rows, share, update);
  } else {
    RowReader<Source, kCoding, true, kDepth>{matrix, x, maximise}.sweep(rows, share, update);
  }
}

}  // namespace detail

/// Calls `update(row, value)` once for each of the `rows`, with its Bellman value, when called with all the shares of
/// sweep_width(matrix, rows). `x` has one more element than there are rows, by which the constants are multiplied.
template <class Source, class Update>
SQUALL_DEVICE SQUALL_INLINE void bellman_sweep(const SegmentsView& matrix, Source x, bool maximise, Range<Id> rows,
                                               Share share, const Update& update) {
  if (matrix.coding == Coding::Copies) return detail::sweep_copies(matrix, x, maximise, rows, share, update);
  if (kOnGpu && matrix.coding == Coding::Packed && matrix.row_bits == 5 && matrix.long_rows.empty()) {
    // The usual case again, with its shape known to the compiler. That halves the instructions for a short row.
    SegmentsView usual = matrix;
    usual.row_bits = 5;
    usual.long_rows = {};
    usual.pieces = {};
    return detail::sweep_coded<Coding::Packed, 6>(usual, x, maximise, rows, share, update);
  }
  if (matrix.coding == Coding::Packed)
    return detail::sweep_coded<Coding::Packed>(matrix, x, maximise, rows, share, update);
  if (matrix.coding == Coding::Coded)
    return detail::sweep_coded<Coding::Coded>(matrix, x, maximise, rows, share, update);
  detail::sweep_coded<Coding::Wide>(matrix, x, maximise, rows, share, update);
}

}  // namespace squall::kernels::SQUALL_BACKEND
