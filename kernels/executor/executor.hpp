// The executor of the back end being compiled, and the primitives that both back ends build on theirs.
#pragma once

#include <bit>

#ifdef __CUDACC__
#include "kernels/executor/cuda_executor.cuh"
#else
#include "kernels/executor/cpu_executor.hpp"
#endif

namespace squall::kernels::SQUALL_BACKEND {

/// Waits for the kernels of the stage before, so that each is charged its own time. No name ends the last stage.
inline void enter_stage(Executor& exec, std::string_view stage) {
  exec.wait();
  exec.monitor().enter(stage);
  if (!stage.empty()) exec.monitor().poll();
}

namespace detail {

template <class Kernel>
struct EachItem {
  Kernel kernel;
  SQUALL_DEVICE void operator()(Share share) const {
    const Kernel own = kernel;  // Stores through its pointers cannot change a local copy, so it stays in registers.
    for (const Index i : share) own(i);
  }
};

template <class T, class Kernel>
struct SumItems {
  Kernel kernel;
  Span<T> total;
  SQUALL_DEVICE void operator()(Share share) const {
    const Kernel own = kernel;
    T sum = 0;
    for (const Index i : share) sum += own(i);
    merge_sum(total[0], sum);
  }
};

template <class Kernel>
struct MaxItems {
  Kernel kernel;
  Span<double> total;
  SQUALL_DEVICE void operator()(Share share) const {
    const Kernel own = kernel;
    double largest = 0;
    for (const Index i : share) largest = greater<double>(largest, own(i));
    merge_max(total[0], largest);
  }
};

template <class T, class Kernel>
struct StoreItem {
  Kernel kernel;
  Span<T> out;
  SQUALL_DEVICE void operator()(Index i) const { out[i] = static_cast<T>(kernel(i)); }
};

template <class Predicate>
struct FlagItem {
  Predicate keep;
  Span<Flag> out;
  SQUALL_DEVICE Flag operator()(Index i) const { return out[i] = keep(i) ? 1 : 0; }
};

template <class Kernel>
struct OfItem {
  Kernel kernel;
  Span<const Id> items;
  SQUALL_DEVICE auto operator()(Index i) const { return kernel(items[i]); }
};

struct LookUp {
  Span<Id> places;
  Span<const Id> items;
  SQUALL_DEVICE void operator()(Index i) const { places[i] = items[places[i]]; }
};

}  // namespace detail

template <class Kernel>
void for_each(Executor& exec, Index count, const Kernel& kernel, Index grain = 4096) {
  exec.for_shares(count, detail::EachItem<Kernel>{kernel}, grain);
}

/// The array of `kernel(i)`.
template <class T, class Kernel>
Buffer<T> tabulate(Executor& exec, Index count, const Kernel& kernel) {
  Buffer<T> out(exec, count);
  for_each(exec, count, detail::StoreItem<T, Kernel>{kernel, out.view()});
  return out;
}

template <class T = Index, class Kernel>
T sum(Executor& exec, Index count, const Kernel& kernel) {
  auto total = Buffer<T>::zeros(exec, 1);
  exec.for_shares(count, detail::SumItems<T, Kernel>{kernel, total.view()});
  return total.read(0);
}

/// The largest `kernel(i)`, or 0 if that is larger.
template <class Kernel>
double maximum(Executor& exec, Index count, const Kernel& kernel) {
  auto total = Buffer<double>::zeros(exec, 1);
  exec.for_shares(count, detail::MaxItems<Kernel>{kernel, total.view()});
  return total.read(0);
}

/// Where each item starts if item i takes `size(i)` places; one more element holds the total.
template <class Size>
Buffer<Index> offsets_of(Executor& exec, Index count, const Size& size) {
  Buffer<Index> offsets(exec, count + 1);
  for_each(exec, count, detail::StoreItem<Index, Size>{size, offsets.view()});
  offsets.write(count, 0);
  exec.exclusive_scan(offsets.view());
  return offsets;
}

inline Index total_of(const Buffer<Index>& offsets) { return offsets.read(offsets.size() - 1); }

/// The i with `keep(i)`, in order.
template <class Predicate>
Buffer<Id> select(Executor& exec, Index count, const Predicate& keep) {
  Set flags(exec, count);
  Buffer<Id> out(exec, sum(exec, count, detail::FlagItem<Predicate>{keep, flags.view()}));
  if (!out.empty()) exec.list_flagged(flags.view(), out.view());
  return out;
}

/// The items of `list` with `keep(item)`, in order.
template <class Predicate>
Buffer<Id> filter(Executor& exec, const Buffer<Id>& list, const Predicate& keep) {
  const auto items = list.view();
  Buffer<Id> kept = select(exec, list.size(), detail::OfItem<Predicate>{keep, items});
  for_each(exec, kept.size(), detail::LookUp{kept.view(), items});
  return kept;
}

/// Calls `kernel(item)` for each item of a list.
template <class Kernel>
void for_each_in(Executor& exec, const Buffer<Id>& list, const Kernel& kernel) {
  for_each(exec, list.size(), detail::OfItem<Kernel>{kernel, list.view()});
}

/// How many bits hold every number below `limit`.
inline int bits_below(Index limit) { return limit < 2 ? 0 : static_cast<int>(std::bit_width(limit - 1)); }

/// Appends to a queue that many threads fill, touching its counter once for many items.
class Appender {
 public:
  SQUALL_DEVICE Appender(Span<Id> queue, Index& end) : queue_(queue), end_(end) {}

  SQUALL_DEVICE void push(Id item) {
    items_[count_++] = item;
    if (count_ == kCapacity) flush();
  }

  /// Call this after the last push.
  SQUALL_DEVICE void flush() {
    if (count_ == 0) return;
    const Index first = claim(end_, count_);
    for (Id i = 0; i < count_; ++i) queue_[first + i] = items_[i];
    count_ = 0;
  }

 private:
  static constexpr Id kCapacity = kOnGpu ? 16 : 256;
  Span<Id> queue_;
  Index& end_;
  Id count_ = 0;
  Id items_[kCapacity];
};

}  // namespace squall::kernels::SQUALL_BACKEND
