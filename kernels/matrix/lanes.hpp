// What a sweep computes with: a double, or two side by side so that one pass over the matrix serves both bounds.
#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

// An in-place sweep reads values while other threads write them. Either value will do: such a sweep only makes a guess.
SQUALL_DEVICE inline double load(const double& cell) { return cell; }
SQUALL_DEVICE inline double least(double a, double b) { return lesser(a, b); }
SQUALL_DEVICE inline double most(double a, double b) { return greater(a, b); }
SQUALL_DEVICE inline double choose(bool first, double a, double b) { return first ? a : b; }

#ifdef __CUDACC__

using Pair = Bounds;
__device__ inline Pair load(const Bounds& cell) { return cell; }
__device__ inline Bounds stored(Pair a) { return a; }
__device__ inline Pair operator+(Pair a, Pair b) { return {a.lower + b.lower, a.upper + b.upper}; }
__device__ inline Pair operator+(Pair a, double b) { return {a.lower + b, a.upper + b}; }
__device__ inline Pair operator*(double a, Pair b) { return {a * b.lower, a * b.upper}; }
__device__ inline Pair least(Pair a, Pair b) { return {lesser(a.lower, b.lower), lesser(a.upper, b.upper)}; }
__device__ inline Pair most(Pair a, Pair b) { return {greater(a.lower, b.lower), greater(a.upper, b.upper)}; }
__device__ inline Pair choose(bool first, Pair a, Pair b) { return first ? a : b; }

__device__ inline double from_lane(double own, Id distance) { return __shfl_xor_sync(kWholeWarp, own, distance); }
__device__ inline Pair from_lane(Pair own, Id distance) {
  return {from_lane(own.lower, distance), from_lane(own.upper, distance)};
}

#else

/// One vector register.
using Pair = double __attribute__((vector_size(16)));
inline Pair load(const Bounds& cell) { return std::bit_cast<Pair>(cell); }
inline Bounds stored(Pair a) { return {a[0], a[1]}; }
inline Pair least(Pair a, Pair b) { return b < a ? b : a; }
inline Pair most(Pair a, Pair b) { return a < b ? b : a; }

/// Without a branch: the ends of choices follow no pattern that a CPU predicts.
inline Pair choose(bool first, Pair a, Pair b) {
  using Bits = std::int64_t __attribute__((vector_size(16)));
  const Bits mask = Bits{} - static_cast<std::int64_t>(first);
  return std::bit_cast<Pair>((std::bit_cast<Bits>(a) & mask) | (std::bit_cast<Bits>(b) & ~mask));
}

#endif

SQUALL_DEVICE inline double stored(double a) { return a; }

}  // namespace squall::kernels::SQUALL_BACKEND
