// The part of the Bellman step that reads the rows which are too long for their segments, from the System.
#pragma once

#include "kernels/matrix/lanes.hpp"
#include "kernels/matrix/segments.hpp"

namespace squall::kernels::SQUALL_BACKEND::detail {

/// The pieces of the long ones among `rows`. The host cannot look them up, and counts all.
SQUALL_HD SQUALL_INLINE Range<Id> pieces_of(const SegmentsView& matrix, [[maybe_unused]] Range<Id> rows) {
#ifdef __CUDA_ARCH__
  if (!matrix.pieces.first.empty()) return {matrix.pieces.first[rows.first], matrix.pieces.first[rows.last]};
#endif
  return {0, static_cast<Id>(matrix.pieces.row.size)};
}

template <class Source, bool kChoices>
struct LongRows {
  using Value = decltype(load(Source{}.at(0, {})));

  /// So many entries are read before any is used, so that a GPU thread has several loads in flight.
  static constexpr Id kTogether = kOnGpu ? 4 : 1;

  const SegmentsView& matrix;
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
  __device__ SQUALL_INLINE void sweep_pieces(Range<Id> rows, Share share, const Update& update) const {
    const Range<Id> pieces = pieces_of(matrix, rows);
    for (const Index item : Share{share.first, Index{pieces.size()} * kWarp, share.stride}) {
      const auto piece = static_cast<Id>(pieces.first + item / kWarp);
      const Id row = matrix.pieces.row[piece];
      Value value;
      if (take_piece(piece, row, value) && lane() == 0) update(row, value);
    }
  }
#endif
};

}  // namespace squall::kernels::SQUALL_BACKEND::detail
