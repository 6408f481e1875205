#pragma once

#include <string_view>

namespace squall::parser::formats {

inline constexpr std::string_view kDrnUnnamedAction = "__NOLABEL__";

/// DRN names a label only where it holds. A comment that starts like this keeps those that hold nowhere.
inline constexpr std::string_view kDrnLabelList = "// Labels:";

}  // namespace squall::parser::formats
