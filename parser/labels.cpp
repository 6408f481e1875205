#include "parser/labels.hpp"

#include "parser/prism/scope.hpp"

namespace squall::parser {

std::map<std::string, ExpressionPtr> labels_of(const Model& model) {
  std::map<std::string, ExpressionPtr> labels;
  for (const auto& [name, definition] : model.scope->labels) {
    if (definition.error) std::rethrow_exception(definition.error);
    if (definition.value && definition.value->plain) labels.emplace(name, definition.value);
  }
  return labels;
}

}  // namespace squall::parser
