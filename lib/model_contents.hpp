#pragma once

#include <squall/squall.hpp>

#include "parser/explicit_model.hpp"
#include "parser/properties.hpp"

namespace squall {

struct Model::Contents {
  /// For a listed model, this has no modules: only the names that properties may use.
  parser::Model parsed;
  Constants given{};
  std::vector<parser::Property> properties{};  ///< Those in the model's own file.
  /// Set if the states and transitions are listed, and need no exploring.
  std::shared_ptr<const parser::ExplicitModel> listed{};
};

inline Model make_model(Model::Contents contents) {
  return Model(std::make_shared<const Model::Contents>(std::move(contents)));
}

/// Throws InvalidInput if a given constant is declared neither in the model nor in `also_declared`.
void require_declared_constants(const Model& model, std::vector<std::string> also_declared = {});

}  // namespace squall
