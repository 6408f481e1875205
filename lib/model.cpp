#include <algorithm>

#include "lib/model_contents.hpp"
#include "parser/diagnostics.hpp"

namespace squall {
namespace {

Model from_source(const parser::SourcePtr& source, const Constants& constants) {
  return Model(std::make_shared<const Model::Contents>(
      Model::Contents{parser::parse_prism_model(source, constants), constants}));
}

}  // namespace

Model load_model(const std::filesystem::path& file, const Constants& constants) {
  return from_source(parser::read_source(file), constants);
}

Model parse_model(std::string_view text, const Constants& constants) {
  return from_source(parser::make_source("<model>", text), constants);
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
