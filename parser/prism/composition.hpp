#pragma once

#include <vector>

#include "parser/prism/actions.hpp"
#include "parser/prism/syntax.hpp"

namespace squall::parser::prism {

/// Lowers the first of `systems`, or with none the parallel composition of all modules, to its moves: each module's
/// silent commands first, then the actions in order of first use. Renaming may add actions.
std::vector<Synchronisation> compose(const std::vector<Module>& modules, const std::vector<SystemSyntax>& systems,
                                     ActionTable& actions, const SourcePtr& source);

}  // namespace squall::parser::prism
