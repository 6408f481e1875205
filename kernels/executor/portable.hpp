// What host code and kernels of both back ends share.
#pragma once

#include <cassert>
#include <concepts>
#include <cstdint>
#include <limits>

// Each kernel source is compiled once per back end, into that back end's namespace. SQUALL_DEVICE code is not callable
// from the host under nvcc, so the CUDA build rejects a host access to device memory.
#ifdef __CUDACC__
#define SQUALL_BACKEND gpu
#define SQUALL_DEVICE __device__
#define SQUALL_HD __host__ __device__
#define SQUALL_UNROLL _Pragma("unroll 4")
#else
#define SQUALL_BACKEND cpu
#define SQUALL_DEVICE
#define SQUALL_HD
#define SQUALL_UNROLL
#endif
#define SQUALL_INLINE inline __attribute__((always_inline))
#define SQUALL_NOINLINE __attribute__((noinline))

namespace squall::kernels {

/// Counts and positions of transitions, and of anything else that may pass 2^32.
using Index = unsigned long long;  // The type that CUDA's atomics take.
using Word = unsigned long long;
/// A state, choice, row or component.
using Id = std::uint32_t;
using Flag = std::uint8_t;

inline constexpr Id kNone = std::numeric_limits<Id>::max();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// Twice the relative error of one rounded operation. The factor of two pays for second-order terms in error bounds.
inline constexpr double kRounding = std::numeric_limits<double>::epsilon();
/// More than a sum of products can lose to underflow.
inline constexpr double kUnderflow = 1e-280;

template <class T>
SQUALL_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SQUALL_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

SQUALL_HD constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

SQUALL_HD constexpr Word mix_bits(Word x) {
  x = (x ^ (x >> 31)) * 0x9E3779B97F4A7C15ULL;
  return (x ^ (x >> 29)) * 0xD6E8FEB86659FD93ULL;
}

/// A view of an executor's memory, passed to kernels by value.
template <class T>
struct Span {
  T* data = nullptr;
  Index size = 0;

  SQUALL_DEVICE T& operator[](Index i) const {
    assert(i < size);
    return data[i];
  }
  [[nodiscard]] SQUALL_HD bool empty() const { return size == 0; }
  [[nodiscard]] SQUALL_HD Span slice(Index first, Index count) const { return {data + first, count}; }
  template <std::same_as<const T> Constant>
  SQUALL_HD operator Span<Constant>() const {
    return {data, size};
  }
};

/// The half-open range of positions that a loop visits.
template <class T>
struct Range {
  T first = 0;
  T last = 0;

  struct Iterator {
    T at;
    SQUALL_HD T operator*() const { return at; }
    SQUALL_HD void operator++() { ++at; }
    SQUALL_HD bool operator!=(Iterator end) const { return at < end.at; }
  };
  [[nodiscard]] SQUALL_HD Iterator begin() const { return {first}; }
  [[nodiscard]] SQUALL_HD Iterator end() const { return {last}; }
  [[nodiscard]] SQUALL_HD T size() const { return last - first; }
  [[nodiscard]] SQUALL_HD bool contains(T i) const { return first <= i && i < last; }
};

/// Encloses a true value.
struct alignas(16) Bounds {
  double lower;
  double upper;
};

}  // namespace squall::kernels
