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

/// Whether index_guards would first pick among the commands by one variable.
bool has_control_variable(const std::vector<const parser::Command*>& commands, const StateLayout& layout,
                          const kernels::Program& program);

/// Whether the guard's conditions on this variable alone are enough to show that it fails for this value.
bool rules_out(const parser::ExpressionPtr& guard, int variable, std::int64_t value, const StateLayout& layout);

/// Adds the blocks for Program::first_filter, and returns it. Call this once all synchronisations are there.
Id add_filters(kernels::Program& program);

}  // namespace squall::lowering
