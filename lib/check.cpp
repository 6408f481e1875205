#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "lib/checking/kept.hpp"
#include "lib/checking/results.hpp"
#include "lib/checking/stop_condition.hpp"
#include "lib/model_contents.hpp"
#include "parser/diagnostics.hpp"
#include "parser/properties.hpp"

namespace squall {
namespace {

const parser::Property& find_property(const std::vector<parser::Property>& properties, const std::string& key) {
  const auto named = std::ranges::find(properties, key, &parser::Property::name);
  if (named != properties.end() && !key.empty()) return *named;
  std::size_t number = 0;
  const bool is_number = std::from_chars(key.data(), key.data() + key.size(), number).ptr == key.data() + key.size();
  if (is_number && number >= 1 && number <= properties.size()) return properties[number - 1];
  std::vector<std::string_view> names(properties.size());
  std::ranges::transform(properties, names.begin(), &parser::Property::name);
  throw InvalidInput(fmt::format("error: there is no property '{}' among the {} in the file{}", key, properties.size(),
                                 is_number ? "" : parser::suggestion(key, names)));
}

std::vector<parser::Property> chosen_properties(const Model& model, const Query& query) {
  parser::Properties parsed =
      parser::parse_properties(model.contents().parsed, query.file ? parser::read_source(*query.file) : nullptr,
                               query.formulas, model.contents().given);
  require_declared_constants(model, parsed.constants);
  if (!query.file) parsed.in_file = model.contents().properties;
  if (!query.selection.empty() && parsed.in_file.empty())
    throw InvalidInput("error: there are no properties to pick from; give a properties file");
  std::vector<parser::Property> chosen;
  if (query.selection.empty() && query.formulas.empty()) chosen = parsed.in_file;
  for (const std::string& key : query.selection) chosen.push_back(find_property(parsed.in_file, key));
  chosen.insert(chosen.end(), parsed.given.begin(), parsed.given.end());
  if (chosen.empty()) throw InvalidInput("error: nothing to check; give a properties file or a formula");
  return chosen;
}

[[noreturn]] void rethrow(const Error& error) {
  if (error.failure() == Failure::InvalidInput) throw InvalidInput(error.what());
  if (error.failure() == Failure::Unsupported) throw Unsupported(error.what());
  throw GaveUp(error.what());
}

}  // namespace

CheckReport check(const Model& model, const Query& query, const Options& options) {
  const parser::ModelType type = model.contents().parsed.type;
  const std::vector<parser::Property> properties = chosen_properties(model, query);
  if (query.with_strategy && (type == parser::ModelType::Dtmc || type == parser::ModelType::Ctmc))
    throw InvalidInput("error: only an MDP has strategies");
  const bool by_state = query.with_values || query.with_strategy;
  if (by_state && query.reduce)
    throw Unsupported("error: values and strategies for each state are not supported on a quotient");
  Kept kept;
  CheckReport report;
  std::vector<parser::ExpressionPtr> formulas;
  for (const parser::Property& property : properties) {
    Result& result = report.results.emplace_back();
    result.name = property.name;
    result.property = property.text;
    result.constants = model.contents().given;
    result.error = property.error;
    result.value = result.lower = result.upper = std::nan("");
    if (result.error) continue;
    try {
      checking::require_supported(*property.formula, type);
      if (query.reduce) checking::add_kept(property.formula, property.formula->location, kept);
      formulas.push_back(property.formula);
    } catch (const Unsupported& error) {
      result.error = error;
    }
  }

  Session session(model, options, {by_state ? nullptr : checking::stop_condition(formulas, type), true});
  if (!formulas.empty()) session.build();
  if (!formulas.empty() && query.reduce) {
    session.minimise(kept);
    report.quotient = session.size_of_space();
  }
  checking::Evaluator evaluator(session);
  for (std::size_t i = 0; i < properties.size(); ++i) {
    Result& result = report.results[i];
    try {
      if (!result.error) checking::check_formula(evaluator, *properties[i].formula, query, options, result);
    } catch (const kernels::Cancelled&) {
      throw;
    } catch (const Error& error) {
      result.error = error;
    }
  }
  if (std::ranges::any_of(report.results,
                          [](const Result& result) { return !result.values.empty() || result.strategy; })) {
    report.states = session.states();
  }
  session.fill(report);
  return report;
}

Result check(const Model& model, std::string_view formula, const Options& options) {
  CheckReport report = check(model, Query{.formulas = {std::string(formula)}}, options);
  if (report.results.size() != 1) throw InvalidInput("error: expected one formula; use a Query to check several");
  if (const auto& error = report.results[0].error) rethrow(*error);
  return std::move(report.results[0]);
}

}  // namespace squall
