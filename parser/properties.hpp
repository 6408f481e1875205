#pragma once

#include <optional>
#include <squall/error.hpp>
#include <string>
#include <vector>

#include "parser/model.hpp"

namespace squall::parser {

struct Property {
  std::string name;  ///< May be empty.
  std::string text;  ///< As written, without its name.
  ExpressionPtr formula;
  std::optional<Error> error;  ///< Set in place of `formula` if this property is invalid or unsupported.
};

struct Properties {
  std::vector<Property> in_file;
  std::vector<Property> given;         ///< From `formulas`, in order; one text may hold several.
  std::vector<std::string> constants;  ///< Names of those declared.
};

/// Reads a properties file (or none, if null), then formulas that may use its declarations.
/// Throws only for a fault that belongs to no single property.
Properties parse_properties(const Model& model, const SourcePtr& file, const std::vector<std::string>& formulas,
                            const Constants& constants);

}  // namespace squall::parser
