#pragma once

#include "lib/lowering/code.hpp"

namespace squall::lowering {

/// A group of commands, in the order that its blocks number them.
struct IndexedGroup {
  kernels::Group group;
  /// Each command, with the entry of the code for the unfinished part of its guard.
  std::vector<std::pair<const parser::Command*, Id>> commands;
};

/// Adds the tables that find the enabled ones among `commands` to `program`, whose next commands they must become.
IndexedGroup index_guards(const std::vector<const parser::Command*>& commands, const StateLayout& layout, Code& code,
                          kernels::Program& program);

}  // namespace squall::lowering
