#pragma once

#include <string>
#include <vector>

#include "kernels/explore/bytecode.hpp"
#include "parser/model.hpp"

namespace squall::lowering {

using kernels::Id;
using kernels::Word;

/// How a model's variables are packed into words. The first variable is the most significant and the last word the
/// highest, so sorting packed states sorts them by their variables in order.
class StateLayout {
 public:
  /// Throws Unsupported if a variable or the whole state is too wide.
  explicit StateLayout(const std::vector<parser::Variable>& variables);

  [[nodiscard]] Id words() const { return static_cast<Id>(bits_in_word_.size()); }
  [[nodiscard]] const std::vector<int>& bits_in_word() const { return bits_in_word_; }
  [[nodiscard]] const std::vector<parser::Variable>& variables() const { return variables_; }
  [[nodiscard]] kernels::Field field(int variable) const { return fields_[variable]; }
  [[nodiscard]] std::int64_t low(int variable) const { return variables_[variable].low; }
  /// The highest value less the lowest.
  [[nodiscard]] Id span(int variable) const { return static_cast<Id>(variables_[variable].high - low(variable)); }

  [[nodiscard]] std::int64_t get(const Word* state, int variable) const;
  void set(Word* state, int variable, std::int64_t value) const;
  /// As "x=3, done=false".
  [[nodiscard]] std::string describe(const Word* state) const;

 private:
  const std::vector<parser::Variable>& variables_;
  std::vector<kernels::Field> fields_;
  std::vector<int> bits_in_word_;
};

}  // namespace squall::lowering
