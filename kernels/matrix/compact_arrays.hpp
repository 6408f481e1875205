// Arrays that are written plainly, and that `compact` may then store in fewer bytes. Their views read either form.
#pragma once

#include <algorithm>

#include "kernels/executor/buffer.hpp"

namespace squall::kernels {

using ValueCode = std::uint16_t;

struct RealsView {
  const double* values = nullptr;
  const ValueCode* codes = nullptr;
  Index size = 0;

  SQUALL_DEVICE double operator[](Index i) const {
    assert(i < size);
    return values[codes == nullptr ? i : codes[i]];
  }
};

SQUALL_HD inline RealsView plain_reals(Span<const double> values) { return {values.data, nullptr, values.size}; }

/// Doubles, or codes into a table of them.
class Reals {
 public:
  Reals() = default;
  Reals(Buffer<double> values, Buffer<ValueCode> codes = {}) : values_(std::move(values)), codes_(std::move(codes)) {}

  [[nodiscard]] bool coded() const { return !codes_.empty(); }
  [[nodiscard]] Index size() const { return coded() ? codes_.size() : values_.size(); }
  [[nodiscard]] RealsView view() const { return {values_.view().data, codes_.view().data, size()}; }
  [[nodiscard]] Buffer<double>& plain() {
    assert(!coded());
    return values_;
  }
  [[nodiscard]] std::vector<double> to_host() const {
    std::vector<double> values = values_.to_host();
    if (!coded()) return values;
    std::vector<double> decoded(size());
    std::ranges::transform(codes_.to_host(), decoded.begin(), [&](ValueCode code) { return values[code]; });
    return decoded;
  }

 private:
  Buffer<double> values_;
  Buffer<ValueCode> codes_;
};

struct OffsetsView {
  const Index* wide = nullptr;
  const Id* narrow = nullptr;

  SQUALL_DEVICE Index operator[](Index i) const { return narrow == nullptr ? wide[i] : narrow[i]; }
  [[nodiscard]] SQUALL_DEVICE Range<Index> between(Index first, Index last) const {
    return narrow == nullptr ? Range<Index>{wide[first], wide[last]} : Range<Index>{narrow[first], narrow[last]};
  }
  [[nodiscard]] SQUALL_DEVICE const void* address(Index i) const {
    return narrow == nullptr ? static_cast<const void*>(wide + i) : narrow + i;
  }
};

/// Where each of some items starts, and then where the last one ends, in 64 bits or in 32.
class Offsets {
 public:
  Offsets() = default;
  Offsets(Buffer<Index> wide) : wide_(std::move(wide)) {}
  explicit Offsets(Buffer<Id> narrow) : narrow_(std::move(narrow)) {}

  [[nodiscard]] Index size() const { return wide_.size() + narrow_.size(); }
  [[nodiscard]] Index read(Index i) const { return narrow_.empty() ? wide_.read(i) : narrow_.read(i); }
  [[nodiscard]] Index total() const { return read(size() - 1); }
  [[nodiscard]] OffsetsView view() const { return {wide_.view().data, narrow_.view().data}; }
  [[nodiscard]] Buffer<Index>& plain() {
    assert(narrow_.empty());
    return wide_;
  }
  [[nodiscard]] std::vector<Index> to_host() const {
    if (narrow_.empty()) return wide_.to_host();
    const std::vector<Id> narrow = narrow_.to_host();
    return {narrow.begin(), narrow.end()};
  }

 private:
  Buffer<Index> wide_;
  Buffer<Id> narrow_;
};

}  // namespace squall::kernels
