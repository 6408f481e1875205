#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "parser/properties.hpp"

namespace squall::parser {

inline Model parse(std::string_view text, const Constants& constants = {}) {
  return parse_prism_model(make_source("m.prism", text), constants);
}

/// The message with which a model is refused, provided that the failure is of the expected kind.
inline std::string refusal(std::string_view text, const Constants& constants = {},
                           Failure expected = Failure::InvalidInput) {
  try {
    parse(text, constants);
  } catch (const Error& error) {
    return error.failure() == expected ? error.what() : "another kind of failure";
  }
  return "accepted";
}

/// Reads properties of a small model with variables `x` and `b`, a label "done" and rewards "time" and "cost".
inline std::vector<Property> properties_of(std::string_view text, const std::string& type = "dtmc",
                                           const Constants& constants = {}) {
  const Model model = parse(type + R"(
    module m x : [0..9]; b : bool; [go] x<9 -> (x'=x+1); endmodule
    label "done" = x=9;
    rewards "time" true : 1; endrewards
    rewards "cost" [go] true : 2; endrewards)");
  return parse_properties(model, make_source("m.props", text), {}, constants).in_file;
}

/// Throws the property's error, if it has one.
inline ExpressionPtr formula_of(std::string_view text, const std::string& type = "dtmc") {
  const Property property = properties_of(text, type).at(0);
  if (property.error) {
    throw Error(*property.error);
  }
  return property.formula;
}

/// Like `refusal`, for a text that must hold exactly one property.
inline std::string fault_of(std::string_view text, const std::string& type = "dtmc",
                            Failure expected = Failure::InvalidInput) {
  const std::vector<Property> properties = properties_of(text, type);
  if (properties.size() != 1 || !properties[0].error) {
    return "not one faulty property";
  }
  return properties[0].error->failure() == expected ? properties[0].error->what() : "another kind of failure";
}

inline std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) {
    result += text;
  }
  return result;
}

}  // namespace squall::parser
