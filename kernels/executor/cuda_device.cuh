// What a kernel can call on the GPU. cpu_device.hpp has the same names, and says what each does.
#pragma once

#include <cmath>

#include "kernels/executor/portable.hpp"

namespace squall::kernels::gpu {

inline constexpr bool kOnGpu = true;
inline constexpr Id kWarp = 32;
inline constexpr Id kWholeWarp = 0xFFFFFFFF;

/// Neighbouring threads take neighbouring items, and a warp starts at a multiple of 32. Its threads begin each item
/// together, as they may otherwise drift apart for good. So none may leave the loop early.
struct Share {
  Index first;
  Index last;
  Id stride;

  struct Iterator {
    Index at;
    Id stride;
    Id lanes = kWholeWarp;
    __device__ Index operator*() const { return at; }
    __device__ void operator++() { at += stride; }
    __device__ bool operator!=(Iterator end) {
      lanes = __ballot_sync(lanes, at < end.at);
      return at < end.at;
    }
  };
  [[nodiscard]] __device__ Iterator begin() const { return {first, stride}; }
  [[nodiscard]] __device__ Iterator end() const { return {last, stride}; }
};

__device__ inline Id lane() { return threadIdx.x % kWarp; }

struct Peers {
  Id lanes = __activemask();
  [[nodiscard]] __device__ bool any(bool own) const { return __any_sync(lanes, own) != 0; }
};

// Volatile accesses pass the multiprocessor's own cache, so a load whose address comes from a published value sees
// what was written before that value.
template <class T>
__device__ T atomic_load(T& cell) {
  return *static_cast<volatile T*>(&cell);
}

template <class T>
__device__ void atomic_store(T& cell, T value) {
  *static_cast<volatile T*>(&cell) = value;
}

template <class T>
__device__ void publish(T& cell, T value) {
  __threadfence();
  atomic_store(cell, value);
}

template <class T>
__device__ T atomic_add(T& cell, T amount) {
  return atomicAdd(&cell, amount);
}

template <class T>
__device__ T atomic_exchange(T& cell, T value) {
  return atomicExch(&cell, value);
}

template <class T>
__device__ T compare_and_swap(T& cell, T expected, T desired) {
  return atomicCAS(&cell, expected, desired);
}

// Looking first spares most atomics on global memory. In shared memory they are cheap, and a look would be a race.
template <class T>
__device__ T atomic_max(T& cell, T value) {
  if (__isShared(&cell)) return atomicMax(&cell, value);
  const T seen = atomic_load(cell);
  return seen < value ? atomicMax(&cell, value) : seen;
}

template <class T>
__device__ T atomic_min(T& cell, T value) {
  if (__isShared(&cell)) return atomicMin(&cell, value);
  const T seen = atomic_load(cell);
  return value < seen ? atomicMin(&cell, value) : seen;
}

// There is no atomic on a byte, so this uses the word around it. Allocations are padded to whole words.
__device__ inline bool raise_flag(Flag& flag) {
  if (atomic_load(flag) != 0) return false;
  const auto byte = static_cast<Id>(reinterpret_cast<std::uintptr_t>(&flag) % 4);
  const Id bit = 1U << (8 * byte);
  return (atomicOr(reinterpret_cast<Id*>(&flag - byte), bit) & bit) == 0;
}

// The threads that arrive together share one atomic. Their prefix sum is taken one bit of `count` at a time.
__device__ inline Index claim(Index& counter, Id count) {
  const Id together = __activemask();
  const Id below = (1U << lane()) - 1;
  Id before = 0;
  Id total = 0;
  for (Id bit = 0; __any_sync(together, (count >> bit) != 0); ++bit) {
    const Id holders = __ballot_sync(together, (count >> bit) & 1);
    before += __popc(holders & below) << bit;
    total += __popc(holders) << bit;
  }
  const int leader = __ffs(together) - 1;
  Index first = 0;
  if (lane() == leader && total != 0) first = atomicAdd(&counter, Index{total});
  return __shfl_sync(together, first, leader) + before;
}

__device__ inline void tally(Id& counter) {
  const Id alike = __match_any_sync(__activemask(), reinterpret_cast<Word>(&counter));
  if (lane() == __ffs(alike) - 1) atomicAdd(&counter, __popc(alike));
}

template <class T>
__device__ T warp_sum(T value) {
  for (Id distance = kWarp / 2; distance != 0; distance /= 2) value += __shfl_xor_sync(kWholeWarp, value, distance);
  return value;
}

template <class T>
__device__ void merge_sum(T& total, T own) {
  if (!__any_sync(kWholeWarp, own != 0)) return;
  own = warp_sum(own);
  if (lane() == 0) atomicAdd(&total, own);
}

template <class T>
__device__ void merge_any(T& flag, bool own) {
  if (__any_sync(kWholeWarp, own) && lane() == 0) atomic_max(flag, T{1});
}

__device__ inline Word bits_of(double value) { return static_cast<Word>(__double_as_longlong(value)); }
__device__ inline double double_of(Word bits) { return __longlong_as_double(static_cast<long long>(bits)); }

// Doubles that are not negative are ordered as their bits are.
__device__ inline void atomic_max(double& cell, double value) {
  atomic_max(reinterpret_cast<Word&>(cell), bits_of(value));
}
__device__ inline void atomic_min(double& cell, double value) {
  atomic_min(reinterpret_cast<Word&>(cell), bits_of(value));
}

__device__ inline void merge_max(double& total, double own) {
  if (!__any_sync(kWholeWarp, own > 0)) return;
  for (Id distance = kWarp / 2; distance != 0; distance /= 2) {
    own = fmax(own, __shfl_xor_sync(kWholeWarp, own, distance));
  }
  if (lane() == 0) atomic_max(total, own);
}

// So many threads are in flight that a prefetched line is evicted before it is used, and is then fetched twice.
__device__ inline void prefetch(const void* /*address*/) {}
__device__ inline Id read_once(const Id& cell) { return __ldcs(&cell); }
__device__ inline Id lowest_bit(Word bits) { return __ffsll(static_cast<long long>(bits)) - 1; }
__device__ inline Index scale_hash(Word hash, Index size) { return __umul64hi(hash, size); }

}  // namespace squall::kernels::gpu
