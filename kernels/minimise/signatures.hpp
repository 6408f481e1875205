// What refinement compares: a state's signature is a set of items, one for each transition or each choice.
#pragma once

#include "kernels/matrix/choices.hpp"
#include "kernels/matrix/merge_row.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// A number modulo a prime. Sums of these are exact, so their order cannot tell equal distributions apart.
struct Residue {
  static constexpr Word kPrime = 0x3A5F1C9E8B7D24AF;
  Word montgomery;  ///< The number times 2^64.

  SQUALL_DEVICE Residue operator+(Residue other) const {
    const Word total = montgomery + other.montgomery;
    return {total >= kPrime ? total - kPrime : total};
  }
  SQUALL_DEVICE Residue operator*(Residue other) const {
    const Word high = scale_hash(montgomery, other.montgomery);
    const Word excess = scale_hash(montgomery * other.montgomery * kInverse, kPrime);
    return {high >= excess ? high - excess : high + kPrime - excess};
  }

  SQUALL_DEVICE static Residue of(Word number) { return Residue{number % kPrime} * Residue{kSquaredRadix}; }
  [[nodiscard]] SQUALL_DEVICE Residue power(Word exponent) const {
    Residue result = of(1);
    for (Residue square = *this; exponent != 0; exponent /= 2, square = square * square) {
      if (exponent % 2 != 0) result = result * square;
    }
    return result;
  }
  [[nodiscard]] SQUALL_DEVICE Residue inverse() const { return power(kPrime - 2); }

 private:
  static constexpr Word kInverse = 0xED2636411520B24F;       ///< Of the prime, modulo 2^64.
  static constexpr Word kSquaredRadix = 0x1E4C202FE693AA15;  ///< 2^128 modulo the prime.
};

struct Signatures {
  ChoicesView model;
  /// For a Markov model: each entry's probability or rate, and a hash of what can be observed of each choice.
  Span<const Residue> weights{};
  Span<const Word> observed{};
  Word seed = 0;

  [[nodiscard]] SQUALL_DEVICE bool labelled() const { return observed.empty(); }
  /// The transitions or the choices that the state's items come from.
  [[nodiscard]] SQUALL_DEVICE Range<Index> sources(Id state) const {
    return labelled() ? model.entries_of(state)
                      : Range<Index>{model.choice_start(state), model.choice_start(Index{state} + 1)};
  }

  /// Linear in the weights, so those into one block need not be added up first.
  [[nodiscard]] SQUALL_DEVICE Word item_of_choice(Index choice, Span<const Id> block) const {
    Residue total{0};
    for (const Index entry : model.entries_of(choice))
      total = total + weights[entry] * Residue{mix_bits(seed + block[model.targets[entry]]) >> 3};
    return mix_bits(total.montgomery) + observed[choice];
  }
};

/// Sorts the items, drops repeats, and returns how many are left.
SQUALL_DEVICE inline Id make_set(Word* items, Id count) {
  sort_row(
      count, [=](Id i) { return items[i]; }, [=](Id i, Word item) { items[i] = item; },
      [](Word a, Word b) { return a < b; });
  Id kept = 0;
  for (Id i = 0; i < count; ++i) {
    if (kept == 0 || items[kept - 1] != items[i]) items[kept++] = items[i];
  }
  return kept;
}

}  // namespace squall::kernels::SQUALL_BACKEND
