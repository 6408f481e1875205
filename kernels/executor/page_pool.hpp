#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace squall::kernels::cpu {

/// Maps large arrays on their own, so that they get huge pages. It keeps the pages that are released, which spares the
/// next array their faults, but gives them back rather than let them add to the peak.
class PagePool {
 public:
  static constexpr std::size_t kHugePage = std::size_t{2} << 20;

  PagePool() { spares_.reserve(kMostSpares); }
  PagePool(const PagePool&) = delete;
  PagePool& operator=(const PagePool&) = delete;
  ~PagePool();

  /// Null if the system refuses.
  void* take(std::size_t bytes);
  void release(void* block, std::size_t bytes) noexcept;

 private:
  static constexpr std::size_t kMostSpares = 32;

  void* map_anew(std::size_t bytes);

  std::vector<std::span<char>> spares_;
};

}  // namespace squall::kernels::cpu
