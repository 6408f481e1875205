// Splits a text into properties. Semicolons are optional, so after a fault the layout has to tell where one ends.
#include <algorithm>
#include <utility>

#include "parser/prism/expression_reader.hpp"
#include "parser/prism/syntax.hpp"

namespace squall::parser::prism {
namespace {

bool starts_name(Cursor at) { return at->is(Token::Kind::Quoted) && at[1].is(":"); }

bool starts_declaration(Cursor at) { return at->is_any({"const", "label", "formula"}) || starts_name(at); }

/// Whether the token needs an operand after it.
bool leaves_open(const Token& token) {
  return is_infix_operator(token) || token.is_any({"(", "[", "{", ",", ":", "!", "X", "F", "G", "U", "W"});
}

bool is_indented(Cursor at) {
  const char before = *(at->text.data() - 1);
  return before != '\n' && before != '\r';
}

/// Whether a new property starts here, after a faulty one that has `depth` brackets open.
bool resumes(Cursor at, Cursor fault, int depth) {
  if (!at->starts_line) {
    return false;
  }
  if (starts_declaration(at) && !at[-1].is("?")) {
    return true;
  }
  if (depth > 0) {
    return starts_property_operator(at) && !is_indented(at) && !at[-1].is_any({"(", ",", "&", "|", "=>"});
  }
  return at >= fault && !leaves_open(at[-1]) && !is_infix_operator(*at) && !at->is_any({"[", "]", ")", ";"});
}

Cursor end_of_faulty_property(Cursor first, Cursor fault) {
  int depth = 0;
  for (Cursor at = first;;) {
    depth += static_cast<int>(at->is_any({"(", "[", "{"})) - static_cast<int>(at->is_any({")", "]", "}"}));
    ++at;
    const bool terminated = at->is(";") && (depth <= 0 || !at[1].is_any({")", "]", "}"}));
    if (at->is(Token::Kind::End) || terminated || resumes(at, fault, depth)) {
      return at;
    }
  }
}

/// On one line and without comments, so that it does not depend on how lines end.
std::string text_on_one_line(Cursor first, Cursor last) {
  std::string text;
  for (Cursor at = first; at < last; ++at) {
    if (at != first) {
      const std::string_view previous = at[-1].text;
      text.append(at->starts_line ? 1 : static_cast<std::size_t>(at->text.data() - previous.data()) - previous.size(),
                  ' ');
    }
    text += at->text;
  }
  return text;
}

Syntax read_formula(Cursor& at) {
  Syntax formula = ExpressionReader(at).read(Dialect::Property);
  if (!at->starts_line && !at->is(";") && !starts_declaration(at) && !starts_property_operator(at)) {
    const bool bare_path = at[-1].is_any({"X", "F", "G"}) || at->is_any({"U", "W"});
    throw bare_path
        ? SyntaxError(at - (at->is_any({"U", "W"}) ? 0 : 1), "a path formula must stand in P, R, A or E [ ]")
        : SyntaxError::expected(at, "the end of the property");
  }
  return formula;
}

PropertySyntax read_property(Cursor& at, const SourcePtr& source) {
  Cursor start = at;
  PropertySyntax property;
  if (starts_name(at)) {
    property.name = *at;
    at += 2;
  }
  Cursor first = at;
  try {
    property.formula = read_formula(at);
  } catch (const SyntaxError& error) {
    property.error = error.in(source);
    at = end_of_faulty_property(start, error.at());
  }
  property.text = text_on_one_line(first, at);
  return property;
}

}  // namespace

PropertiesSyntax read_properties(const SourcePtr& source) {
  const std::vector<Token> tokens = tokenise(source);
  PropertiesSyntax result{source};
  try {
    for (Cursor at = tokens.data(); !at->is(Token::Kind::End);) {
      if (auto definition = read_property_definition(at, &tokens.back())) {
        result.definitions.push_back(std::move(*definition));
      } else if (!accept(at, ";")) {
        result.properties.push_back(read_property(at, source));
      }
    }
  } catch (const SyntaxError& error) {
    std::rethrow_exception(error.in(source));
  }
  return result;
}

}  // namespace squall::parser::prism
