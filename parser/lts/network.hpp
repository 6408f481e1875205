// Networks of labelled transition systems, as guarded commands: each component is a module with one variable.
#pragma once

#include <filesystem>

#include "parser/explicit_model.hpp"

namespace squall::parser {

/// Reads an .exp file, and the components that it names beside it.
Model read_network(const std::filesystem::path& file);

/// Reads a file that must hold a labelled transition system with one initial state.
ExplicitModel read_component(const std::filesystem::path& file);

/// Adds a module that behaves as `lts`. Returns the model's action for each of the LTS's.
std::vector<Action> add_component(Model& model, const ExplicitModel& lts, const std::string& name);

/// A network of just this component.
Model as_network(const ExplicitModel& lts);

/// Makes the automaton in `file` follow the model's moves, and returns the condition that it is in an error state.
ExpressionPtr add_monitor(Model& model, const std::filesystem::path& file);

}  // namespace squall::parser
