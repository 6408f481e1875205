#pragma once

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <random>
#include <string>

namespace squall::test {

/// Seeded draws. The standard distributions differ between libraries, so a seed would not name one case with them.
class Random {
 public:
  explicit Random(int seed) : engine_(seed) {}

  /// Includes both ends.
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int odds) { return between(1, odds) == 1; }
  const auto& pick(const auto& items) { return items[between(0, static_cast<int>(std::size(items)) - 1)]; }

 private:
  std::mt19937_64 engine_;
};

/// How many seeds a random test tries: `usual`, times the environment variable SQUALL_TEST_CASES.
inline int case_count(int usual) {
  const char* factor = std::getenv("SQUALL_TEST_CASES");
  return factor == nullptr ? usual : std::max(1, static_cast<int>(usual * std::stod(factor)));
}

/// The size of a test's large model: `usual`, or less if there are to be fewer cases, as under a slow checking tool.
inline int model_size(int usual, int least) { return std::clamp(case_count(usual), least, usual); }

}  // namespace squall::test
