#pragma once

#include <squall/options.hpp>

namespace squall::kernels {

struct SolveSettings {
  /// The aim: upper - lower <= precision * lower + absolute.
  double precision = 1e-6;
  double absolute = 1e-31;
  Method method = Method::Auto;
  Layout layout = Layout::Auto;

  /// Values below this are only needed to within `absolute`.
  [[nodiscard]] double tiny() const { return absolute / precision; }
};

}  // namespace squall::kernels
