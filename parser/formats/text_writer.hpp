#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

#include "parser/formats/files.hpp"

namespace squall::parser::formats {

/// Buffers text. Numbers do not depend on the locale, and a double gets the fewest digits that read back exactly.
class TextWriter {
 public:
  explicit TextWriter(const Sink& sink) : sink_(sink) {}

  template <class... Parts>
  void operator()(const Parts&... parts) {
    (append(parts), ...);
    if (buffer_.size() >= kBufferBytes) flush();
  }

  void flush() {
    sink_(buffer_);
    buffer_.clear();
  }

 private:
  static constexpr std::size_t kBufferBytes = std::size_t{1} << 16U;

  template <class Part>
  void append(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      std::array<char, 32> digits{};
      buffer_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), part).ptr - digits.data());
    } else {
      buffer_ += part;
    }
  }

  const Sink& sink_;
  std::string buffer_;
};

inline void write_text(const std::filesystem::path& file, const FileWriter& write_file,
                       const std::function<void(TextWriter&)>& produce) {
  write_packed(file, write_file, [&](const Sink& sink) {
    TextWriter out(sink);
    produce(out);
    out.flush();
  });
}

/// Throws InvalidInput. `kind` is a noun such as "label".
[[noreturn]] inline void reject_name(const std::filesystem::path& file, const std::string& kind,
                                     const std::string& name) {
  reject_file(file, "this format cannot hold the " + kind + " name '" + name + "'; .umb can");
}

/// For formats that have no escapes. Line breaks are always refused.
inline void require_name_without(const std::filesystem::path& file, const std::string& kind, const std::string& name,
                                 const std::string& forbidden) {
  if (name.find_first_of(forbidden + "\r\n") != std::string::npos) reject_name(file, kind, name);
}

}  // namespace squall::parser::formats
