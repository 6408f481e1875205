// The kernel behind Executor::run: a resident grid that passes from round to round by itself.
#pragma once

#include "kernels/executor/cuda_device.cuh"

namespace squall::kernels::gpu {

inline constexpr Id kLoopBlock = 512;
/// A round this narrow is faster in one block, which needs no grid barrier.
inline constexpr Index kNarrowRound = kLoopBlock;
/// About 0.15 s; then the kernel returns, so that the host can report progress and cancel.
inline constexpr long long kCyclesPerLaunch = 250'000'000;

/// Such a loop gains more from twice the registers than from twice the threads.
template <class Loop>
concept NeedsManyRegisters = Loop::kManyRegisters;

template <class State>
struct LoopControl {
  State state;
  Index next_width;  ///< Of the round before which the kernel returned.
  alignas(128) Id arrived;
  /// The number of barriers passed in the top 16 bits, and the next round's width below them.
  alignas(128) Word signal;
};

inline constexpr int kWidthBits = 48;

template <class State>
__device__ void copy_as_block(State& to, State& from) {
  static_assert(sizeof(State) % sizeof(Id) == 0);
  for (Id i = threadIdx.x; i < sizeof(State) / sizeof(Id); i += blockDim.x) {
    reinterpret_cast<Id*>(&to)[i] = atomic_load(reinterpret_cast<Id*>(&from)[i]);
  }
  __syncthreads();
}

__device__ inline Share grid_share(Index width) {
  const Id threads = gridDim.x * blockDim.x;
  // Too few items for every thread: deal the warps out to all the multiprocessors.
  if (width < threads) return {(threadIdx.x / kWarp * gridDim.x + blockIdx.x) * kWarp + lane(), width, threads};
  return {blockIdx.x * blockDim.x + threadIdx.x, width, threads};
}

// The last block to finish a round becomes the leader. It takes the state into shared memory, decides what comes next,
// runs any narrow rounds alone, and then releases the others. It leaves a round that is above `widest` to the host.
template <class Loop>
__global__ void __launch_bounds__(kLoopBlock, NeedsManyRegisters<Loop> ? 1 : 2)
    run_rounds(const __grid_constant__ Loop loop, LoopControl<typename Loop::State>* control, Index widest) {
  using State = typename Loop::State;
  __shared__ __align__(16) unsigned char storage[sizeof(State)];
  __shared__ Index shared_width;
  State& own = *reinterpret_cast<State*>(storage);
  const bool speaker = threadIdx.x == 0;
  const long long started = clock64();
  std::uint16_t barriers = 0;
  bool leader = false;
  bool alone = false;
  bool worked = false;

  while (true) {
    if (!alone) {
      bool last = false;
      if (speaker) {
        __threadfence();
        last = atomicAdd(&control->arrived, 1) == gridDim.x - 1;
        if (last) __threadfence();
        ++barriers;
      }
      leader = __syncthreads_or(last) != 0;
      if (leader) copy_as_block(own, control->state);
    }
    Index width = 0;
    if (speaker && leader) {
      if (worked) loop.advance(own);
      width = loop.width(own);
      if (width == 0 || width > widest || (worked && clock64() - started > kCyclesPerLaunch)) {
        control->next_width = width;
        width = 0;
      }
    } else if (speaker) {
      Word signal = 0;
      for (Id polls = 0; (signal = atomic_load(control->signal)) >> kWidthBits != barriers; ++polls) {
        if (polls > 16) __nanosleep(200);
      }
      width = signal & ((Word{1} << kWidthBits) - 1);
      __threadfence();
    }
    // The first warp goes through rounds that need no other, while the rest of the block waits at the next barrier.
    __syncwarp();
    const bool one_warp = __any_sync(kWholeWarp, leader && width != 0 && width <= kWarp);
    if (!one_warp) {
      if (speaker) shared_width = width;
      __syncthreads();
      if (lane() == 0) width = shared_width;
    }
    width = __shfl_sync(kWholeWarp, width, 0);
    alone = leader && width != 0 && width <= kNarrowRound;
    if (leader && !alone) {
      copy_as_block(control->state, own);
      if (speaker) {
        control->arrived = 0;
        publish(control->signal, Word{barriers} << kWidthBits | width);
      }
    }
    if (width == 0) return;
    const Share share = alone ? Share{threadIdx.x, width, blockDim.x} : grid_share(width);
    if (share.first - lane() < width) loop.round(alone ? own : control->state, share);
    worked = true;
    if (one_warp) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }
}

}  // namespace squall::kernels::gpu
