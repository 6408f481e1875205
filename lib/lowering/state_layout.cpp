#include "lib/lowering/state_layout.hpp"

#include <bit>
#include <squall/error.hpp>

#include "kernels/explore/program.hpp"

namespace squall::lowering {

StateLayout::StateLayout(const std::vector<parser::Variable>& variables)
    : variables_(variables), fields_(variables.size()), bits_in_word_{0} {
  for (std::size_t index = variables.size(); index-- > 0;) {
    const parser::Variable& variable = variables[index];
    const auto bits =
        static_cast<int>(std::bit_width(static_cast<Word>(variable.high) - static_cast<Word>(variable.low)));
    if (bits > 32) throw Unsupported(parser::describe(variable.location, "a variable may have at most 2^32 values"));
    if (bits_in_word_.back() + bits > kernels::kBitsPerWord) bits_in_word_.push_back(0);
    if (words() > kernels::kMaxWords) {
      throw Unsupported(parser::describe(variable.location, "a state may take at most " +
                                                                std::to_string(kernels::kMaxWords) +
                                                                " words of 63 bits, and these variables need more"));
    }
    fields_[index] = {static_cast<Id>((Word{1} << bits) - 1), static_cast<std::uint16_t>(words() - 1),
                      static_cast<std::uint16_t>(bits_in_word_.back())};
    bits_in_word_.back() += bits;
  }
}

std::int64_t StateLayout::get(const Word* state, int variable) const {
  return low(variable) + kernels::read(state, field(variable));
}

void StateLayout::set(Word* state, int variable, std::int64_t value) const {
  const kernels::Field place = field(variable);
  state[place.word] &= ~(Word{place.mask} << place.shift);
  state[place.word] |= static_cast<Word>(value - low(variable)) << place.shift;
}

std::string StateLayout::describe(const Word* state) const {
  std::string text;
  for (int index = 0; const parser::Variable& variable : variables_) {
    const std::int64_t value = get(state, index++);
    if (variable.name.empty()) continue;
    text += (text.empty() ? "" : ", ") + variable.name + "=";
    text += variable.type != parser::Type::Bool ? std::to_string(value) : value != 0 ? "true" : "false";
  }
  return text;
}

}  // namespace squall::lowering
