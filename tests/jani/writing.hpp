#pragma once

#include <initializer_list>
#include <squall/squall.hpp>
#include <string>

#include "tests/support/scratch_file.hpp"

// Pieces of JANI text. A quote is written as ' throughout, and load() turns it into ".
namespace squall::test::jani {

using Text = std::string;
using List = std::initializer_list<Text>;

inline Text joined(List items) {
  Text text;
  for (const Text& item : items) text += (text.empty() ? "" : ",") + item;
  return text;
}

inline Text array(List items) { return "[" + joined(items) + "]"; }
/// `more` is further members, or nothing.
inline Text object(const Text& members, const Text& more) {
  return "{" + members + (more.empty() ? "" : ",") + more + "}";
}

inline Text op(const Text& left, const Text& name, const Text& right, const Text& more = "") {
  return object("'op':'" + name + "','left':" + left + ",'right':" + right, more);
}
inline Text op(const Text& name, const Text& operand) { return "{'op':'" + name + "','exp':" + operand + "}"; }
inline Text element(const Text& whole, const Text& index) {
  return "{'op':'aa','exp':" + whole + ",'index':" + index + "}";
}
inline Text call(const Text& name, List arguments) {
  return "{'op':'call','function':'" + name + "','args':" + array(arguments) + "}";
}

inline Text up_to(int high) {
  return "{'kind':'bounded','base':'int','lower-bound':0,'upper-bound':" + std::to_string(high) + "}";
}
inline Text variable(const Text& name, const Text& type, const Text& initial = "0", const Text& more = "") {
  return object("'name':'" + name + "','type':" + type + ",'initial-value':" + initial, more);
}
inline Text transient(const Text& name, const Text& type, const Text& initial = "0") {
  return variable(name, type, initial, "'transient':true");
}

inline Text set(const Text& reference, const Text& value, int index = 0) {
  return "{'ref':" + reference + ",'value':" + value + ",'index':" + std::to_string(index) + "}";
}
inline Text to(const Text& location, List assignments = {}, const Text& probability = "1") {
  return "{'location':'" + location + "','probability':{'exp':" + probability +
         "},'assignments':" + array(assignments) + "}";
}
inline Text edge(const Text& location, List destinations, const Text& more = "") {
  return object("'location':'" + location + "','destinations':" + array(destinations), more);
}

/// It has the locations a, b and c, starts in a, and gives transient variables the `values_in_b` in b.
inline Text automaton(const Text& name, List edges, List values_in_b = {}, const Text& more = "") {
  return object("'name':'" + name + "','locations':[{'name':'a'},{'name':'b','transient-values':" + array(values_in_b) +
                    "},{'name':'c'}],'initial-locations':['a'],'edges':" + array(edges),
                more);
}

inline Text expected(const Text& reward, const Text& moments, const Text& more = "") {
  return object("'op':'Emin','exp':" + reward + ",'accumulate':[" + moments + "]", more);
}
inline Text filter(const Text& function, const Text& values, const Text& states) {
  return "{'op':'filter','fun':'" + function + "','values':" + values + ",'states':" + states + "}";
}

inline constexpr const char* kDeadlock = "{'op':'deadlock'}";
inline constexpr const char* kInitial = "{'op':'initial'}";
inline constexpr const char* kGo = "'action':'go'";
inline constexpr const char* kBothGo =
    "{'elements':[{'automaton':'p'},{'automaton':'q'}],'syncs':[{'synchronise':['go','go']}]}";

struct File {
  Text type = "dtmc";
  Text variables{};
  Text automata{};
  Text system = "{'elements':[{'automaton':'p'}]}";
  Text more{};

  /// The one property is `formula` in the initial states.
  [[nodiscard]] Text text(const Text& formula = "true") const {
    return object("'jani-version':1,'name':'test','type':'" + type + "','actions':[{'name':'go'},{'name':'other'}]," +
                      "'variables':[" + variables + "],'automata':[" + automata + "],'system':" + system +
                      ",'properties':[{'name':'it','expression':" + filter("values", formula, kInitial) + "}]",
                  more);
  }
};

inline Model load(Text text, const Constants& constants = {}) {
  for (char& letter : text) letter = letter == '\'' ? '"' : letter;
  return load_model(ScratchFile("model.jani", text).path(), constants);
}

inline Result answer(const File& file, const Text& formula, const Constants& constants = {}) {
  return check(load(file.text(formula), constants), Query{}).results.at(0);
}

}  // namespace squall::test::jani
