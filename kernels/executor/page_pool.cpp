#include "kernels/executor/page_pool.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "kernels/executor/portable.hpp"

namespace squall::kernels::cpu {
namespace {

using Pages = std::span<char>;

std::size_t whole_pages(std::size_t bytes) { return divide_up(bytes, PagePool::kHugePage) * PagePool::kHugePage; }

}  // namespace

PagePool::~PagePool() {
  for (const Pages spare : spares_) munmap(spare.data(), spare.size());
}

void* PagePool::take(std::size_t bytes) {
  bytes = whole_pages(bytes);
  std::ranges::sort(spares_, {}, &Pages::size);
  const auto fit = std::ranges::lower_bound(spares_, bytes, {}, &Pages::size);
  if (fit == spares_.end()) return map_anew(bytes);
  void* const block = fit->data();
  *fit = fit->subspan(bytes);
  if (fit->empty()) spares_.erase(fit);
  return block;
}

// Grows the largest spare, and gives back as many pages of the others as that needs fresh ones.
void* PagePool::map_anew(std::size_t bytes) {
  void* block = MAP_FAILED;
  std::size_t fresh = bytes;
  if (!spares_.empty()) block = mremap(spares_.back().data(), spares_.back().size(), bytes, MREMAP_MAYMOVE);
  if (block != MAP_FAILED) {
    fresh -= spares_.back().size();
    spares_.pop_back();
  }
  for (Pages& spare : spares_) {
    const std::size_t surplus = lesser(fresh, spare.size());
    if (surplus != 0) munmap(spare.data(), surplus);
    spare = spare.subspan(surplus);
    fresh -= surplus;
  }
  std::erase_if(spares_, [](Pages spare) { return spare.empty(); });
  if (block == MAP_FAILED) block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) return nullptr;
  madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

void PagePool::release(void* block, std::size_t bytes) noexcept {
  Pages freed(static_cast<char*>(block), whole_pages(bytes));
  std::erase_if(spares_, [&](Pages spare) {
    const bool before = spare.data() + spare.size() == freed.data();
    if (!before && freed.data() + freed.size() != spare.data()) return false;
    freed = {before ? spare.data() : freed.data(), spare.size() + freed.size()};
    return true;
  });
  if (spares_.size() < kMostSpares) return spares_.push_back(freed);
  munmap(freed.data(), freed.size());
}

}  // namespace squall::kernels::cpu
