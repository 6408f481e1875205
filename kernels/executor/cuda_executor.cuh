#pragma once

#include <cuda_runtime.h>

#include "kernels/executor/buffer.hpp"
#include "kernels/executor/cuda_loop.cuh"
#include "kernels/executor/monitor.hpp"

namespace squall::kernels::gpu {

/// Throws GaveUp unless `status` is success.
void check(cudaError_t status);

inline constexpr Id kBlock = 256;

/// So many blocks of a kernel that needs few registers stay on each multiprocessor, and do all its work.
inline constexpr Id kLightBlocks = 6;

/// Such a kernel mostly waits for memory, and gains more from threads than from registers.
template <class Kernel>
concept NeedsFewRegisters = Kernel::kFewRegisters;

template <class Kernel>
__global__ void __launch_bounds__(kBlock, NeedsFewRegisters<Kernel> ? kLightBlocks : 0)
    run_shares(const __grid_constant__ Kernel kernel, Index count) {
  kernel(Share{blockIdx.x * blockDim.x + threadIdx.x, count, gridDim.x * blockDim.x});
}

/// Runs kernels on one stream of the current CUDA device. The CPU executor says what each member does.
class Executor final : public Memory {
 public:
  Executor(Monitor& monitor, int threads);
  ~Executor() override;

  void* allocate(std::size_t bytes) override;
  void release(void* block, std::size_t bytes) noexcept override;
  void set_bytes(void* block, int byte, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void upload(void* to, const void* from_host, std::size_t bytes) override { copy(to, from_host, bytes); }
  void download(void* to_host, const void* from, std::size_t bytes) override;

  Monitor& monitor() { return monitor_; }
  void set_threads(int /*threads*/) {}
  [[nodiscard]] Id saturation() const { return 2 * kLoopBlock * processors_; }
  void wait();
  std::size_t free_bytes();

  template <class Kernel>
  void for_shares(Index count, const Kernel& kernel, Index /*grain*/ = 0) {
    if (count == 0) return;
    const Index per_processor = NeedsFewRegisters<Kernel> ? kLightBlocks : kBlocksPerProcessor;
    const auto blocks = static_cast<Id>(lesser(divide_up(count, kBlock), per_processor * processors_));
    run_shares<<<blocks, kBlock, 0, stream_>>>(kernel, count);
    check(cudaGetLastError());
  }

  template <class Loop>
  typename Loop::State run(const Loop& loop, typename Loop::State state) {
    run_on(loop, state);
    return state;
  }

  template <class Loop>
  void run_on(Loop loop, typename Loop::State& state) {
    using Control = LoopControl<typename Loop::State>;
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, run_rounds<Loop>, kLoopBlock, 0));
    Buffer<Control> control(*this, 1);
    Control* address = control.view().data;
    const Index most_blocks = resident * processors_;
    while (true) {
      const auto blocks = static_cast<Id>(lesser(loop_blocks_, most_blocks));
      Index widest = blocks == most_blocks ? ~Index{0} : blocks * kLoopBlock;
      void* arguments[] = {&loop, &address, &widest};
      control.write(0, Control{state, 0, 0, 0});
      check(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(run_rounds<Loop>), blocks, kLoopBlock, arguments, 0,
                                        stream_));
      const Control reached = control.read(0);
      state = reached.state;
      if (reached.next_width == 0) return;
      if (reached.next_width > widest) loop_blocks_ = kLoopGrowth * divide_up(reached.next_width, kLoopBlock);
      monitor_.watch(loop, state);
      monitor_.poll();
    }
  }

  void list_flagged(Span<const Flag> flags, Span<Id> out);
  void exclusive_scan(Span<Index> values);
  void sort_pairs(Buffer<Word>& keys, Buffer<Id>& values, int bits);

 private:
  static constexpr Index kBlocksPerProcessor = 32;
  static constexpr Index kLoopGrowth = 2;

  Monitor& monitor_;
  int processors_ = 0;
  /// The grid of a loop grows with the widest round so far. A small job has cheap barriers, and leaves the card to
  /// others.
  Index loop_blocks_ = 1;
  cudaStream_t stream_ = nullptr;
  cudaMemPool_t pool_ = nullptr;
};

}  // namespace squall::kernels::gpu
