#include "tests/parser/parsing.hpp"

namespace squall::parser {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(ParserModel, ReadsEveryPart) {
  const Model model = parse(R"(
    module walker
      x : [-1..N] init 2;
      tired : bool;
      [step] x<N -> p : (x'=x+1) & (tired'=true) + 1-p : true;
      [] tired -> (g'=0);
    endmodule
    global g : int;
    const N = M+1; const int M = 3; prob p = 1/4;
    rewards "effort" tired : 2; [step] true : x; [] true : 1; endrewards
    probabilistic)");
  EXPECT_EQ(model.type, ModelType::Dtmc);
  EXPECT_THAT(model.constants, ElementsAre("N", "M", "p"));
  EXPECT_THAT(model.actions, ElementsAre("", "step"));
  ASSERT_EQ(model.variables.size(), 3U);
  const auto range = [&](std::size_t i) {
    return std::vector{model.variables[i].low, model.variables[i].high, model.variables[i].initial};
  };
  EXPECT_THAT(range(0), ElementsAre(-2147483648, 2147483647, 0));
  EXPECT_THAT(range(1), ElementsAre(-1, 4, 2));
  EXPECT_THAT(range(2), ElementsAre(0, 1, 0));
  const Command& step = model.modules.at(0).commands.at(0);
  EXPECT_EQ(step.branches.at(0).assignments.size(), 2U);
  EXPECT_EQ(step.branches.at(1).weight->value.nearest, 0.75);
  EXPECT_TRUE(step.branches.at(1).assignments.empty());
  EXPECT_EQ(model.modules[0].commands.at(1).branches.at(0).weight->value.nearest, 1);
  EXPECT_EQ(model.rewards.at(0).states.size(), 1U);
  EXPECT_EQ(model.rewards[0].transitions.at(0).action, 1);
  EXPECT_EQ(model.rewards[0].transitions.at(1).action, kSilent);
}

TEST(ParserModel, KnowsEachSpellingOfTheType) {
  EXPECT_EQ(parse("module m endmodule").type, ModelType::Mdp);
  EXPECT_EQ(parse("nondeterministic module m endmodule").type, ModelType::Mdp);
  EXPECT_EQ(parse("stochastic rate r = 2; module m endmodule").type, ModelType::Ctmc);
}

TEST(ParserModel, ReadsAnInitialCondition) {
  EXPECT_EQ(parse("module m x : [0..3]; endmodule init x<2 endinit").initial_states->op, Op::Less);
}

TEST(ParserModel, RenamesAllAtOnceAndInsideFormulas) {
  const Model model = parse(R"(
    const K = 1; const L = 2;
    formula ahead = x>y;
    module a x : [0..K]; [p] ahead -> (x'=min(y,K)); endmodule
    module b = a [x=y, y=x, p=q, K=L, min=max] endmodule
    module c = b [y=z, q=r] endmodule)");
  EXPECT_THAT(model.actions, ElementsAre("", "p", "q", "r"));
  EXPECT_EQ(model.variables.at(2).name, "z");
  for (const int module : {1, 2}) {
    const Command& command = model.modules.at(static_cast<std::size_t>(module)).commands.at(0);
    EXPECT_EQ(model.variables[static_cast<std::size_t>(module)].high, 2);
    EXPECT_EQ(command.guard->operands[0]->variable, module);
    EXPECT_EQ(command.guard->operands[1]->variable, 0);
    EXPECT_EQ(command.branches[0].assignments[0].variable, module);
    EXPECT_EQ(command.branches[0].assignments[0].value->op, Op::Maximum);
  }
}

TEST(ParserModel, TakesGivenConstants) {
  const Model model = parse("const N; const double p; const bool on; module m x : [N..0]; [] on -> p : true; endmodule",
                            {{"N", "-2"}, {"p", "1/3"}, {"on", "true"}, {"other", "1"}});
  EXPECT_EQ(model.variables[0].low, -2);
  EXPECT_EQ(model.modules[0].commands[0].branches[0].weight->value.nearest, 1.0 / 3);
  EXPECT_THAT(refusal("const N; module m endmodule", {{"N", "0.5"}}), HasSubstr("must be an integer"));
  EXPECT_THAT(refusal("const N; module m endmodule", {{"N", ""}}), HasSubstr("expected an expression"));
  EXPECT_THAT(refusal("const N; module m endmodule", {{"N", "1 2"}}), HasSubstr("the end of the value"));
  EXPECT_THAT(refusal("const N = 1; module m endmodule", {{"N", "2"}}), HasSubstr("already defined"));
}

TEST(ParserModel, NeedsOnlyTheConstantsItUses) {
  const std::string head = "const N; const K; const M = K+1; formula f = M; label \"l\" = f>0;";
  const Model model = parse(head + "module m endmodule");
  EXPECT_THAT(parse_properties(model, nullptr, {"\"l\""}, {}).given.at(0).error->what(), HasSubstr("'K' is undefined"));
  EXPECT_THAT(refusal(head + "module m x : [0..N]; endmodule"), HasSubstr("-c N=...,K=..."));
}

TEST(ParserModel, RejectsWhatPrismRejects) {
  const std::string base = "global g : bool; formula f = 1; module a x : [0..1]; [go] true -> true; endmodule ";
  const std::pair<std::string, std::string> faults[] = {
      {"module b [] true -> (x'=1); endmodule", "belongs to module 'a'"},
      {"module b [go] true -> (g'=true); endmodule", "global variable 'g'"},
      {"module b [] true -> (g'=true) & (g'=false); endmodule", "assigned twice"},
      {"module b [] true -> (f'=1); endmodule", "not a variable"},
      {"module b y : [0..1]; [] true -> (y'=1/1); endmodule", "must be an integer"},
      {"module b [] x -> true; endmodule", "a guard must be a Boolean"},
      {"module b [] true -> g : true; endmodule", "a probability must be a number"},
      {"module b y : [0..1] init 2; endmodule", "outside its range"},
      {"module b y : [1..0]; endmodule", "is empty"},
      {"module b y : [0..x]; endmodule", "must be constant"},
      {"module b y : bool init true; endmodule init true endinit", "cannot have an initial value"},
      {"init true endinit init true endinit", "already has"},
      {"module b x : bool; endmodule", "already the name"},
      {"module a endmodule", "already a module"},
      {"module b = a [go=stop] endmodule", "must rename the variable 'x'"},
      {"module b = a [x=y, x=z] endmodule", "renamed twice"},
      {"module b = a [x=y, f=h] endmodule", "expanded before renaming"},
      {"module b = b [x=y] endmodule", "only after its own definition"},
      {"module b = c [x=y] endmodule", "unknown module 'c'"},
      {"const c = d; const d = c;", "in terms of itself"},
      {"formula h = h+1;", "in terms of itself"},
      {"const c = 0.5;", "must be an integer"},
      {"label \"l\" = 1;", "a label must be a Boolean"},
      {"label \"init\" = true;", "built in"},
      {R"(label "l" = true; label "l" = true;)", "already defined"},
      {"rewards [goo] true : 1; endrewards", "did you mean 'go'?"},
      {R"(rewards "r" endrewards rewards "r" endrewards)", "already a reward structure"},
      {"dtmc ctmc", "already given"},
      {"module b y : [0..1]; [] true -> (y=1); endmodule", "(x'=1)"},
      {"modul b endmodule", "did you mean 'module'?"},
      {"module b", "the end of the input"},
  };
  for (const auto& [text, reason] : faults) {
    EXPECT_THAT(refusal(base + text), HasSubstr(reason)) << text;
  }
  EXPECT_THAT(refusal("// nothing"), HasSubstr("no module"));
}

TEST(ParserModel, NamesWhatItLacks) {
  const std::pair<std::string, std::string> features[] = {
      {"pta", "'pta'"},
      {"pomdp", "'pomdp'"},
      {"module m endmodule smg", "'smg'"},
      {"lts", "'lts'"},
      {"observables x endobservables", "observables"},
      {"module m c : clock; endmodule", "clocks"},
      {"module m invariant true endinvariant endmodule", "invariants"},
      {"module m [] true -> [0.4,0.6] : true; endmodule", "interval probabilities"},
  };
  for (const auto& [text, name] : features) {
    EXPECT_THAT(refusal(text, {}, Failure::Unsupported), HasSubstr(name));
  }
}

}  // namespace
}  // namespace squall::parser
