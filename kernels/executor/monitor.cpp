#include "kernels/executor/monitor.hpp"

#include <algorithm>

namespace squall::kernels {

void Monitor::enter(std::string_view stage) {
  const auto now = Clock::now();
  if (!progress_.stage.empty()) {
    auto entry = std::ranges::find(seconds_, progress_.stage, &Seconds::value_type::first);
    if (entry == seconds_.end()) entry = seconds_.emplace(entry, progress_.stage, 0.0);
    entry->second += std::chrono::duration<double>(now - entered_).count();
  }
  progress_.stage = stage;
  entered_ = now;
}

void Monitor::poll() {
  if (!callback_) return;
  const auto now = Clock::now();
  if (now - polled_ < std::chrono::milliseconds(100)) return;
  polled_ = now;
  if (!callback_(progress_)) {
    throw Cancelled("error: cancelled in the " + std::string(progress_.stage) + " stage, with " +
                    std::to_string(progress_.states) + " states found");
  }
}

Monitor::Seconds Monitor::seconds() {
  enter(progress_.stage);
  return seconds_;
}

}  // namespace squall::kernels
