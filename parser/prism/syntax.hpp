#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parser/model.hpp"
#include "parser/prism/tokens.hpp"

// What was written, before names and types are looked at. Every view points into the source.
namespace squall::parser::prism {

struct Annotations;

/// An expression, a property or a path formula.
struct Syntax {
  enum class Kind : std::uint8_t {
    Absent,
    Boolean,
    Integer,
    Decimal,
    Name,
    Label,
    Operation,
    Call,
    Chain,     ///< Operands joined from the left by operators of one precedence. Flat, however long it is.
    Operator,  ///< One that only properties have.
  };

  Kind kind = Kind::Absent;
  Op op = Op::Literal;
  Op joint = Op::Literal;  ///< In a Chain, the operator before this operand.
  std::string_view text{};
  std::vector<Syntax> operands{};
  std::shared_ptr<const Annotations> annotations{};  ///< Of an Operator.

  [[nodiscard]] bool present() const { return kind != Kind::Absent; }
};

struct BoundSyntax {
  Syntax value{};
  bool strict = false;
};

/// What becomes Details.
struct Annotations {
  Optimum optimum = Optimum::None;
  Op relation = Op::Less;
  Syntax threshold{};
  Syntax rewards{};  ///< A Label for a name, or else an index.
  BoundSyntax lower{};
  BoundSyntax upper{};
  FilterKind filter = FilterKind::State;
};

/// A constant, a formula or a label.
struct DefinitionSyntax {
  Token keyword;
  Token type;  ///< Of a constant; may be empty.
  Token name;
  Syntax body;
};

struct VariableSyntax {
  Token name;
  Token type;  ///< `bool`, `int` or the bracket of a range.
  Syntax low;
  Syntax high;
  Syntax initial;
};

struct AssignmentSyntax {
  Token variable;
  Syntax value;
};

struct BranchSyntax {
  Syntax weight;
  std::vector<AssignmentSyntax> assignments;
};

struct CommandSyntax {
  Token first;
  Token action;
  Syntax guard;
  std::vector<BranchSyntax> branches;
  Token last;
};

struct RenameSyntax {
  Token from;
  Token to;
};

struct ModuleSyntax {
  Token name;
  Token base;  ///< Of a renamed module, which has nothing else but `renames`.
  std::vector<RenameSyntax> renames;
  std::vector<VariableSyntax> variables;
  std::vector<CommandSyntax> commands;
};

struct RewardItemSyntax {
  Token bracket;  ///< Empty in a state reward.
  Token action;
  Syntax guard;
  Syntax value;
};

struct RewardsSyntax {
  Token name;
  std::vector<RewardItemSyntax> items;
};

/// One step of a system definition in postfix order.
struct SystemStep {
  enum class Kind : std::uint8_t { Module, Reference, Parallel, Interleave, Synchronise, Hide, Rename };

  Kind kind = Kind::Module;
  Token token{};
  std::vector<RenameSyntax> actions{};  ///< Only Rename uses `to`.
};

struct SystemSyntax {
  Token keyword;
  Token name;
  std::vector<SystemStep> steps;
};

struct ModelSyntax {
  std::vector<Token> types;
  std::vector<DefinitionSyntax> definitions;
  std::vector<VariableSyntax> globals;
  std::vector<ModuleSyntax> modules;
  std::vector<RewardsSyntax> rewards;
  std::vector<Syntax> initial_states;
  std::vector<SystemSyntax> systems;
};

struct PropertySyntax {
  Token name{};
  std::string text{};
  Syntax formula{};
  std::exception_ptr error{};  ///< Set in place of `formula`.
};

struct PropertiesSyntax {
  SourcePtr source;
  std::vector<DefinitionSyntax> definitions{};
  std::vector<PropertySyntax> properties{};
};

// These throw InvalidInput or Unsupported.
ModelSyntax read_model(const SourcePtr& source);
PropertiesSyntax read_properties(const SourcePtr& source);
Syntax read_lone_expression(const SourcePtr& source);

// These throw SyntaxError.
/// Empty if no definition starts here. Its body may use the operators of properties.
std::optional<DefinitionSyntax> read_property_definition(Cursor& at, Cursor end);
/// Reads what follows the keyword `system`, up to `endsystem`.
SystemSyntax read_system(Cursor& at);

}  // namespace squall::parser::prism
