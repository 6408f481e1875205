#pragma once

#include <boost/multiprecision/cpp_int.hpp>

namespace squall::test {

/// Without expression templates, so that a lambda or `auto` never keeps a reference to a temporary.
using Rational =
    boost::multiprecision::number<boost::multiprecision::cpp_rational_backend, boost::multiprecision::et_off>;

inline Rational ratio(int numerator, int denominator) { return Rational(numerator) / Rational(denominator); }

/// A rational, or infinity.
struct Exact {
  Rational finite;
  bool is_infinite = false;

  bool operator<(const Exact& other) const { return !is_infinite && (other.is_infinite || finite < other.finite); }
};

}  // namespace squall::test
