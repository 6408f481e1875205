#include "parser/formats/codecs.hpp"
#include "parser/formats/conventions.hpp"
#include "parser/formats/files.hpp"
#include "parser/formats/umb_index.hpp"

namespace squall::parser::formats {
namespace {

template <class Element>
std::string_view as_bytes(const std::vector<Element>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)};
}

std::vector<std::uint64_t> widened(const std::vector<std::uint32_t>& indices) {
  return {indices.begin(), indices.end()};
}

void set_bit(std::string& bytes, std::uint64_t bit) {
  bytes[bit / 8] = static_cast<char>(static_cast<unsigned char>(bytes[bit / 8]) | (1U << (bit % 8)));
}

std::string bitset(const std::vector<std::uint8_t>& holds) {
  std::string bytes(bitset_bytes(holds.size()), '\0');
  for (const std::uint32_t state : states_where(holds)) set_bit(bytes, state);
  return bytes;
}

void describe_rewards(UmbIndex& index, const ExplicitModel& model) {
  bool any_unnamed = false;
  for (const auto& rewards : model.rewards) {
    // Identifiers allow few characters, so names go into aliases.
    const std::string number = std::to_string(index.rewards.size());
    std::string id = "reward-" + number;
    if (rewards.name.empty()) {
      id = std::string(kUmbUnnamedRewards) + (any_unnamed ? "-" + number : "");
      any_unnamed = true;
    }
    const bool on_choices = !rewards.choices.empty();
    index.rewards.push_back({.id = id,
                             .name = rewards.name,
                             .on_states = !rewards.states.empty() || !on_choices,
                             .on_choices = on_choices});
  }
}

void describe_variables(UmbIndex& index, const ExplicitModel& model) {
  using Limits = std::numeric_limits<std::int32_t>;
  std::uint64_t first_bit = 0;
  for (const Variable& variable : model.variables) {
    const auto low = std::max<std::int64_t>(variable.low, Limits::min());
    const auto high = std::min<std::int64_t>(variable.high, Limits::max());
    const std::uint64_t bits = std::bit_width(static_cast<std::uint64_t>(high - low) | 1U);
    index.fields.push_back({variable.name, variable.type, false, first_bit, bits, low});
    first_bit += bits;
  }
  index.valuation_bytes = (first_bit + 7) / 8;
}

/// `labels` starts with "init", which has a member of its own.
UmbIndex describe(const ExplicitModel& model, const std::vector<ExplicitModel::Label>& labels) {
  UmbIndex index;
  index.type = model.type;
  index.states = model.states;
  index.initial_states = std::ranges::count(labels.front().holds, 1);
  index.choices = model.type == ModelType::Lts ? model.targets.size() : choice_count(model);
  index.branches = model.targets.size();
  index.choice_actions = model.actions.empty() ? 0 : model.action_names.size();
  for (std::size_t i = 1; i < labels.size(); ++i) {
    index.labels.push_back({.id = "label-" + std::to_string(i - 1), .name = labels[i].name, .on_states = true});
  }
  if (model.type != ModelType::Lts) describe_rewards(index, model);
  describe_variables(index, model);
  return index;
}

/// The format has a CTMC as its jump probabilities and its exit rates.
void add_rates(const MemberSink& add, const ExplicitModel& model) {
  std::vector<double> probabilities = model.weights;
  std::vector<double> exit_rates(model.states);
  for (std::uint32_t state = 0; state < model.states; ++state) {
    exit_rates[state] = row_sum(model, state);
    for (const auto entry : entries_of(model, state)) probabilities[entry] /= exit_rates[state];
  }
  add("branch-to-probability.bin", as_bytes(probabilities));
  add("state-to-exit-rate.bin", as_bytes(exit_rates));
}

void add_transitions(const MemberSink& add, const ExplicitModel& model) {
  if (model.type == ModelType::Mdp) add("state-to-choices.bin", as_bytes(widened(model.first_choice)));
  // Each transition of an LTS is a choice with one branch.
  add(model.type == ModelType::Lts ? "state-to-choices.bin" : "choice-to-branches.bin", as_bytes(model.first_entry));
  add("branch-to-target.bin", as_bytes(widened(model.targets)));
  if (model.type == ModelType::Ctmc) {
    add_rates(add, model);
  } else if (model.type != ModelType::Lts) {
    add("branch-to-probability.bin", as_bytes(model.weights));
  }
}

void add_actions(const MemberSink& add, const ExplicitModel& model) {
  std::string text;
  std::vector<std::uint64_t> first{0};
  for (const std::string& name : model.action_names) first.push_back(text.append(name).size());
  add("actions/choices/values.bin", as_bytes(model.actions));
  add("actions/choices/string-mapping.bin", as_bytes(first));
  add("actions/choices/strings.bin", text);
}

void add_rewards(const MemberSink& add, const UmbIndex& index, const ExplicitModel& model) {
  for (std::size_t i = 0; i < index.rewards.size(); ++i) {
    const UmbIndex::Annotation& annotation = index.rewards[i];
    if (annotation.on_states) {
      std::vector<double> of_state = model.rewards[i].states;
      of_state.resize(model.states);
      add(reward_member(annotation, "states"), as_bytes(of_state));
    }
    if (annotation.on_choices) add(reward_member(annotation, "choices"), as_bytes(model.rewards[i].choices));
  }
}

std::string valuations(const UmbIndex& index, const ExplicitModel& model) {
  std::string bytes(index.states * index.valuation_bytes, '\0');
  auto value = model.values.begin();
  for (std::uint64_t start = 0; start < bytes.size() * 8; start += index.valuation_bytes * 8) {
    for (const UmbIndex::Field& field : index.fields) {
      for (auto ones = static_cast<std::uint64_t>(*value++ - field.offset); ones != 0; ones &= ones - 1) {
        set_bit(bytes, start + field.first_bit + std::countr_zero(ones));
      }
    }
  }
  return bytes;
}

}  // namespace

void write_umb(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file) {
  const auto labels = all_labels(model);
  const UmbIndex index = describe(model, labels);
  const std::string index_text = print_umb_index(file, index, model.action_names);
  write_tar(file, write_file, [&](const MemberSink& add) {
    add("index.json", index_text);
    add("state-is-initial.bin", bitset(labels.front().holds));
    add_transitions(add, model);
    if (index.choice_actions > 0) add_actions(add, model);
    for (std::size_t i = 1; i < labels.size(); ++i) add(label_member(index.labels[i - 1]), bitset(labels[i].holds));
    add_rewards(add, index, model);
    if (!index.fields.empty()) add("valuations/states/valuations.bin", valuations(index, model));
  });
}

}  // namespace squall::parser::formats
