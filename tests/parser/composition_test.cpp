#include "tests/parser/parsing.hpp"

namespace squall::parser {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string with_modules(const std::string& system) {
  return R"(
    module A [a] true -> true; [] true -> true; endmodule
    module B [b] true -> true; [a] true -> true; endmodule
    module C [] true -> true; [b] true -> true; endmodule )" +
         system;
}

/// Each move as "action:" followed by each participant's module and own action.
std::vector<std::string> moves(const std::string& system) {
  const Model model = parse(with_modules(system));
  std::vector<std::string> result;
  for (const Synchronisation& move : model.synchronisations) {
    result.push_back(model.actions.at(static_cast<std::size_t>(move.action)) + ":");
    for (const auto& [module, action] : move.participants) {
      result.back() += model.modules.at(static_cast<std::size_t>(module)).name;
      result.back() += model.actions.at(static_cast<std::size_t>(action));
    }
  }
  return result;
}

TEST(ParserComposition, SynchronisesSharedActionsByDefault) {
  EXPECT_THAT(moves(""), ElementsAre(":A", ":C", "a:AaBa", "b:BbCb"));
  EXPECT_EQ(moves("system C || B || A endsystem"), moves(""));
}

TEST(ParserComposition, Interleaves) {
  EXPECT_THAT(moves("system A ||| B || C endsystem"), ElementsAre(":A", ":C", "a:Aa", "a:Ba", "b:BbCb"));
  EXPECT_THAT(moves("system A |[a]| (B ||| C) endsystem"), ElementsAre(":A", ":C", "a:AaBa", "b:Bb", "b:Cb"));
}

TEST(ParserComposition, BlocksAnActionThatOneSideLacks) {
  EXPECT_THAT(moves("system (A |[b]| C) || B endsystem"), ElementsAre(":A", ":C", "a:AaBa"));
}

TEST(ParserComposition, HidesAndRenames) {
  EXPECT_THAT(moves("system (A || B) / {a,b} || C endsystem"), ElementsAre(":A", ":C", ":AaBa", ":Bb", "b:Cb"));
  EXPECT_THAT(moves("system A || B {a<-b, b<-a} || C {b<-c} endsystem"),
              ElementsAre(":A", ":C", "a:AaBb", "b:Ba", "c:Cb"));
}

TEST(ParserComposition, FollowsNamedSystems) {
  EXPECT_EQ(moves(R"(system "rest" || A endsystem system "rest" B || C endsystem)"), moves(""));
}

TEST(ParserComposition, UsesEachModuleOnce) {
  EXPECT_THAT(refusal(with_modules("system A || B endsystem")), HasSubstr("'C' is missing"));
  EXPECT_THAT(refusal(with_modules("system A || B || C || A endsystem")), HasSubstr("more than once"));
  EXPECT_THAT(refusal(with_modules(R"(system "s" "s" endsystem)")), HasSubstr("more than once"));
  EXPECT_THAT(refusal(with_modules("system A |[z]| B || C endsystem")), HasSubstr("unknown action 'z'"));
}

TEST(ParserComposition, RefusesExponentiallyManyMoves) {
  std::string modules = "module m [a] true -> true; endmodule ";
  std::string system = "system m";
  for (int i = 0; i < 40; ++i) {
    const std::string name = "m" + std::to_string(i);
    modules += "module " + name + " [a] true -> true; [b] true -> true; endmodule ";
    system += " || " + name + " {b<-a}";
  }
  EXPECT_THAT(refusal(modules + system + " endsystem"), HasSubstr("limit"));
}

}  // namespace
}  // namespace squall::parser
