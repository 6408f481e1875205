#include <algorithm>

#include "lib/listed/import.hpp"
#include "parser/diagnostics.hpp"
#include "parser/formats/formats.hpp"
#include "parser/jani/jani.hpp"
#include "parser/lts/network.hpp"

namespace squall {

Model load_model(const std::filesystem::path& file, const Constants& constants) {
  if (parser::is_explicit_format(file)) return listed::model_of(parser::read_explicit(file), constants);
  const std::string ending = parser::format_ending(file);
  if (ending == ".exp") return make_model({parser::read_network(file), constants});
  const parser::SourcePtr source = parser::read_unpacked(file, parser::kMaxSourceBytes);
  if (ending != ".jani") return make_model({parser::parse_prism_model(source, constants), constants});
  parser::JaniModel jani = parser::parse_jani(source, constants);
  return make_model({std::move(jani.model), constants, std::move(jani.properties)});
}

Model parse_model(std::string_view text, const Constants& constants) {
  return make_model({parser::parse_prism_model(parser::make_source("<model>", text), constants), constants});
}

void require_declared_constants(const Model& model, std::vector<std::string> also_declared) {
  const auto& own = model.contents().parsed.constants;
  also_declared.insert(also_declared.end(), own.begin(), own.end());
  for (const auto& [name, value] : model.contents().given) {
    if (std::ranges::find(also_declared, name) != also_declared.end()) continue;
    throw InvalidInput("error: a value is given for '" + name + "', but no input declares such a constant" +
                       parser::suggestion(name, {also_declared.begin(), also_declared.end()}));
  }
}

}  // namespace squall
