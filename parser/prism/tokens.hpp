#pragma once

#include <cstdint>
#include <exception>
#include <initializer_list>
#include <squall/error.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "parser/source.hpp"

namespace squall::parser::prism {

inline std::string_view unquoted(std::string_view quoted) { return quoted.substr(1, quoted.size() - 2); }

struct Token {
  enum class Kind : std::uint8_t { End, Name, Keyword, Integer, Decimal, Quoted, Symbol };

  std::string_view text{};  ///< A view into the source, so it is also the token's location.
  Kind kind = Kind::End;
  bool starts_line = false;

  [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
  [[nodiscard]] bool is(Kind other) const { return kind == other; }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> spellings) const;
  /// The text of a Quoted token between its quotes; the whole text of any other.
  [[nodiscard]] std::string_view name() const { return is(Kind::Quoted) ? unquoted(text) : text; }
};

/// A position among tokens. Looking up to kLookahead tokens ahead of any of them, the first End included, is safe.
using Cursor = const Token*;
inline constexpr std::size_t kLookahead = 4;

/// A character that belongs to no token becomes a Symbol, which the grammar then rejects where it stands.
std::vector<Token> tokenise(const SourcePtr& source);

/// The source text from `first` up to the token before `last`.
std::string_view text_between(Cursor first, Cursor last);

/// Thrown by the readers, which do not know their source; `in` completes the message.
class SyntaxError : public Error {
 public:
  SyntaxError(Cursor at, const std::string& message, Failure failure = Failure::InvalidInput)
      : Error(failure, message), at_(at), marked_(at->text) {}

  static SyntaxError expected(Cursor at, std::string_view what);
  /// Like `expected`, for punctuation: it is missed where the token before ends, not on the next line.
  static SyntaxError missing(Cursor at, std::string_view what);
  static SyntaxError unsupported(Cursor at, std::string_view feature);

  [[nodiscard]] Cursor at() const { return at_; }
  /// The InvalidInput or Unsupported that reports this.
  [[nodiscard]] std::exception_ptr in(const SourcePtr& source) const;

 private:
  Cursor at_;
  std::string_view marked_;
};

/// Steps over the token if it is spelt so.
bool accept(Cursor& at, std::string_view spelling);
void expect(Cursor& at, std::string_view spelling);
Token expect_name(Cursor& at);

/// Counts levels of recursion while it lives.
class Nesting {
 public:
  explicit Nesting(int& depth, int levels = 1) : depth_(depth), levels_(levels) { depth_ += levels_; }
  Nesting(const Nesting&) = delete;
  Nesting(Nesting&&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  Nesting& operator=(Nesting&&) = delete;
  ~Nesting() { depth_ -= levels_; }

  [[nodiscard]] bool too_deep() const { return depth_ > kMaxDepth; }

 private:
  int& depth_;
  int levels_;
};

}  // namespace squall::parser::prism
