#pragma once

#include <vector>

#include "parser/model.hpp"
#include "parser/properties.hpp"

namespace squall::parser {

struct JaniModel {
  Model model;
  std::vector<Property> properties;
};

/// Reads a JANI file. Constants that it does not declare are passed over. A fault in a property stays with it.
JaniModel parse_jani(const SourcePtr& source, const Constants& constants);

}  // namespace squall::parser
