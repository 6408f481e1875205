// Resolves each property by itself, so that a fault in one leaves the others standing.
#include <fmt/format.h>

#include <deque>
#include <unordered_set>

#include "parser/diagnostics.hpp"
#include "parser/prism/resolver.hpp"
#include "parser/properties.hpp"

namespace squall::parser {
namespace prism {
namespace {

Definition definition_of(const PropertySyntax& property, const SourcePtr& source) {
  return {.kind = Definition::Kind::Property, .location = {source}, .body = &property.formula, .error = property.error};
}

/// A label, or a property of an earlier text, keeps its name: `"done": P=? [ F "done" ]` refers to the label.
void declare_properties(PropertiesSyntax& text, Scope& scope) {
  std::unordered_set<std::string_view> seen;
  for (PropertySyntax& property : text.properties) {
    if (property.name.text.empty()) {
      continue;
    }
    if (!seen.insert(property.name.text).second) {
      const std::string message = fmt::format("there is already a property named {}", property.name.text);
      property.error =
          std::make_exception_ptr(InvalidInput(describe(locate(text.source, property.name.text), message)));
    }
    scope.labels.emplace(property.name.name(), definition_of(property, text.source));
  }
}

Property resolve_property(const PropertySyntax& syntax, const SourcePtr& source, Scope& scope, Resolver& resolver) {
  Property property{std::string(syntax.name.name()), syntax.text, nullptr, std::nullopt};
  Definition unnamed = definition_of(syntax, source);
  const auto named = scope.labels.find(syntax.name.name());
  const bool owns_name = named != scope.labels.end() && named->second.kind == Definition::Kind::Property &&
                         named->second.body == &syntax.formula;
  try {
    property.formula = resolver.value_of(owns_name ? named->second : unnamed, syntax.name.name(), {source});
  } catch (const Error& error) {
    property.error = error;
  }
  return property;
}

void define(Definitions& definitions, Definition::Kind kind, const std::string& name, ExpressionPtr value) {
  const auto owner = std::make_shared<const Source>(Source{"<name>", name});
  definitions.emplace(owner->text,
                      Definition{.kind = kind, .location = {owner, 0, name.size()}, .value = std::move(value)});
}

}  // namespace
}  // namespace prism

std::shared_ptr<const Scope> make_scope(const Model& model, const std::map<std::string, ExpressionPtr>& labels,
                                        const std::map<std::string, ExpressionPtr>& formulas) {
  using Kind = prism::Definition::Kind;
  auto scope = std::make_shared<Scope>();
  for (int index = 0; const Variable& variable : model.variables) {
    const Expression use{.op = Op::Variable, .type = variable.type, .variable = index++, .location = variable.location};
    if (!variable.name.empty()) {
      prism::define(scope->names, Kind::Variable, variable.name, make_node(use));
    }
  }
  for (const auto& [name, value] : formulas) {
    prism::define(scope->names, Kind::Formula, name, value);
  }
  for (const auto& [name, value] : labels) {
    prism::define(scope->labels, Kind::Label, name, value);
  }
  return scope;
}

Properties parse_properties(const Model& model, const SourcePtr& file, const std::vector<std::string>& formulas,
                            const Constants& constants) {
  Properties result;
  Scope scope = model.scope ? *model.scope : Scope{};
  prism::Resolver resolver(scope, model);
  std::deque<prism::PropertiesSyntax> texts;  // The scope points into these.
  const auto read = [&](const SourcePtr& source, std::vector<Property>& properties) {
    prism::PropertiesSyntax& text = texts.emplace_back(prism::read_properties(source));
    resolver.declare(text.definitions, source, constants, result.constants);
    prism::declare_properties(text, scope);
    resolver.check(text.definitions);
    for (const prism::PropertySyntax& property : text.properties) {
      properties.push_back(prism::resolve_property(property, source, scope, resolver));
    }
  };
  if (file) {
    read(file, result.in_file);
  }
  for (const std::string& formula : formulas) {
    read(make_source("<property>", formula), result.given);
  }
  return result;
}

}  // namespace squall::parser
