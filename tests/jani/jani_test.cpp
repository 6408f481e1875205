// Small JANI models whose answers can be worked out by hand.

#include <gmock/gmock.h>

#include <cmath>

#include "tests/jani/writing.hpp"
#include "tests/support/bounds.hpp"

namespace squall::test::jani {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Text chance_of(const Text& goal, const Text& optimum = "Pmax") { return op(optimum, op("F", goal)); }

/// Each step reaches b with probability 1/10, and costs 5 if it does and 1 if not.
File retry(const Text& chance = "0.1") {
  return {.variables = joined({transient("done", "'bool'", "false"), transient("cost", "'real'")}),
          .automata = automaton(
              "p",
              {edge("a", {to("b", {set("'cost'", "5")}, chance), to("a", {set("'cost'", "1")}, op("1", "-", chance))})},
              {set("'done'", "true")})};
}

/// In one joint step, p and q make the given assignments.
File handshake(List of_p, List of_q) {
  return {.variables = joined({variable("x", up_to(9)), variable("y", up_to(9)), transient("t", "'int'")}),
          .automata = joined({automaton("p", {edge("a", {to("b", of_p)}, kGo)}),
                              automaton("q", {edge("a", {to("b", of_q, "0.25"), to("c", {}, "0.75")}, kGo)})}),
          .system = kBothGo};
}

/// Goes from a to b at rate 2, and from b to a at rate 6.
File flip_flop() {
  return {
      .type = "ctmc",
      .variables = joined({transient("on", "'bool'", "false"), transient("r", "'real'")}),
      .automata = automaton(
          "p", {edge("a", {to("b", {set("'r'", "1")})}, "'rate':{'exp':2}"), edge("b", {to("a")}, "'rate':{'exp':6}")},
          {set("'on'", "true"), set("'r'", "8")})};
}

/// Sets a[i] to a[i] + i + 1, for each i below `steps`. The array starts as 0, 2, 4.
File array_filler(const Text& steps) {
  const Text cell = element("'a'", "'i'");
  const Text next = op("'i'", "+", "1");
  return {.variables = joined({variable("i", up_to(4)),
                               variable("a", "{'kind':'array','base':" + up_to(9) + "}",
                                        "{'op':'ac','var':'k','length':3,'exp':" + op("2", "*", "'k'") + "}")}),
          .automata = automaton("p", {edge("a", {to("a", {set(cell, op(cell, "+", next)), set("'i'", next)})},
                                           "'guard':{'exp':" + op("'i'", "<", steps) + "}")})};
}

template <class Failure>
void expect_error(const Text& text, const Text& part, const Constants& constants = {}) {
  EXPECT_THAT([&] { explore(load(text, constants)); },
              ThrowsMessage<Failure>(AllOf(HasSubstr("model.jani"), HasSubstr(part))));
}

TEST(Jani, StepBounds) {
  const auto within = [](const Text& bounds) {
    return answer(retry(), op("Pmin", op("true", "U", "'done'", "'step-bounds':" + bounds)));
  };
  EXPECT_TRUE(encloses(within("{'upper':2}"), Rational(19, 100)));
  EXPECT_TRUE(encloses(within("{'upper':2,'upper-exclusive':true}"), Rational(1, 10)));
  EXPECT_EQ(within("{'upper':2}").property, "Pmin(true U≤2 done)");
}

TEST(Jani, DecimalsKeepTheirWrittenValue) {
  EXPECT_EQ(answer(retry(), op(op("0.1", "+", "0.2"), "=", "0.3")).truth, true);
  EXPECT_EQ(answer(retry(), op("-1.00000000000000000001", "<", "-1")).truth, true);
}

TEST(Jani, DerivedOperators) {
  EXPECT_EQ(answer(retry(), op("trc", "-2.5")).value, -2);
  EXPECT_EQ(answer(retry(), op("sgn", "-2.5")).value, -1);
  EXPECT_EQ(answer(retry(), op("abs", "-2.5")).value, 2.5);
  EXPECT_EQ(answer(retry(), op("2", "pow", "-2")).value, 0.25);
  EXPECT_EQ(answer(retry(), op("11", "%", op("2", "pow", "3"))).value, 3);
}

TEST(Jani, ThresholdsOfZeroAndOneAreDecided) {
  EXPECT_EQ(answer(retry(), op(chance_of("'done'"), "≥", "1")).truth, true);
  EXPECT_EQ(answer(retry(), op("1", ">", chance_of("'done'"))).truth, false);
  EXPECT_EQ(answer(retry(), op(op("Pmax", op("G", op("¬", "'done'"))), "=", "0")).truth, true);
}

TEST(Jani, RewardsOnStepsAndExits) {
  EXPECT_TRUE(encloses(answer(retry(), expected("'cost'", "'steps'", "'reach':'done'")), 14));
  EXPECT_TRUE(encloses(answer(retry(), expected(op("'cost'", "*", "'cost'"), "'steps'", "'reach':'done'")), 34));
  EXPECT_TRUE(encloses(answer(retry(), expected("'cost'", "'steps'", "'step-instant':1")), Rational(7, 5)));
  EXPECT_TRUE(encloses(answer(retry(), expected("1", "'steps','exit'", "'reach':'done'")), 20));
  EXPECT_TRUE(encloses(answer(retry(), expected("1", "'time'", "'reach':'done'")), 0));
}

TEST(Jani, AssignmentsOnAnEdgeHoldForEachDestination) {
  const File file{.variables = transient("cost", "'int'"),
                  .automata = automaton("p", {edge("a", {to("b", {}, "0.5"), to("a", {}, "0.5")},
                                                   "'assignments':" + array({set("'cost'", "3")}))})};
  EXPECT_TRUE(encloses(answer(file, expected("'cost'", "'steps'", "'reach':" + Text(kDeadlock))), 6));
}

TEST(Jani, PrismFormulasSeeTransientVariables) {
  const Model model = load(retry().text());
  EXPECT_TRUE(encloses(check(model, R"(R{"cost"}=? [ F "done" ])"), 14));
  EXPECT_TRUE(encloses(check(model, "P=? [ X done & p_location=1 ]"), Rational(1, 10)));
}

TEST(Jani, ContinuousTime) {
  const auto long_run = [](const Text& more) { return answer(flip_flop(), "{'op':'Smax'," + more + "}"); };
  EXPECT_TRUE(encloses(long_run("'exp':'on'"), Rational(1, 4)));
  EXPECT_TRUE(encloses(long_run("'exp':'r','accumulate':['time']"), 2));
  EXPECT_TRUE(encloses(long_run("'exp':'r','accumulate':['exit']"), 12));
  EXPECT_TRUE(encloses(long_run("'exp':'r'"), Rational(7, 2)));
  EXPECT_NEAR(answer(flip_flop(), expected("'r'", "", "'time-instant':0.25")).value, 2 - 2 * std::exp(-2), 1e-5);
}

TEST(Jani, Constants) {
  File file = retry("'p'");
  file.more =
      "'constants':[{'name':'unused','type':'int'},"
      "{'name':'p','type':{'kind':'bounded','base':'real','upper-bound':1}}]";
  EXPECT_TRUE(encloses(answer(file, expected("1", "'exit'", "'reach':'done'"), {{"p", "1/3"}}), 3));
  expect_error<InvalidInput>(file.text(), "constant 'p' is undefined");
  expect_error<InvalidInput>(file.text(), "outside the bounds", {{"p", "2"}});
}

TEST(Jani, AssignmentIndicesOrderTheParticipants) {
  const File file = handshake({set("'t'", "3"), set("'x'", op("'y'", "+", "1"), 2)}, {set("'y'", "'t'", 1)});
  EXPECT_TRUE(encloses(answer(file, chance_of(op("'x'", "=", "4"))), Rational(1, 4)));
  EXPECT_TRUE(encloses(answer(file, chance_of(op("'x'", "=", "1"))), Rational(3, 4)));
}

TEST(Jani, ParticipantsMayWriteOneVariableIfTheyAgree) {
  EXPECT_TRUE(encloses(answer(handshake({set("'x'", "2")}, {set("'x'", "2")}), chance_of(op("'x'", "=", "2"))), 1));
  expect_error<InvalidInput>(handshake({set("'x'", "2")}, {set("'x'", "3")}).text(), "two values at once");
}

TEST(Jani, AStepRewardSeesAllAssignmentsAndIsEarnedOnce) {
  const File file = handshake({set("'x'", "2")}, {set("'y'", "6")});
  EXPECT_TRUE(encloses(answer(file, expected(op("'x'", "*", "'y'"), "'steps'")), 3));
  EXPECT_TRUE(encloses(answer(file, expected(op("'t'", "+", "1"), "'steps'")), 1));
}

TEST(Jani, InputEnableLetsAPartnerMoveAlone) {
  File file{.automata = joined({automaton("p", {edge("a", {to("b")}, kGo), edge("b", {to("c")}, kGo)}),
                                automaton("q", {edge("a", {to("b")}, kGo), edge("a", {to("c")}, "'action':'other'")})}),
            .system = kBothGo};
  EXPECT_EQ(explore(load(file.text())).model.states, 2U);
  file.system.insert(file.system.find("'q'") + 3, ",'input-enable':['go']");
  EXPECT_EQ(explore(load(file.text())).model.states, 3U);
}

TEST(Jani, InstancesHaveTheirOwnVariables) {
  const File file{.type = "lts",
                  .automata = automaton("p", {edge("a", {to("a", {set("'n'", op(op("'n'", "+", "1"), "min", "2"))})})},
                                        {}, "'variables':" + array({variable("n", up_to(2))})),
                  .system = "{'elements':[{'automaton':'p'},{'automaton':'p'}]}"};
  EXPECT_EQ(check(load(file.text()), "E [ F p_n=2 & p_2_n=1 ]").truth, true);
  EXPECT_EQ(answer(file, filter("count", "true", "true")).value, 9);
  EXPECT_EQ(answer(file, op("∀", op("G", op("¬", kDeadlock)))).truth, true);
}

TEST(Jani, SeveralInitialStates) {
  const File file{.variables = "{'name':'x','type':" + up_to(5) + "}," + variable("y", up_to(5), "4"),
                  .automata =
                      "{'name':'p','locations':[{'name':'a'},{'name':'b'},{'name':'c'}],"
                      "'initial-locations':['a','c'],'edges':[]}",
                  .more = "'restrict-initial':{'exp':" + op("'x'", "<", "'y'") + "}"};
  EXPECT_EQ(explore(load(file.text())).model.states, 8U);
  EXPECT_EQ(answer(file, filter("sum", "'x'", kInitial)).value, 12);
}

TEST(Jani, Arrays) {
  EXPECT_TRUE(encloses(answer(array_filler("3"), chance_of(op("'a'", "=", "{'op':'av','elements':[1,4,7]}"))), 1));
  expect_error<InvalidInput>(array_filler("4").text(), "the array index is out of range");
}

TEST(Jani, RecursionMustEndByConstants) {
  File file = array_filler("3");
  file.more =
      "'functions':[{'name':'factorial','type':'int','parameters':[{'name':'n','type':'int'}],"
      "'body':{'op':'ite','if':" +
      op("'n'", "=", "0") + ",'then':1,'else':" + op("'n'", "*", call("factorial", {op("'n'", "-", "1")})) + "}}]";
  EXPECT_EQ(answer(file, call("factorial", {"5"})).value, 120);
  EXPECT_THAT(answer(file, call("factorial", {"'i'"})).error.value().what(), HasSubstr("recursive functions"));
}

TEST(Jani, ARewardBoundFailsOnlyItsProperty) {
  const Text bounds = "'reward-bounds':[{'exp':'cost','accumulate':['steps'],'bounds':{'upper':3}}]";
  const Error error = answer(retry(), op("Pmax", op("true", "U", "'done'", bounds))).error.value();
  EXPECT_EQ(error.failure(), Failure::Unsupported);
  EXPECT_THAT(error.what(), HasSubstr("reward-bounded"));
}

TEST(Jani, WhatIsLackingIsNamed) {
  const Text idle = automaton("p", {});
  expect_error<Unsupported>(File{.type = "pta", .automata = idle}.text(), "'pta'");
  expect_error<Unsupported>(File{.variables = variable("x", "'real'"), .automata = idle}.text(), "real-valued");
  expect_error<Unsupported>(File{.variables = variable("x", "'clock'"), .automata = idle}.text(), "clock");
  expect_error<Unsupported>(File{.variables = "{'name':'x','type':'int'}", .automata = idle}.text(), "infinitely many");
}

TEST(Jani, ErrorsNameThePlace) {
  expect_error<InvalidInput>("{\n  'type': ]", "model.jani:2:11: error: this is not valid JSON");
  expect_error<InvalidInput>("", "not valid JSON");
  expect_error<InvalidInput>("[]", "expected an object");
  expect_error<InvalidInput>(Text(100'000, '['), "nested deeper");
  expect_error<InvalidInput>(File{.automata = automaton("p", {edge("a", {to("b")}, "'guard':{'exp':'z'}")})}.text(),
                             "automata[0].edges[0].guard.exp: unknown name 'z'");
  expect_error<InvalidInput>(handshake({set("'x'", "10")}, {}).text(), "sets x to 10");
}

TEST(Jani, ByteOrderMark) { EXPECT_EQ(explore(load("\xEF\xBB\xBF" + retry().text())).model.states, 2U); }

}  // namespace
}  // namespace squall::test::jani
