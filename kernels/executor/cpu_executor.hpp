#pragma once

#include "kernels/executor/buffer.hpp"
#include "kernels/executor/cpu_device.hpp"
#include "kernels/executor/monitor.hpp"

namespace squall::kernels::cpu {

/// Runs kernels on OpenMP threads. The CUDA executor has the same members.
class Executor final : public Memory {
 public:
  /// `threads` of 0 means every core.
  Executor(Monitor& monitor, int threads);

  void* allocate(std::size_t bytes) override;
  void release(void* block, std::size_t bytes) noexcept override;
  void set_bytes(void* block, int byte, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void upload(void* to, const void* from_host, std::size_t bytes) override { copy(to, from_host, bytes); }
  void download(void* to_host, const void* from, std::size_t bytes) override { copy(to_host, from, bytes); }

  Monitor& monitor() { return monitor_; }
  /// Returns when every kernel has finished.
  void wait() {}

  /// Calls `kernel(share)` with shares that cover [0, count). `grain` items are worth waking a thread for.
  template <class Kernel>
  void for_shares(Index count, const Kernel& kernel, Index grain = 4096) {
    if (threads_ == 1 || count < 2 * grain) return kernel(Share{0, count});
    const Index shares = lesser(count / grain, kSharesPerThread * threads_);
    const Index size = divide_up(count, shares);
#pragma omp parallel for schedule(dynamic) num_threads(threads_)
    for (Index share = 0; share < shares; ++share) {
      kernel(Share{lesser(count, share * size), lesser(count, (share + 1) * size)});
    }
  }

  /// Runs the rounds of a `Loop` until it has no more work, without returning to the host between them. A Loop has:
  ///   `State`                 what changes from round to round;
  ///   `width(state)`          the number of items in the next round, or 0 to stop;
  ///   `round(state, share)`   called as by for_shares; it changes `state` only atomically;
  ///   `advance(state)`        called by one thread after each round;
  ///   `kGrain`                as for for_shares.
  template <class Loop>
  typename Loop::State run(const Loop& loop, typename Loop::State state) {
    Index unpolled = 0;
    while (const Index width = loop.width(state)) {
      for_shares(
          width, [&](Share share) { loop.round(state, share); }, Loop::kGrain);
      loop.advance(state);
      unpolled += width;
      if (unpolled > kItemsPerPoll) {
        monitor_.poll();
        unpolled = 0;
      }
    }
    return state;
  }

  /// Replaces each element by the sum of those before it.
  void exclusive_scan(Span<Index> values);
  /// A stable sort by the lowest `bits` bits of the keys.
  void sort_pairs(Buffer<Word>& keys, Buffer<Id>& values, int bits);

 private:
  static constexpr Index kSharesPerThread = 8;
  static constexpr Index kItemsPerPoll = 1 << 14;

  /// Calls `kernel(part, range)` for `parts` equal parts of [0, count).
  template <class Kernel>
  void for_parts(Index count, Index parts, const Kernel& kernel);
  [[nodiscard]] Index parts_for(Index count) const;

  Monitor& monitor_;
  int threads_;
};

}  // namespace squall::kernels::cpu
