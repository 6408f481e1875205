#pragma once

#include <squall/options.hpp>

namespace squall::bench {

/// Registers benchmarks that check a generated model, and report each stage's milliseconds as a counter.
void register_stages(Device device);

}  // namespace squall::bench
