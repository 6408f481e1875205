#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "parser/model.hpp"

namespace squall::parser::formats {

static_assert(std::endian::native == std::endian::little, "UMB arrays are copied as they lie in memory");

/// The part of a UMB archive's index.json that Squall uses.
struct UmbIndex {
  struct NumberType {
    bool is_rational = false;
    std::size_t bytes = sizeof(double);
  };
  struct Annotation {
    std::string id;  ///< Names its folder.
    std::string name;
    bool on_states = false;
    bool on_choices = false;
    bool on_branches = false;
    NumberType type{};  ///< Of rewards.
  };
  /// Where a variable lies in the valuation of a state.
  struct Field {
    std::string name;
    Type type = Type::Int;
    bool is_signed = false;
    std::uint64_t first_bit = 0;
    std::uint64_t bits = 0;
    std::int64_t offset = 0;
  };

  ModelType type = ModelType::Mdp;
  std::uint64_t states = 0;
  std::uint64_t initial_states = 0;
  std::uint64_t choices = 0;
  std::uint64_t branches = 0;
  std::uint64_t choice_actions = 0;
  std::uint64_t branch_actions = 0;
  NumberType probability_type;
  NumberType exit_rate_type;
  std::vector<Annotation> labels;
  std::vector<Annotation> rewards;
  std::vector<Field> fields;
  std::uint64_t valuation_bytes = 0;
};

/// Storm's identifier for a reward structure without a name. Further ones get a dash and a number after it.
inline constexpr std::string_view kUmbUnnamedRewards = "default";

inline std::string label_member(const UmbIndex::Annotation& label) {
  return "annotations/aps/" + label.id + "/states/values.bin";
}

inline std::string reward_member(const UmbIndex::Annotation& rewards, const std::string& entities) {
  return "annotations/rewards/" + rewards.id + "/" + entities + "/values.bin";
}

/// Sets of states are stored in whole 64-bit words.
constexpr std::size_t bitset_bytes(std::uint64_t bits) { return (bits + 63) / 64 * 8; }

/// `file` is for messages.
UmbIndex parse_umb_index(const std::filesystem::path& file, const std::string& text);
/// Its numbers are doubles and its fields have no gaps. Throws InvalidInput unless all names are UTF-8.
std::string print_umb_index(const std::filesystem::path& file, const UmbIndex& index,
                            const std::vector<std::string>& action_names);

}  // namespace squall::parser::formats
