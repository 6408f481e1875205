#pragma once

#include "parser/model.hpp"

namespace squall::parser {

/// The conditions of the model's own labels, by name. Throws for one that needs an undefined constant.
std::map<std::string, ExpressionPtr> labels_of(const Model& model);

}  // namespace squall::parser
