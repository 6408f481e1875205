#pragma once

#include <chrono>
#include <functional>
#include <squall/error.hpp>
#include <squall/options.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace squall::kernels {

struct Cancelled : GaveUp {
  using GaveUp::GaveUp;
};

/// Times the stages of one call, and lets its caller watch and cancel it.
class Monitor {
 public:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::vector<std::pair<std::string, double>>;

  explicit Monitor(std::function<bool(const Progress&)> callback = {}) : callback_(std::move(callback)) {}

  /// Charges the time from now on to `stage`, a string literal.
  void enter(std::string_view stage);
  void set_states(std::uint64_t states) { progress_.states = states; }
  /// Calls the caller if it is due. Throws Cancelled if the caller cancels.
  void poll();
  [[nodiscard]] Seconds seconds();

 private:
  std::function<bool(const Progress&)> callback_;
  Progress progress_;
  Seconds seconds_;
  Clock::time_point entered_ = Clock::now();
  Clock::time_point polled_ = Clock::now();
};

}  // namespace squall::kernels
