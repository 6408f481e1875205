#pragma once

#include <squall/squall.hpp>

#include "parser/model.hpp"

namespace squall {

struct Model::Contents {
  parser::Model parsed;
  Constants given;
};

/// Throws InvalidInput if a given constant is declared neither in the model nor in `also_declared`.
void require_declared_constants(const Model& model, std::vector<std::string> also_declared = {});

}  // namespace squall
