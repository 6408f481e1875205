#pragma once

#include <squall/error.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "parser/expression.hpp"

// What -c means, for every input language.
namespace squall::parser::prism {

/// No fault of the definition that meets it: that definition may never be needed.
struct UndefinedConstant : InvalidInput {
  using InvalidInput::InvalidInput;
};

/// Throws UndefinedConstant, and says how to set all that are `undefined`.
[[noreturn]] void reject_undefined(const Location& where, std::string_view name,
                                   const std::vector<std::string>& undefined);

/// Evaluates the `text` of `-c name=text`.
Value given_constant(const std::string& name, const std::string& text, Type type);

}  // namespace squall::parser::prism
