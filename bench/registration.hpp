#pragma once

#include <benchmark/benchmark.h>

#include <squall/error.hpp>
#include <string>

namespace squall::bench {

/// Registers `time(state)`, in microseconds of real time. An error skips just that benchmark.
template <class Time>
auto* register_timed(const std::string& name, const Time& time) {
  const auto run = [=](benchmark::State& state) {
    try {
      time(state);
    } catch (const Error& error) {
      state.SkipWithError(error.what());
    }
  };
  return benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

}  // namespace squall::bench
