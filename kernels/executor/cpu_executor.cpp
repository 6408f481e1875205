#include "kernels/executor/cpu_executor.hpp"

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include <vector>

#include "kernels/executor/available_memory.hpp"
#include "kernels/executor/cpu_team.hpp"

namespace squall::kernels::cpu {
namespace {

constexpr Index kBytesPerThread = 1 << 20;

}  // namespace

Executor::Executor(Monitor& monitor, int threads) : monitor_(monitor) { set_threads(threads); }

Executor::~Executor() = default;

void Executor::set_threads(int threads) {
  const int wanted = threads > 0 ? threads : omp_get_max_threads();
  if (std::exchange(threads_, wanted) != wanted) team_.reset();
  large_ |= threads > 0;
}

void Executor::share_out(Index count, Index shares, const std::function<void(Share)>& kernel) {
  if (!team_) team_ = std::make_unique<Team>(threads_ - 1);
  if (!team_->share_out(count, shares, kernel, monitor_)) monitor_.poll();
}

std::size_t Executor::free_bytes() {
  if (room_ == 0) room_ = available_memory() + monitor_.bytes_in_use();
  return room_ - lesser(room_, monitor_.bytes_in_use());
}

void* Executor::allocate(std::size_t bytes) {
  void* block = nullptr;
  if (bytes < PagePool::kHugePage) {
    block = std::malloc(bytes);
  } else if (bytes <= free_bytes()) {  // The system promises more than it has, and then kills the process.
    large_ = true;
    block = pages_.take(bytes);
  }
  if (block == nullptr) monitor_.run_out_of_memory(Device::Cpu);
  monitor_.account(static_cast<std::ptrdiff_t>(bytes));
  return block;
}

void Executor::release(void* block, std::size_t bytes) noexcept {
  monitor_.account(-static_cast<std::ptrdiff_t>(bytes));
  if (bytes < PagePool::kHugePage) return std::free(block);
  pages_.release(block, bytes);
}

void Executor::set_bytes(void* block, int byte, std::size_t bytes) {
  for_shares(
      bytes, [&](Share share) { std::memset(static_cast<char*>(block) + share.first, byte, share.size()); },
      kBytesPerThread);
}

void Executor::copy(void* to, const void* from, std::size_t bytes) {
  for_shares(
      bytes,
      [&](Share share) {
        std::memcpy(static_cast<char*>(to) + share.first, static_cast<const char*>(from) + share.first, share.size());
      },
      kBytesPerThread);
}

Index Executor::parts_for(Index count) const { return lesser<Index>(threads_, count / 32768 + 1); }

template <class Kernel>
void Executor::for_parts(Index count, Index parts, const Kernel& kernel) {
  for_shares(
      parts,
      [&](Share share) {
        for (const Index part : share) kernel(part, Share{count * part / parts, count * (part + 1) / parts});
      },
      1);
}

void Executor::list_flagged(Span<const Flag> flags, Span<Id> out) {
  const Index parts = parts_for(flags.size);
  std::vector<Index> starts(parts + 1);
  for_parts(flags.size, parts, [&](Index part, Share range) {
    if (part + 1 < parts) starts[part] = std::accumulate(flags.data + range.first, flags.data + range.last, Index{0});
  });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Index{0});
  starts[parts] = out.size;
  for_parts(flags.size, parts, [&](Index part, Share range) {
    const Id* const end = out.data + starts[part + 1];
    Index i = range.first;
    // Each position is written and only then kept or not, as a branch on the flag would be mispredicted.
    for (Id* to = out.data + starts[part]; to != end; to += flags[i++]) *to = static_cast<Id>(i);
  });
}

void Executor::exclusive_scan(Span<Index> values) {
  const Index parts = parts_for(values.size);
  std::vector<Index> sums(parts);
  for_parts(values.size, parts, [&](Index part, Share range) {
    if (part + 1 < parts) sums[part] = std::reduce(values.data + range.first, values.data + range.last);
  });
  std::exclusive_scan(sums.begin(), sums.end(), sums.begin(), Index{0});
  for_parts(values.size, parts, [&](Index part, Share range) {
    Index sum = sums[part];
    for (const Index i : range) sum += std::exchange(values[i], sum);
  });
}

void Executor::sort_pairs(Buffer<Word>& keys, Buffer<Id>& values, int bits) {
  const Index count = keys.size();
  if (count < 2 || bits == 0) return;
  const Index parts = parts_for(count);
  const int digit_bits = static_cast<int>(divide_up(bits, divide_up(bits, 11)));
  const Index digits = Index{1} << digit_bits;
  Buffer<Word> sorted_keys(*this, count);
  Buffer<Id> sorted_values(*this, count);
  for (int shift = 0; shift < bits; shift += digit_bits) {
    const Word mask = (Word{1} << lesser(digit_bits, bits - shift)) - 1;
    std::vector<Index> places(parts * digits);
    for_parts(count, parts, [&, from = keys.view()](Index part, Share range) {
      Index* counts = &places[part * digits];
      for (const Index i : range) ++counts[(from[i] >> shift) & mask];
    });
    Index place = 0;
    for (Index digit = 0; digit < digits; ++digit) {
      for (Index part = 0; part < parts; ++part) place += std::exchange(places[part * digits + digit], place);
    }
    for_parts(count, parts, [&](Index part, Share range) {
      const auto from_keys = keys.view();
      const auto from_values = values.view();
      const auto to_keys = sorted_keys.view();
      const auto to_values = sorted_values.view();
      Index* next = &places[part * digits];
      for (const Index i : range) {
        const Word key = from_keys[i];
        const Index to = next[(key >> shift) & mask]++;
        to_keys[to] = key;
        to_values[to] = from_values[i];
      }
    });
    keys.swap(sorted_keys);
    values.swap(sorted_values);
  }
}

}  // namespace squall::kernels::cpu
