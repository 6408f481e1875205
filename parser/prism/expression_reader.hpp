#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "parser/prism/syntax.hpp"

namespace squall::parser::prism {

/// What an expression may hold. Each of the last three allows more than the one before.
enum class Dialect : std::uint8_t {
  Bound,  ///< Like Plain, but another expression follows directly: `F<=k (x=1)` calls no function `k`.
  Plain,
  Property,
  Path,
};

/// The precedence below that of every infix operator.
inline constexpr int kLoosest = 0;

struct Function {
  std::string_view name;
  Op op;
  std::size_t arguments;  ///< 0 for any number.
};

/// Null if there is none.
const Function* find_function(std::string_view name);
const Function& function_of(Op op);

/// The operator that `<`, `<=`, `>` or `>=` stands for.
std::optional<Op> relation_of(const Token& token);
bool is_infix_operator(const Token& token);
/// Whether P, R, S, T, A, E, a filter or the like starts here.
bool starts_property_operator(Cursor at);

/// Reads by precedence climbing: each token is looked at once, and the cost does not grow with the number of levels.
class ExpressionReader {
 public:
  explicit ExpressionReader(Cursor& at) : at_(at) {}

  /// Reads the longest expression that starts at the cursor. Throws SyntaxError.
  Syntax read(Dialect dialect);

 private:
  Syntax read_above(int precedence, Dialect dialect);
  void extend(Syntax& left, Cursor first, Dialect dialect);
  Syntax read_operand(Dialect dialect);
  Syntax read_prefixed(Op op, int precedence, Dialect dialect);
  Syntax read_call(Dialect dialect);
  Syntax read_atom(Dialect dialect);

  // The operators of properties.
  Syntax read_property_operator();
  Syntax read_quantity(Op op);
  Syntax read_reward_structure();
  Syntax read_reward_path();
  Syntax read_filter();
  Syntax read_braced_filter(Syntax quantity);
  Syntax read_path_operator(Op op, Cursor first, std::vector<Syntax> operands);
  void read_time_bounds(Annotations& annotations);
  Syntax finish_operator(Op op, Cursor first, std::vector<Syntax> operands, Annotations annotations);

  Cursor& at_;
  int depth_ = 0;
};

}  // namespace squall::parser::prism
