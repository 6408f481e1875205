#pragma once

#include <map>
#include <memory>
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

/// The Model::scope of a model that did not come from PRISM text. Properties may then use its variables (those
/// that have a name), `labels`, and `formulas`, which are further names such as constants.
std::shared_ptr<const Scope> make_scope(const Model& model, const std::map<std::string, ExpressionPtr>& labels,
                                        const std::map<std::string, ExpressionPtr>& formulas = {});

}  // namespace squall::parser
