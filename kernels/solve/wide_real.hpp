#pragma once

#include <cmath>

#include "kernels/executor/portable.hpp"

namespace squall::kernels {

/// A number that is not negative, with a double's precision and no underflow: digits * 2^(256 * scale).
/// Elimination needs it, since the chance of crossing a long chain may be 2^-100000 and still decide the answer.
struct WideReal {
  double digits;
  int scale;

  SQUALL_HD static WideReal of(double digits, int scale = 0) {
    for (; digits > 0x1p256 && digits < kInfinity; ++scale) digits *= 0x1p-256;
    for (; digits < 0x1p-256 && digits > 0; --scale) digits *= 0x1p256;
    return {digits, scale};
  }
  [[nodiscard]] SQUALL_HD double narrow() const {
    return scale == 0 ? digits : ldexp(digits, 256 * greater(-8, lesser(scale, 8)));
  }
};

SQUALL_HD inline WideReal operator*(WideReal a, WideReal b) {
  return WideReal::of(a.digits * b.digits, a.scale + b.scale);
}

SQUALL_HD inline WideReal operator/(WideReal a, WideReal b) {
  return WideReal::of(a.digits / b.digits, a.scale - b.scale);
}

SQUALL_HD inline WideReal operator+(WideReal a, WideReal b) {
  if (a.scale == b.scale) return WideReal::of(a.digits + b.digits, a.scale);
  if (a.digits == 0) return b;
  if (b.digits == 0) return a;
  const WideReal high = a.scale > b.scale ? a : b;
  const WideReal low = a.scale > b.scale ? b : a;
  const int steps = high.scale - low.scale;
  return WideReal::of(high.digits + low.digits * (steps == 1 ? 0x1p-256 : steps == 2 ? 0x1p-512 : 0), high.scale);
}

}  // namespace squall::kernels
