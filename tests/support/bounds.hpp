#pragma once

#include <gtest/gtest.h>

#include <squall/squall.hpp>

#include "tests/support/rational.hpp"

namespace squall::test {

/// Whether the result's bounds hold `exact`, with no tolerance, and are as tight as `precision` asks.
testing::AssertionResult encloses(const Result& result, const Rational& exact, double precision = Options{}.precision);

testing::AssertionResult encloses(const Result& result, const Exact& exact, double precision = Options{}.precision);
/// The same for one state's bounds.
testing::AssertionResult encloses(Interval bounds, const Exact& exact, double precision = Options{}.precision);

/// Whether bounds hold `exact`, however far apart they are.
bool hold(Interval bounds, const Exact& exact);

}  // namespace squall::test
