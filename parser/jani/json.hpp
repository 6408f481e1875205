#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parser/source.hpp"

namespace squall::parser::jani {

/// A JSON value that knows its place in the file, and keeps numbers as they were written.
/// Asking it for something that it is not throws InvalidInput.
struct Json {
  enum class Kind : std::uint8_t { Null, Boolean, Number, String, Array, Object };

  Kind kind = Kind::Null;
  std::string key{};   ///< Its name in an object, or its position in an array.
  std::string text{};  ///< Of a Boolean, Number or String.
  std::vector<const Json*> children{};
  const Json* parent = nullptr;
  Location location{};

  /// Null if this object has no such member.
  [[nodiscard]] const Json* find(std::string_view name) const;
  [[nodiscard]] const Json& at(std::string_view name) const;
  /// The elements of a member that is an array, or absent.
  [[nodiscard]] std::span<const Json* const> list(std::string_view name) const;
  /// The elements of a member that is an array with at least one.
  [[nodiscard]] std::span<const Json* const> filled_list(std::string_view name) const;
  /// A Boolean member that is false if absent.
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] const std::string& string() const;
  /// The member "op", or nothing if this is no operator.
  [[nodiscard]] std::string_view op() const;

  /// Such as `automata[2].edges[5].guard`.
  [[nodiscard]] std::string path() const;
  /// Throws InvalidInput.
  [[noreturn]] void reject(const std::string& message) const;
  /// Throws Unsupported. `features` is a plural.
  [[noreturn]] void refuse(const std::string& features) const;
};

/// Every value of the text, the outermost first.
std::deque<Json> read_json(const SourcePtr& source);

}  // namespace squall::parser::jani
