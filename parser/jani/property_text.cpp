// Writes a JANI property as one line of ordinary notation.
#include <algorithm>

#include "parser/jani/properties.hpp"

namespace squall::parser::jani {
namespace {

constexpr std::size_t kLongestText = 100;
constexpr int kDeepestShown = 12;

bool is_infix(const Json& json) {
  const std::string_view op = json.op();
  return !op.empty() && json.find("left") != nullptr && op != "min" && op != "max" && op != "pow" && op != "log";
}

std::string text_of(const Json& json, int depth);

std::string bounds_of(const Json& json, int depth) {
  std::string text;
  for (const char* member : {"step-bounds", "time-bounds"}) {
    const Json* bounds = json.find(member);
    if (bounds == nullptr) continue;
    if (const Json* lower = bounds->find("lower")) {
      text += (bounds->flag("lower-exclusive") ? ">" : "≥") + text_of(*lower, depth);
    }
    if (const Json* upper = bounds->find("upper")) {
      text += text.empty() ? "" : ",";
      text += (bounds->flag("upper-exclusive") ? "<" : "≤") + text_of(*upper, depth);
    }
  }
  return json.list("reward-bounds").empty() ? text : text + "{reward bounds}";
}

std::string operand_of(const Json& json, std::string_view member, int depth) {
  const Json& operand = json.at(member);
  const bool chained = operand.op() == json.op() && member == "left";
  return is_infix(operand) && !chained ? "(" + text_of(operand, depth) + ")" : text_of(operand, depth);
}

std::string arguments_of(const Json& json, int depth) {
  std::string text;
  const auto add = [&](const char* label, const Json& argument) {
    text += (text.empty() ? "" : ", ") + (label + text_of(argument, depth));
  };
  for (const char* member : {"fun", "values", "states", "if", "then", "else", "left", "right", "exp", "index"}) {
    if (const Json* argument = json.find(member)) add("", *argument);
  }
  for (const Json* argument : json.list("args")) add("", *argument);
  for (const Json* moment : json.list("accumulate")) add("over ", *moment);
  if (const Json* goal = json.find("reach")) add("until ", *goal);
  for (const char* member : {"step-instant", "time-instant"}) {
    if (const Json* instant = json.find(member)) add("at ", *instant);
  }
  return text;
}

std::string text_of(const Json& json, int depth) {
  if (json.kind != Json::Kind::Object) return json.text;
  if (++depth > kDeepestShown) return "...";
  if (const Json* name = json.find("constant")) return name->text;
  const std::string op =
      json.op() == "call" ? json.at("function").text : std::string(json.op()) + bounds_of(json, depth);
  if (is_infix(json)) return operand_of(json, "left", depth) + " " + op + " " + operand_of(json, "right", depth);
  if (op == "aa") return operand_of(json, "exp", depth) + "[" + text_of(json.at("index"), depth) + "]";
  const std::string arguments = arguments_of(json, depth);
  return arguments.empty() ? op : op + "(" + arguments + ")";
}

}  // namespace

std::string property_text(const Json& expression) {
  std::string text = text_of(without_initial_filter(expression), 0);
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, ' ');
  if (text.size() <= kLongestText) return text;
  const std::size_t space = text.rfind(' ', kLongestText);
  return text.substr(0, space == std::string::npos ? 0 : space + 1) + "...";
}

}  // namespace squall::parser::jani
