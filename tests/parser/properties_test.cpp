#include "tests/parser/parsing.hpp"

namespace squall::parser {
namespace {

using testing::HasSubstr;

ExpressionPtr path_of(std::string_view text, const std::string& type = "dtmc") {
  return formula_of(text, type)->operands.at(0);
}

/// One character for each property: '+' if it is valid, '-' if not.
std::string verdicts(std::string_view text) {
  std::string result;
  for (const Property& property : properties_of(text)) {
    result += property.error ? '-' : '+';
  }
  return result;
}

TEST(ParserProperties, ReadsOperators) {
  const std::pair<std::string, Op> operators[] = {{"P=? [ F b ]", Op::Probability},    {"R=? [ F b ]", Op::Reward},
                                                  {"T=? [ F b ]", Op::Time},           {"T<=2*3 [ F b ]", Op::Time},
                                                  {"S>0.5 [ b ]", Op::Steady},         {"A [ G b ]", Op::ForAll},
                                                  {"E [ X b ]", Op::Exists},           {"\"init\"", Op::InitialLabel},
                                                  {"\"deadlock\"", Op::DeadlockLabel}, {"1-P=? [ F b ]", Op::Subtract}};
  for (const auto& [text, op] : operators) {
    const ExpressionPtr formula = formula_of(text);
    EXPECT_EQ(formula->op, op) << text;
    EXPECT_FALSE(formula->plain || formula->temporal) << text;
  }
}

TEST(ParserProperties, ReadsOptimaThresholdsAndRewards) {
  const Details cost = *formula_of("R{\"cost\"}max=? [ C ]", "mdp")->details;
  EXPECT_EQ(cost.optimum, Optimum::Maximum);
  EXPECT_EQ(cost.rewards, 1);
  EXPECT_EQ(formula_of("Rmin=? [ S ]", "mdp")->details->optimum, Optimum::Minimum);
  EXPECT_EQ(formula_of("R{1+1}=? [ C ]")->details->rewards, 1);
  const Threshold threshold = formula_of("P>=1/4 [ F b ]", "mdp")->details->threshold.value();
  EXPECT_EQ(threshold.relation, Op::GreaterEqual);
  EXPECT_EQ(threshold.value.nearest, 0.25);
  EXPECT_EQ(path_of("R=? [ C ]")->op, Op::Total);
  EXPECT_EQ(path_of("R=? [ S ]")->op, Op::LongRun);
  EXPECT_EQ(path_of("R=? [ C<=3 ]")->op, Op::Cumulative);
  EXPECT_EQ(path_of("R=? [ I=3 ]")->details->upper.value().value.integer, 3);
}

TEST(ParserProperties, GivesPathOperatorsTheLowestPrecedence) {
  EXPECT_EQ(path_of("P=? [ F b & x=1 ]")->op, Op::Eventually);
  EXPECT_EQ(path_of("P=? [ G F b ]")->operands[0]->op, Op::Eventually);
  EXPECT_EQ(path_of("P=? [ X b U x=1 ]")->op, Op::Until);
  EXPECT_EQ(path_of("P=? [ b W x=1 ]")->op, Op::WeakUntil);
  EXPECT_EQ(path_of("P=? [ b R R<1 [ C ] ]")->op, Op::Release);
  EXPECT_TRUE(path_of("P=? [ (F b) & !(G x=1) ]")->temporal);
}

TEST(ParserProperties, ReadsBounds) {
  const Details below = *path_of("const T = 4; P=? [ F<T (b) ]")->details;
  EXPECT_FALSE(below.lower);
  EXPECT_EQ(below.upper.value().value.integer, 4);
  EXPECT_TRUE(below.upper->strict);
  const Details exactly = *path_of("P=? [ b U=2 x=1 ]")->details;
  EXPECT_EQ(exactly.lower.value().value.integer, 2);
  EXPECT_EQ(exactly.upper.value().value.integer, 2);
  const Details from = *path_of("P=? [ G[0.5,1/0] b ]", "ctmc")->details;
  EXPECT_EQ(from.lower.value().value.nearest, 0.5);
  EXPECT_FALSE(from.upper);
}

TEST(ParserProperties, LowersFilters) {
  const std::pair<std::string, FilterKind> filters[] = {
      {"filter(avg, x)", FilterKind::Average},        {"filter(+, x, b)", FilterKind::Sum},
      {"P=? [ F b {x=1} ]", FilterKind::State},       {"R=? [ C {x=1}{max} ]", FilterKind::Max},
      {"S=? [ b {b}{min}{max} ]", FilterKind::Range}, {"P>0 [ F b {x=1} ]", FilterKind::ForAll}};
  for (const auto& [text, kind] : filters) {
    const ExpressionPtr formula = formula_of(text);
    EXPECT_EQ(formula->details->filter, kind) << text;
    EXPECT_EQ(formula->operands.size(), 2U) << text;
  }
  EXPECT_EQ(formula_of("filter(count, b)")->type, Type::Int);
  EXPECT_EQ(formula_of("filter(argmax, x)")->type, Type::Bool);
}

TEST(ParserProperties, ResolvesNamesInAnyOrder) {
  const auto properties = properties_of(R"(
    "twice": 2*"once"
    "once": P=? [ F<=k "far" // a comment
                ];
    label "far" = "done" | x>k; const k;)",
                                        "dtmc", {{"k", "3"}});
  ASSERT_EQ(properties.size(), 2U);
  EXPECT_EQ(properties[0].formula->operands[1], properties[1].formula);
  EXPECT_EQ(properties[1].name, "once");
  EXPECT_EQ(properties[1].text, "P=? [ F<=k \"far\" ]");
}

TEST(ParserProperties, LetsGivenFormulasUseTheFile) {
  const Properties properties = parse_properties(
      parse("module m endmodule"), make_source("p", "const k = 2; \"one\": 1"), {"k; \"one\"", "k+1"}, {});
  ASSERT_EQ(properties.given.size(), 3U);
  EXPECT_EQ(properties.given[1].formula->value.integer, 1);
  EXPECT_EQ(properties.given[2].formula->value.integer, 3);
  EXPECT_THAT(properties.constants, testing::ElementsAre("k"));
}

TEST(ParserProperties, RejectsWhatPrismRejects) {
  const std::pair<std::string, std::string> faults[] = {
      {"P>1.5 [ F b ]", "between 0 and 1"},
      {"P=? [ F<=1.5 b ]", "must be an integer"},
      {"P=? [ F<=(-1) b ]", "negative"},
      {"P=? [ F<0 b ]", "empty interval"},
      {"P=? [ F[2,1] b ]", "empty interval"},
      {"P=? [ F x ]", "must be a Boolean"},
      {"P=? [ (F b) = b ]", "path formulas combine only"},
      {"P=? [ F \"dnoe\" ]", "did you mean 'done'?"},
      {"P=? [ F done ]", "in quotes"},
      {"R{\"cots\"}=? [ C ]", "did you mean 'cost'?"},
      {"R{3}=? [ C ]", "no reward structure 3"},
      {"R=? [ G b ]", "co-safe"},
      {"R=? [ (F b) => b ]", "co-safe"},
      {"filter(forall, x)", "must be a Boolean"},
      {"filter(mean, x)", "unknown filter"},
      {"F b", "must stand in P"},
      {R"("p": !"p")", "in terms of itself"},
      {"const k; P=? [ F<=k b ]", "-c k=..."},
  };
  for (const auto& [text, reason] : faults) {
    EXPECT_THAT(fault_of(text), HasSubstr(reason)) << text;
  }
  EXPECT_THAT(fault_of("P=? [ F b ]", "mdp"), HasSubstr("min=?"));
  EXPECT_THROW(properties_of("const k = true; 1"), InvalidInput);
}

TEST(ParserProperties, NamesWhatItLacks) {
  const std::pair<std::string, std::string> features[] = {
      {"multi(Pmax=? [ F b ],\nP>0.5 [ G b ])", "multi-objective"},
      {"P=? [ F^{rew{\"time\"}<=3} b ]", "reward-bounded"},
      {"P=? [ b U{\"time\"}<=3 b ]", "reward-bounded"},
      {"<<1>> P=? [ F b ]", "coalitions"},
      {"P=? [ F b || F x=1 ]", "conditional"},
      {"P=? [ F<=x b ]", "state-dependent"},
  };
  for (const auto& [text, name] : features) {
    EXPECT_THAT(fault_of(text, "dtmc", Failure::Unsupported), HasSubstr(name)) << text;
  }
}

TEST(ParserProperties, KeepsAFaultToItsProperty) {
  for (const std::string fault :
       {"P=? [ F nothing ]", "P=? [ F b", "P=? [ F b ]]", "P=? [ F (b ]", "P=? F b", "P=? [ F x= ]", "P=? [ F b ] junk",
        "P=? [ F b # ]", "P=? [ F \"done ]", "P=? [ F b; ]", "\"n\": ]", "P=? [ F b & &\n  P>0 [ X b ] ]"}) {
    EXPECT_EQ(verdicts("P=? [ X b ]\n" + fault + "\nR=? [ C ]\nx+1"), "+-++") << fault;
    EXPECT_EQ(verdicts("P=? [ X b ]; " + fault + ";\nR=? [ C ]; x+1"), "+-++") << fault;
  }
  EXPECT_EQ(verdicts(R"("a": 1; "a": 2; "c": "d"; "d": nothing; "a")"), "+---+");
}

}  // namespace
}  // namespace squall::parser
