// What a sweep computes with: a double, or two side by side so that one pass over the matrix serves both bounds.
#pragma once

#include <cstring>

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

SQUALL_DEVICE inline double load(const double& cell) { return cell; }
SQUALL_DEVICE inline double least(double a, double b) { return lesser(a, b); }
SQUALL_DEVICE inline double most(double a, double b) { return greater(a, b); }

#ifdef __CUDACC__

using Pair = Bounds;
__device__ inline Pair load(const Bounds& cell) { return cell; }
__device__ inline void store(Bounds& cell, Pair a) { cell = a; }
__device__ inline Bounds bounds_in(Pair a) { return a; }
__device__ inline Pair operator*(Pair a, Pair b) { return {a.lower * b.lower, a.upper * b.upper}; }
__device__ inline Pair operator+(Pair a, Pair b) { return {a.lower + b.lower, a.upper + b.upper}; }
__device__ inline Pair operator+(Pair a, double b) { return {a.lower + b, a.upper + b}; }
__device__ inline Pair operator*(double a, Pair b) { return {a * b.lower, a * b.upper}; }
__device__ inline Pair least(Pair a, Pair b) { return {lesser(a.lower, b.lower), lesser(a.upper, b.upper)}; }
__device__ inline Pair most(Pair a, Pair b) { return {greater(a.lower, b.lower), greater(a.upper, b.upper)}; }

__device__ inline double from_lane(double own, Id distance) { return __shfl_xor_sync(kWholeWarp, own, distance); }
__device__ inline Pair from_lane(Pair own, Id distance) {
  return {from_lane(own.lower, distance), from_lane(own.upper, distance)};
}

#else

/// One vector register.
using Pair = double __attribute__((vector_size(16)));
inline Pair load(const Bounds& cell) { return std::bit_cast<Pair>(cell); }
/// As one store, which a load of the next row can then be served from.
inline void store(Bounds& cell, Pair a) { std::memcpy(&cell, &a, sizeof a); }
inline Bounds bounds_in(Pair a) { return {a[0], a[1]}; }
inline Pair least(Pair a, Pair b) { return b < a ? b : a; }
inline Pair most(Pair a, Pair b) { return a < b ? b : a; }

/// Ends a choice if `marker` has its sign set, without a branch: the ends of choices follow no pattern that a CPU
/// predicts. Otherwise the candidate is NaN, which never wins.
inline void end_choice_if(double marker, bool maximise, Pair& partial, Pair& best) {
  using Bits = std::int64_t __attribute__((vector_size(16)));
  const Bits goes_on = ~(std::bit_cast<Bits>(Pair{marker, marker}) >> 63);
  const auto candidate = std::bit_cast<Pair>(std::bit_cast<Bits>(partial) | goes_on);
  best = maximise ? most(best, candidate) : least(best, candidate);
  partial = std::bit_cast<Pair>(std::bit_cast<Bits>(partial) & goes_on);
}

#endif

template <class Value>
SQUALL_DEVICE void end_choice_if(double marker, bool maximise, Value& partial, Value& best) {
  if ((bits_of(marker) >> 63) == 0) return;
  best = maximise ? most(best, partial) : least(best, partial);
  partial = Value{};
}

}  // namespace squall::kernels::SQUALL_BACKEND
