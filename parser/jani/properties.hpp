#pragma once

#include <string>
#include <vector>

#include "parser/jani/moves.hpp"
#include "parser/properties.hpp"

namespace squall::parser::jani {

/// Appends the rewards that the properties need to `requests`, whose positions they refer to.
std::vector<Property> read_properties(const Json& root, const Network& network, std::vector<RewardRequest>& requests);

/// One line that reminds a reader of what the expression asks. Long ones are cut short.
std::string property_text(const Json& expression);

/// X if `expression` is filter(values, X, initial), and else `expression`.
const Json& without_initial_filter(const Json& expression);

}  // namespace squall::parser::jani
