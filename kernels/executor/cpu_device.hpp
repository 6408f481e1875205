// What a kernel can call on the CPU. cuda_device.cuh has the same names.
#pragma once

#include <atomic>
#include <bit>
#include <cmath>

#include "kernels/executor/portable.hpp"

namespace squall::kernels::cpu {

inline constexpr bool kOnGpu = false;

/// The items of a round that one thread takes at a time. A loop over them must not `break` or `return`.
using Share = Range<Index>;

/// The threads of a warp that are together where this is made. Each vote brings them together again.
struct Peers {
  [[nodiscard]] static bool any(bool own) { return own; }
};

template <class T>
T atomic_load(T& cell) {
  return std::atomic_ref(cell).load(std::memory_order_acquire);
}

template <class T>
void atomic_store(T& cell, T value) {
  std::atomic_ref(cell).store(value, std::memory_order_relaxed);
}

/// A store that makes this thread's earlier writes visible to whoever loads it.
template <class T>
void publish(T& cell, T value) {
  std::atomic_ref(cell).store(value, std::memory_order_release);
}

// Each of these returns what the cell held before. A double in atomic_max or atomic_min must not be negative.

template <class T>
T atomic_add(T& cell, T amount) {
  return std::atomic_ref(cell).fetch_add(amount, std::memory_order_relaxed);
}

template <class T>
T atomic_exchange(T& cell, T value) {
  return std::atomic_ref(cell).exchange(value, std::memory_order_relaxed);
}

template <class T>
T compare_and_swap(T& cell, T expected, T desired) {
  std::atomic_ref(cell).compare_exchange_strong(expected, desired, std::memory_order_acq_rel);
  return expected;
}

template <class T>
T atomic_max(T& cell, T value) {
  T seen = atomic_load(cell);
  while (seen < value && !std::atomic_ref(cell).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
  return seen;
}

template <class T>
T atomic_min(T& cell, T value) {
  T seen = atomic_load(cell);
  while (value < seen && !std::atomic_ref(cell).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
  return seen;
}

/// Sets a flag; true for the one thread that found it clear.
inline bool raise_flag(Flag& flag) { return atomic_load(flag) == 0 && atomic_exchange(flag, Flag{1}) == 0; }

/// Takes `count` positions from a counter that many threads use, and returns the first.
inline Index claim(Index& counter, Id count) { return atomic_add(counter, Index{count}); }

/// Adds 1 to a counter that many threads may share.
inline void tally(Id& counter) { atomic_add(counter, Id{1}); }

// Every thread calls these once, after its share, to fold its own result into the round's.

template <class T>
void merge_sum(T& total, T own) {
  if (own != 0) atomic_add(total, own);
}

template <class T>
void merge_any(T& flag, bool own) {
  if (own && atomic_load(flag) == 0) atomic_store(flag, T{1});
}

/// For values that are not negative.
inline void merge_max(double& total, double own) { atomic_max(total, own); }

inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Without an effect, GCC drops each call of a function that only prefetches.
}
/// Reads what is not worth keeping in a cache.
inline Id read_once(const Id& cell) { return cell; }
inline Id lowest_bit(Word bits) { return static_cast<Id>(std::countr_zero(bits)); }
inline Word bits_of(double value) { return std::bit_cast<Word>(value); }
inline double double_of(Word bits) { return std::bit_cast<double>(bits); }

/// The top half of the product, which maps a hash evenly onto [0, size).
inline Index scale_hash(Word hash, Index size) {
  __extension__ using Wide = unsigned __int128;
  return static_cast<Index>((Wide{hash} * size) >> 64);
}

}  // namespace squall::kernels::cpu
