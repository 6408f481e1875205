#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "parser/prism/syntax.hpp"

namespace squall::parser {
namespace prism {

/// What a name stands for. It is resolved at its first use, so the order of declarations does not matter.
struct Definition {
  enum class Kind : std::uint8_t { Constant, Variable, Formula, Label, Property };

  Kind kind = Kind::Constant;
  Location location{};           ///< Of the name. It keeps the source, and so the key in the Scope, alive.
  const Syntax* body = nullptr;  ///< Valid only while its source is being resolved.
  Type type = Type::Int;         ///< Of a constant.
  ExpressionPtr value{};
  std::exception_ptr error{};  ///< Thrown at each use, in place of `value`.
  bool resolving = false;
};

using Definitions = std::unordered_map<std::string_view, Definition>;

}  // namespace prism

struct Scope {
  prism::Definitions names;
  prism::Definitions labels;  ///< And named properties.
  std::vector<std::string> undefined_constants;
};

}  // namespace squall::parser
