#pragma once

#include <memory>

#include "kernels/executor/buffer.hpp"
#include "kernels/executor/cpu_device.hpp"
#include "kernels/executor/monitor.hpp"
#include "kernels/executor/page_pool.hpp"

namespace squall::kernels::cpu {

class Team;

/// Runs kernels on the calling thread and a team of others. The CUDA executor has the same members.
class Executor final : public Memory {
 public:
  /// `threads` of 0 means every core, once the job turns out large.
  Executor(Monitor& monitor, int threads);
  ~Executor() override;

  void* allocate(std::size_t bytes) override;
  void release(void* block, std::size_t bytes) noexcept override;
  void set_bytes(void* block, int byte, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void upload(void* to, const void* from_host, std::size_t bytes) override { copy(to, from_host, bytes); }
  void download(void* to_host, const void* from, std::size_t bytes) override { copy(to_host, from, bytes); }

  Monitor& monitor() { return monitor_; }
  void set_threads(int threads);
  /// How many small items a round needs to keep every thread busy.
  [[nodiscard]] Id saturation() const { return 2048 * threads_; }
  /// Returns when every kernel has finished.
  void wait() {}
  /// About how much more can be allocated.
  std::size_t free_bytes();

  /// Calls `kernel(share)` with shares that cover [0, count). `grain` items are worth waking a thread for.
  template <class Kernel>
  void for_shares(Index count, const Kernel& kernel, Index grain = 4096) {
    const Index shares = shares_for(count, grain);
    if (shares == 1) return kernel(Share{0, count});
    share_out(count, shares, std::cref(kernel));
  }

  /// Runs the rounds of a `Loop` until it has no more work, without returning to the host between them. A Loop has:
  ///   `State`                 what changes from round to round;
  ///   `width(state)`          the number of items in the next round, or 0 to stop;
  ///   `round(state, share)`   called as by for_shares; what it changes of `state`, it touches only with merges and
  ///                           with atomics that both read and write;
  ///   `advance(state)`        called by one thread after each round;
  ///   `kGrain`                as for for_shares;
  ///   `report(state, monitor)` if it has progress to show; called on the host before each poll.
  template <class Loop>
  typename Loop::State run(const Loop& loop, typename Loop::State state) {
    run_on(loop, state);
    return state;
  }

  /// The same, but if it is cancelled `state` tells how far it came.
  template <class Loop>
  void run_on(const Loop& loop, typename Loop::State& state) {
    const auto round = [&](Share share) { loop.round(state, share); };
    const auto started = Monitor::Clock::now();
    for (Index work = 0, width = loop.width(state); width != 0; width = loop.width(state)) {
      large_ = large_ || (width >= 2 * Loop::kGrain && Monitor::Clock::now() - started > kLongLoop);
      if (work >= kGrainsPerPoll * Loop::kGrain) {
        work = 0;
        monitor_.watch(loop, state);
        monitor_.poll();
      }
      for_shares(width, round, Loop::kGrain);
      loop.advance(state);
      work += width + kItemsPerRound;
    }
  }

  /// Writes the positions of the flags that are 1, in order. `out` has just the room.
  void list_flagged(Span<const Flag> flags, Span<Id> out);
  /// Replaces each element by the sum of those before it.
  void exclusive_scan(Span<Index> values);
  /// A stable sort by the lowest `bits` bits of the keys.
  void sort_pairs(Buffer<Word>& keys, Buffer<Id>& values, int bits);

 private:
  static constexpr Index kSharesPerThread = 8;
  static constexpr Index kGrainsPerPoll = 64;
  static constexpr std::chrono::milliseconds kLongLoop{5};
  static constexpr Index kItemsPerRound = 16;

  [[nodiscard]] Index shares_for(Index count, Index grain) const {
    const Index most = !large_ || threads_ == 1 ? 1 : kSharesPerThread * threads_;
    return count < 2 * grain ? 1 : greater(lesser(count / grain, most), count / (kGrainsPerPoll * grain));
  }
  /// Polls between shares, so a kernel that is cancelled leaves some undone.
  void share_out(Index count, Index shares, const std::function<void(Share)>& kernel);

  /// Calls `kernel(part, range)` for `parts` equal parts of [0, count).
  template <class Kernel>
  void for_parts(Index count, Index parts, const Kernel& kernel);
  [[nodiscard]] Index parts_for(Index count) const;

  Monitor& monitor_;
  int threads_ = 1;
  std::unique_ptr<Team> team_;  ///< Started by the first round that needs it.
  /// Set by the first large array or long loop. A small job is done before other threads could start and join in.
  bool large_ = false;
  /// What the system could give when it was first asked, or 0.
  std::size_t room_ = 0;
  PagePool pages_;
};

}  // namespace squall::kernels::cpu
