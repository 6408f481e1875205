#pragma once

#include <stdexcept>
#include <string>

namespace squall {

/// Why a request was not answered. The values are the command's exit statuses.
enum class Failure { InvalidInput = 2, Unsupported = 3, GaveUp = 4 };

/// Base of every exception that Squall throws. `what()` is a complete message for a person.
class Error : public std::runtime_error {
 public:
  Error(Failure failure, const std::string& message) : std::runtime_error(message), failure_(failure) {}
  [[nodiscard]] Failure failure() const { return failure_; }

 private:
  Failure failure_;
};

/// The model, a property or an option is wrong.
struct InvalidInput : Error {
  explicit InvalidInput(const std::string& message) : Error(Failure::InvalidInput, message) {}
};

/// The input is valid, and uses a feature that Squall lacks.
struct Unsupported : Error {
  explicit Unsupported(const std::string& message) : Error(Failure::Unsupported, message) {}
};

/// Memory or precision ran out, or the caller cancelled.
struct GaveUp : Error {
  explicit GaveUp(const std::string& message) : Error(Failure::GaveUp, message) {}
};

}  // namespace squall
