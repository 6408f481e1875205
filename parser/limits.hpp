#pragma once

#include <cstddef>

// Input beyond these limits is refused before it can exhaust the stack, memory or the user's patience.
namespace squall::parser {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{64} << 20U;
inline constexpr int kMaxDepth = 2000;
inline constexpr std::size_t kMaxExpressionSize = 10'000'000;
inline constexpr std::size_t kMaxSynchronisations = 100'000;

}  // namespace squall::parser
