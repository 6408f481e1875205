#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "kernels/executor/portable.hpp"

namespace squall::kernels {

/// An executor's memory. Every call is ordered with that executor's kernels.
class Memory {
 public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;

  /// Throws GaveUp if there is no room.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* block, std::size_t bytes) noexcept = 0;
  virtual void set_bytes(void* block, int byte, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* from_host, std::size_t bytes) = 0;
  virtual void download(void* to_host, const void* from, std::size_t bytes) = 0;
};

/// Owns an array in an executor's memory, and must not outlive it. The host reaches the elements only by copying.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  /// Leaves the elements unset.
  Buffer(Memory& memory, Index size)
      : memory_(&memory),
        data_(size == 0 ? nullptr : static_cast<T*>(memory.allocate(size * sizeof(T)))),
        size_(size) {}
  Buffer(Memory& memory, const std::vector<T>& values) : Buffer(memory, values.size()) {
    if (size_ != 0) memory.upload(data_, values.data(), size_ * sizeof(T));
  }
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer() {
    if (data_ != nullptr) memory_->release(data_, size_ * sizeof(T));
  }

  static Buffer zeros(Memory& memory, Index size) { return of_bytes(memory, size, 0); }
  /// Every bit set, so that each Id is kNone.
  static Buffer nones(Memory& memory, Index size) { return of_bytes(memory, size, 0xFF); }

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] Span<T> view() { return {data_, size_}; }
  [[nodiscard]] Span<const T> view() const { return {data_, size_}; }

  [[nodiscard]] T read(Index i) const {
    T value;
    memory_->download(&value, data_ + i, sizeof(T));
    return value;
  }
  void write(Index i, const T& value) { memory_->upload(data_ + i, &value, sizeof(T)); }

  [[nodiscard]] std::vector<T> to_host(Index first, Index count) const {
    std::vector<T> values(count);
    if (count != 0) memory_->download(values.data(), data_ + first, count * sizeof(T));
    return values;
  }
  [[nodiscard]] std::vector<T> to_host() const { return to_host(0, size_); }

  /// A new buffer of `size` elements that starts with the first `kept` of these.
  [[nodiscard]] Buffer resized(Index size, Index kept) const {
    if (memory_ == nullptr) return {};
    Buffer result(*memory_, size);
    if (kept != 0) memory_->copy(result.data_, data_, kept * sizeof(T));
    return result;
  }
  [[nodiscard]] Buffer clone() const { return resized(size_, size_); }

  void swap(Buffer& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

 private:
  static Buffer of_bytes(Memory& memory, Index size, int byte) {
    Buffer result(memory, size);
    if (size != 0) memory.set_bytes(result.data_, byte, size * sizeof(T));
    return result;
  }

  Memory* memory_ = nullptr;
  T* data_ = nullptr;
  Index size_ = 0;
};

/// One flag, 0 or 1, for each state or choice.
using Set = Buffer<Flag>;

}  // namespace squall::kernels
