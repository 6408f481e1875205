// The grammar of declarations, in Spirit X3 over tokens. One or two tokens decide each choice; nothing is read twice.
#include <fmt/format.h>

#include <boost/spirit/home/x3.hpp>
#include <utility>

#include "parser/prism/expression_reader.hpp"
#include "parser/prism/syntax.hpp"

namespace squall::parser::prism {
namespace {

namespace x3 = boost::spirit::x3;

/// Makes a Spirit parser of a function `bool(Cursor&, Attribute&)`, which moves the cursor only if it succeeds.
template <typename Attribute, typename Read>
struct Terminal : x3::parser<Terminal<Attribute, Read>> {
  using attribute_type = Attribute;
  // NOLINTNEXTLINE(readability-identifier-naming): Spirit looks this up by name.
  static constexpr bool has_attribute = !std::is_same_v<Attribute, x3::unused_type>;

  explicit Terminal(Read function) : read(std::move(function)) {}

  template <typename Context, typename RuleContext, typename Target>
  bool parse(Cursor& at, Cursor /*end*/, const Context& /*context*/, RuleContext& /*rule*/, Target& target) const {
    return read(at, target);
  }

  Read read;
};

template <typename Attribute = x3::unused_type, typename Read>
Terminal<Attribute, Read> terminal(Read read) {
  return Terminal<Attribute, Read>(std::move(read));
}

/// Takes a token that passes the test.
template <typename Test>
auto token_if(Test test) {
  return terminal<Token>([test](Cursor& at, auto& token) {
    if (!test(at)) {
      return false;
    }
    token = *at++;
    return true;
  });
}

template <typename... Spellings>
auto one_of(Spellings... spellings) {
  return token_if([=](Cursor at) { return (at->is(spellings) || ...); });
}

/// Steps over the token if it is there.
auto lit(std::string_view spelling) {
  return terminal([spelling](Cursor& at, auto& /*unused*/) { return accept(at, spelling); });
}

/// Steps over a token that must be there.
auto must(std::string_view spelling) {
  return terminal([spelling](Cursor& at, auto& /*unused*/) {
    expect(at, spelling);
    return true;
  });
}

/// The last alternative of a choice that must match.
auto otherwise_expected(std::string_view what) {
  return terminal([what](Cursor& at, auto& /*unused*/) -> bool { throw SyntaxError::expected(at, what); });
}

/// Matches nothing, and throws where the token starts a feature that we lack.
auto lacking(std::string_view spelling, std::string_view feature) {
  return terminal([=](Cursor& at, auto& /*unused*/) {
    if (at->is(spelling)) {
      throw SyntaxError::unsupported(at, feature);
    }
    return false;
  });
}

auto expression(Dialect dialect = Dialect::Plain) {
  return terminal<Syntax>([dialect](Cursor& at, auto& result) {
    result = ExpressionReader(at).read(dialect);
    return true;
  });
}

auto optional_name() {
  return token_if([](Cursor at) { return at->is(Token::Kind::Name); });
}

auto name() {
  return terminal<Token>([](Cursor& at, auto& token) {
    token = expect_name(at);
    return true;
  });
}

auto quoted() {
  return token_if([](Cursor at) { return at->is(Token::Kind::Quoted); });
}

/// A semantic action that moves what was parsed into a member of the rule's result.
template <typename Struct, typename Member>
auto set(Member Struct::*member) {
  return [member](auto& context) { x3::_val(context).*member = std::move(x3::_attr(context)); };
}

template <typename Struct, typename Element>
auto add(std::vector<Element> Struct::*member) {
  return [member](auto& context) { (x3::_val(context).*member).push_back(std::move(x3::_attr(context))); };
}

template <typename Attribute, typename Parser>
auto rule(const Parser& parser) {
  return x3::rule<Attribute, Attribute>{} = parser;
}

auto definition(Dialect dialect) {
  using D = DefinitionSyntax;
  const auto old_constant = token_if([](Cursor at) {
    return at->is_any({"rate", "prob"}) && at[1].is(Token::Kind::Name) && !at[1].starts_line;
  });
  const auto typed = one_of("const")[set(&D::keyword)] >> -one_of("int", "double", "bool")[set(&D::type)];
  const auto constant =
      (typed | old_constant[set(&D::type)]) >> name()[set(&D::name)] >> -(lit("=") >> expression()[set(&D::body)]);
  const auto formula = one_of("formula")[set(&D::keyword)] >> name()[set(&D::name)];
  const auto label =
      one_of("label")[set(&D::keyword)] >> (quoted()[set(&D::name)] | otherwise_expected("a name in double quotes"));
  return rule<D>((constant | ((formula | label) >> must("=") >> expression(dialect)[set(&D::body)])) >> must(";"));
}

template <typename Name>
auto variable(const Name& variable_name) {
  using V = VariableSyntax;
  const auto range = one_of("[")[set(&V::type)] >> expression()[set(&V::low)] >> must("..") >>
                     expression()[set(&V::high)] >> must("]");
  const auto type = range | one_of("bool", "int")[set(&V::type)] | lacking("clock", "clocks") |
                    otherwise_expected("a range such as [0..9], 'bool' or 'int'");
  return rule<V>(variable_name[set(&V::name)] >> must(":") >> type >>
                 -(lit("init") >> expression()[set(&V::initial)]) >> must(";"));
}

auto command() {
  using A = AssignmentSyntax;
  using B = BranchSyntax;
  using C = CommandSyntax;
  const auto assignment = rule<A>(must("(") >> name()[set(&A::variable)] >> must("'") >> must("=") >>
                                  expression()[set(&A::value)] >> must(")"));
  const auto update = lit("true") | (assignment[add(&B::assignments)] % lit("&"));
  // A weight, too, may start with a parenthesis or with `true`.
  const auto update_ahead = &token_if(
      [](Cursor at) { return (at->is("(") && at[2].is("'")) || (at->is("true") && !is_infix_operator(at[1])); });
  const auto certain = rule<B>(update_ahead >> update);
  const auto weight = lacking("[", "interval probabilities") | expression()[set(&B::weight)];
  const auto colon = lit(":") | otherwise_expected("':' after a probability or rate (an assignment reads (x'=1))");
  const auto weighted = rule<B>(weight >> colon >> update);
  return rule<C>(one_of("[")[set(&C::first)] >> -optional_name()[set(&C::action)] >> must("]") >>
                 expression()[set(&C::guard)] >> must("->") >>
                 (certain[add(&C::branches)] | (weighted[add(&C::branches)] % lit("+"))) >>
                 (one_of(";")[set(&C::last)] | must(";")));
}

auto module_definition() {
  using M = ModuleSyntax;
  const auto renamed_name = rule<Token>(one_of("min", "max") | name());
  const auto rename =
      rule<RenameSyntax>(renamed_name[set(&RenameSyntax::from)] >> must("=") >> renamed_name[set(&RenameSyntax::to)]);
  const auto copy =
      lit("=") >> name()[set(&M::base)] >> must("[") >> (rename[add(&M::renames)] % lit(",")) >> must("]");
  const auto declared_name = token_if([](Cursor at) { return at->is(Token::Kind::Name) && at[1].is(":"); });
  const auto body = *(variable(declared_name)[add(&M::variables)] | command()[add(&M::commands)] |
                      lacking("invariant", "invariants"));
  const auto end = lit("endmodule") | otherwise_expected("a variable as in 'x : [0..9];', a command or 'endmodule'");
  return rule<M>(lit("module") >> name()[set(&M::name)] >> ((copy >> must("endmodule")) | (body >> end)));
}

auto rewards() {
  using I = RewardItemSyntax;
  const auto action = one_of("[")[set(&I::bracket)] >> -optional_name()[set(&I::action)] >> must("]");
  const auto item_ahead = &token_if([](Cursor at) {
    return !at->is(Token::Kind::End) && (!at->is(Token::Kind::Keyword) || at->is_any({"true", "false", "min", "max"}));
  });
  const auto item = rule<I>(item_ahead >> -action >> expression()[set(&I::guard)] >> must(":") >>
                            expression()[set(&I::value)] >> must(";"));
  return rule<RewardsSyntax>(lit("rewards") >> -quoted()[set(&RewardsSyntax::name)] >>
                             *item[add(&RewardsSyntax::items)] >> must("endrewards"));
}

auto model() {
  using M = ModelSyntax;
  const auto type = one_of("dtmc", "ctmc", "mdp", "probabilistic", "stochastic", "nondeterministic");
  const auto other_type = terminal([](Cursor& at, auto& /*unused*/) {
    if (at->is_any({"pta", "pomdp", "popta", "smg", "csg", "stpg", "tptg", "lts", "ma", "ctmdp", "idtmc", "imdp"})) {
      throw SyntaxError::unsupported(at, fmt::format("models of type '{}'", at->text));
    }
    return false;
  });
  const auto system = terminal<SystemSyntax>([](Cursor& at, auto& result) {
    result = read_system(at);
    return true;
  });
  const auto declaration = type[add(&M::types)] | definition(Dialect::Plain)[add(&M::definitions)] |
                           (lit("global") >> variable(name())[add(&M::globals)]) |
                           module_definition()[add(&M::modules)] | rewards()[add(&M::rewards)] |
                           (lit("init") >> expression()[add(&M::initial_states)] >> must("endinit")) |
                           (lit("system") >> system[add(&M::systems)] >> must("endsystem"));
  const auto end = token_if([](Cursor at) { return at->is(Token::Kind::End); }) | other_type |
                   lacking("observables", "observables") | lacking("observable", "observables") |
                   lacking("player", "players") | otherwise_expected("a declaration such as 'const' or 'module'");
  return rule<M>(*declaration >> end);
}

}  // namespace

ModelSyntax read_model(const SourcePtr& source) {
  const std::vector<Token> tokens = tokenise(source);
  Cursor at = tokens.data();
  ModelSyntax result;
  try {
    x3::parse(at, &tokens.back(), model(), result);
  } catch (const SyntaxError& error) {
    std::rethrow_exception(error.in(source));
  }
  return result;
}

std::optional<DefinitionSyntax> read_property_definition(Cursor& at, Cursor end) {
  DefinitionSyntax result;
  return x3::parse(at, end, definition(Dialect::Property), result) ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace squall::parser::prism
