// The set of states found so far: open addressing with linear probing, exact at any width.
//
// A state of one word is its own slot. A wider one lies in `states`, and its slot holds 32 bits of its hash and its
// position there. The thread that wins the slot marks it busy until the words are written; only threads with the same
// hash bits wait for that.
#pragma once

#include "kernels/explore/successors.hpp"

namespace squall::kernels::SQUALL_BACKEND {

inline constexpr Word kEmptySlot = ~Word{0};

enum class Insertion { Known, Added, Full };

template <class Shape>
struct StateTable {
  Span<Word> slots;
  Span<Word> states;
  Id program_words;

  static constexpr bool kInline = Shape::kWords == 1;

  [[nodiscard]] SQUALL_DEVICE Id words() const { return Shape::words(program_words); }
  [[nodiscard]] SQUALL_DEVICE Word* state(Index position) const { return states.data + position * words(); }

  [[nodiscard]] SQUALL_DEVICE Word hash(const Word* key) const {
    Word result = 0;
    for (Id word = 0; word < words(); ++word) result = mix_bits(result + key[word]);
    return result;
  }
  [[nodiscard]] SQUALL_DEVICE Index home(Word hashed) const { return scale_hash(hashed, slots.size); }

  [[nodiscard]] SQUALL_DEVICE bool equal(const Word* a, const Word* b) const {
    for (Id word = 0; word < words(); ++word) {
      if (a[word] != b[word]) return false;
    }
    return true;
  }

  /// A wide state is appended to `states` here, at a position taken from `count`. The caller appends an inline one.
  SQUALL_DEVICE SQUALL_INLINE Insertion insert(const Word* key, Index& count, Index capacity, Id& failed_swaps) const {
    const Word hashed = hash(key);
    Index slot = home(hashed);
    for (Id probes = 0; probes < kLongestProbe; ++probes, slot = following(slot)) {
      Word seen = atomic_load(slots[slot]);
      if (seen == kEmptySlot) {
        seen = compare_and_swap(slots[slot], kEmptySlot, kInline ? key[0] : tagged(hashed, kBusy));
        if (seen == kEmptySlot) return kInline ? Insertion::Added : fill(slot, key, hashed, count, capacity);
        ++failed_swaps;
      }
      if constexpr (kInline) {
        if (seen == key[0]) return Insertion::Known;
      } else if (seen == tagged(hashed, static_cast<Id>(seen))) {
        while (static_cast<Id>(seen) == kBusy) seen = atomic_load(slots[slot]);
        if (static_cast<Id>(seen) == kLost) return Insertion::Full;
        if (holds(static_cast<Id>(seen), key)) return Insertion::Known;
      }
    }
    return Insertion::Full;
  }

  /// Enters a state that lies in `states` and differs from all others.
  SQUALL_DEVICE void enter(Id position) const {
    const Word hashed = hash(state(position));
    const Word entry = kInline ? *state(position) : tagged(hashed, position);
    Index slot = home(hashed);
    while (compare_and_swap(slots[slot], kEmptySlot, entry) != kEmptySlot) slot = following(slot);
  }

  /// The slot of a state that is in the table.
  [[nodiscard]] SQUALL_DEVICE SQUALL_INLINE Index find(const Word* key) const {
    const Word hashed = hash(key);
    for (Index slot = home(hashed);; slot = following(slot)) {
      const Word seen = slots[slot];
      assert(seen != kEmptySlot);
      const auto position = static_cast<Id>(seen);
      if (kInline ? seen == key[0] : seen == tagged(hashed, position) && equal(state(position), key)) return slot;
    }
  }

  /// Points a slot of a wide state at that state's new position, `moved[position]`.
  SQUALL_DEVICE void follow(Index slot, Span<const Id> moved) const {
    const Word entry = slots[slot];
    if (entry != kEmptySlot) slots[slot] = entry >> 32 << 32 | moved[static_cast<Id>(entry)];
  }

 private:
  static constexpr Id kBusy = kNone - 1;
  static constexpr Id kLost = kNone - 2;  ///< There was no room in `states`; the table will be rebuilt.
  static constexpr Id kLongestProbe = 1024;

  [[nodiscard]] SQUALL_DEVICE Index following(Index slot) const { return slot + 1 == slots.size ? 0 : slot + 1; }
  /// The home slot comes from the top of the hash, so the tag takes the bottom.
  SQUALL_DEVICE static Word tagged(Word hashed, Id position) { return (hashed ^ (hashed >> 24)) << 32 | position; }

  [[nodiscard]] SQUALL_DEVICE bool holds(Id position, const Word* key) const {
    for (Id word = 0; word < words(); ++word) {
      if (atomic_load(state(position)[word]) != key[word]) return false;
    }
    return true;
  }

  SQUALL_DEVICE Insertion fill(Index slot, const Word* key, Word hashed, Index& count, Index capacity) const {
    const Index position = claim(count, 1);
    const bool fits = position < capacity;
    for (Id word = 0; fits && word < words(); ++word) state(position)[word] = key[word];
    publish(slots[slot], tagged(hashed, fits ? static_cast<Id>(position) : kLost));
    return fits ? Insertion::Added : Insertion::Full;
  }
};

/// Successors wait in a batch: on the CPU while their slots are fetched, and on the GPU until the warp is together.
template <class Shape>
inline constexpr Id kBatchWords = Shape::kWords == 1   ? 64
                                  : Shape::kWords == 2 ? 128
                                                       : 512;

}  // namespace squall::kernels::SQUALL_BACKEND
