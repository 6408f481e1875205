#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// The distinct values of a matrix: a hash set that gives up when it is half full.
struct ValueSet {
  /// The bits of no number.
  static constexpr Word kFree = ~Word{0};
  Span<Word> slots;
  Span<Id> size;

  [[nodiscard]] SQUALL_DEVICE bool overflowed() const { return atomic_load(size[0]) > slots.size / 2; }
  [[nodiscard]] SQUALL_DEVICE Index home(Word bits) const { return scale_hash(mix_bits(bits), slots.size); }
  [[nodiscard]] SQUALL_DEVICE Index following(Index slot) const { return slot + 1 == slots.size ? 0 : slot + 1; }

  /// Returns the value's slot, which means nothing if the set overflows.
  SQUALL_DEVICE Index add(double value) const {  // NOLINT(modernize-use-nodiscard)
    const Word bits = bits_of(value);
    for (Index slot = home(bits);; slot = following(slot)) {
      // A stale copy from the GPU's nearest cache can only look free, and then the swap tells the truth.
      Word seen = kOnGpu ? slots[slot] : atomic_load(slots[slot]);
      if (seen == bits || overflowed()) return slot;
      if (seen == kFree) seen = compare_and_swap(slots[slot], kFree, bits);
      if (seen == kFree) atomic_add(size[0], Id{1});
      if (seen == kFree || seen == bits) return slot;
    }
  }

  [[nodiscard]] SQUALL_DEVICE Index find(double value) const {
    Index slot = home(bits_of(value));
    while (slots[slot] != bits_of(value)) slot = following(slot);
    return slot;
  }
};

}  // namespace squall::kernels::SQUALL_BACKEND
