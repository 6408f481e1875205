#include "parser/formats/umb_index.hpp"

#include <nlohmann/json.hpp>

#include "parser/formats/files.hpp"

namespace squall::parser::formats {
namespace {

/// A property that names no reward structure means the first, so their order matters.
using Json = nlohmann::ordered_json;

constexpr std::uint64_t kFormatVersion = 1;
constexpr int kMaxNesting = 100;
constexpr std::uint64_t kMaxRationalBits = 4096;

std::string reason(const Json::exception& error) {
  const std::string message = error.what();
  return message.substr(message.find("] ") + 2);
}

const Json& optional_part(const Json& parent, const char* key) {
  static const Json absent;
  return parent.contains(key) ? parent.at(key) : absent;
}

class IndexParser {
 public:
  explicit IndexParser(const std::filesystem::path& file) : file_(file) {}

  UmbIndex parse(const std::string& text) && {
    const Json root = Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > kMaxNesting) fail("it is nested too deeply");
      return true;
    });
    const std::uint64_t version = count(root, "format-version");
    if (version != kFormatVersion) refuse_file(file_, "UMB files of version " + std::to_string(version));
    read_system(root.at("transition-system"));
    const Json& annotations = optional_part(root, "annotations");
    for (const auto& item : optional_part(annotations, "aps").items()) read_label(item.key(), item.value());
    for (const auto& item : optional_part(annotations, "rewards").items()) read_rewards(item.key(), item.value());
    const Json& classes = optional_part(optional_part(optional_part(root, "valuations"), "states"), "classes");
    if (classes.size() > 1) refuse_file(file_, "valuations of several classes");
    if (!classes.empty()) read_fields(classes.at(0).at("variables"));
    return std::move(index_);
  }

  [[noreturn]] void fail(const std::string& message) const { reject_file(file_, "index.json: " + message); }

 private:
  std::uint64_t count(const Json& parent, const char* key) const {
    if (!parent.at(key).is_number_unsigned()) fail("'" + std::string(key) + "' must be a natural number");
    return parent.at(key).get<std::uint64_t>();
  }

  std::uint64_t count_or(const Json& parent, const char* key, std::uint64_t otherwise) const {
    return parent.contains(key) ? count(parent, key) : otherwise;
  }

  [[nodiscard]] UmbIndex::NumberType number_type(const Json& type) const {
    const auto name = type.at("type").get<std::string>();
    const bool is_rational = name == "rational";
    if (!is_rational && name != "double") refuse_file(file_, "values of type '" + name + "'");
    const std::uint64_t bits = count_or(type, "size", is_rational ? 128 : 64);
    if (is_rational ? bits == 0 || bits % 128 != 0 : bits != 64) fail("a " + name + " cannot have this size");
    if (bits > kMaxRationalBits) refuse_file(file_, "rationals of over " + std::to_string(kMaxRationalBits) + " bits");
    return {is_rational, bits / 8};
  }

  [[nodiscard]] ModelType model_type(const Json& system) const {
    const auto time = system.at("time").get<std::string>();
    const std::uint64_t players = count(system, "#players");
    if (players > 1) refuse_file(file_, "games");
    if (count_or(system, "#observations", 0) > 0) refuse_file(file_, "partially observable models");
    if (time == "urgent-stochastic") refuse_file(file_, "Markov automata");
    if (time == "stochastic") {
      if (players == 1) refuse_file(file_, "continuous-time MDPs");
      return ModelType::Ctmc;
    }
    if (time != "discrete") fail("unknown kind of time '" + time + "'");
    if (players == 0) return ModelType::Dtmc;
    return system.contains("branch-probability-type") ? ModelType::Mdp : ModelType::Lts;
  }

  void read_system(const Json& system) {
    index_.type = model_type(system);
    index_.states = count(system, "#states");
    index_.initial_states = count(system, "#initial-states");
    index_.choices = count(system, "#choices");
    index_.branches = count(system, "#branches");
    index_.choice_actions = count_or(system, "#choice-actions", 0);
    index_.branch_actions = count_or(system, "#branch-actions", 0);
    if (index_.type != ModelType::Lts) index_.probability_type = number_type(system.at("branch-probability-type"));
    if (index_.type == ModelType::Ctmc) index_.exit_rate_type = number_type(system.at("exit-rate-type"));
  }

  [[nodiscard]] UmbIndex::Annotation annotation(const std::string& id, const Json& description) const {
    if (description.contains("probability-type")) refuse_file(file_, "random labels and rewards");
    UmbIndex::Annotation result{id, description.contains("alias") ? description.at("alias").get<std::string>() : id};
    for (const Json& item : description.at("applies-to")) {
      const auto entities = item.get<std::string>();
      bool* applies = entities == "states"     ? &result.on_states
                      : entities == "choices"  ? &result.on_choices
                      : entities == "branches" ? &result.on_branches
                                               : nullptr;
      if (applies == nullptr) refuse_file(file_, "labels and rewards on '" + entities + "'");
      *applies = true;
    }
    return result;
  }

  void read_label(const std::string& id, const Json& description) {
    const auto& label = index_.labels.emplace_back(annotation(id, description));
    if (label.on_choices || label.on_branches || description.at("type").at("type").get<std::string>() != "bool") {
      fail("the label '" + id + "' must be of type bool and apply to states only");
    }
  }

  void read_rewards(const std::string& id, const Json& description) {
    if (index_.type == ModelType::Lts) refuse_file(file_, "rewards in a labelled transition system");
    auto& rewards = index_.rewards.emplace_back(annotation(id, description));
    rewards.type = number_type(description.at("type"));
    if (!description.contains("alias") && id.substr(0, id.find('-')) == kUmbUnnamedRewards) rewards.name.clear();
  }

  [[nodiscard]] UmbIndex::Field field(const Json& variable, std::uint64_t first_bit) const {
    const auto type = variable.at("type").at("type").get<std::string>();
    if (type != "bool" && type != "int" && type != "uint") refuse_file(file_, "variables of type '" + type + "'");
    if (variable.contains("is-optional") && variable.at("is-optional").get<bool>()) {
      refuse_file(file_, "optional variables");
    }
    const std::uint64_t bits = count_or(variable.at("type"), "size", type == "bool" ? 1 : 64);
    if (bits == 0) fail("a variable needs at least one bit");
    if (bits > 64) refuse_file(file_, "variables of over 64 bits");
    const Json& offset = optional_part(variable, "offset");
    if (!offset.is_null() && !offset.is_number_integer()) fail("'offset' must be an integer");
    return {.name = variable.at("name").get<std::string>(),
            .type = type == "bool" ? Type::Bool : Type::Int,
            .is_signed = type == "int",
            .first_bit = first_bit,
            .bits = bits,
            .offset = offset.is_null() ? 0 : offset.get<std::int64_t>()};
  }

  void read_fields(const Json& variables) {
    std::uint64_t bits = 0;
    for (const Json& variable : variables) {
      const std::uint64_t size = variable.contains("padding") ? count(variable, "padding")
                                                              : index_.fields.emplace_back(field(variable, bits)).bits;
      if (size > kMaxUnpackedBytes - bits) fail("the valuations are too large");
      bits += size;
    }
    if (bits % 8 != 0) fail("a valuation must fill whole bytes");
    index_.valuation_bytes = bits / 8;
  }

  const std::filesystem::path& file_;
  UmbIndex index_;
};

Json type_json(const char* name, std::uint64_t bits) {
  Json type;
  type["type"] = name;
  type["size"] = bits;
  return type;
}

Json system_json(const UmbIndex& index) {
  const bool is_ctmc = index.type == ModelType::Ctmc;
  Json system;
  system["time"] = is_ctmc ? "stochastic" : "discrete";
  system["#players"] = is_ctmc || index.type == ModelType::Dtmc ? 0 : 1;
  system["#states"] = index.states;
  system["#initial-states"] = index.initial_states;
  system["#choices"] = index.choices;
  system["#choice-actions"] = index.choice_actions;
  system["#branches"] = index.branches;
  system["#branch-actions"] = index.branch_actions;
  system["#observations"] = 0;
  if (index.type != ModelType::Lts) system["branch-probability-type"] = type_json("double", 64);
  if (is_ctmc) system["exit-rate-type"] = type_json("double", 64);
  return system;
}

Json annotation_json(const UmbIndex::Annotation& annotation, Json type) {
  Json description;
  if (!annotation.name.empty()) description["alias"] = annotation.name;
  if (annotation.on_states) description["applies-to"].push_back("states");
  if (annotation.on_choices) description["applies-to"].push_back("choices");
  description["type"] = std::move(type);
  return description;
}

Json valuations_json(const UmbIndex& index) {
  Json valuations;
  valuations["unique"] = false;
  Json& variables = valuations["classes"][0]["variables"];
  for (const UmbIndex::Field& field : index.fields) {
    Json& variable = variables[variables.size()];
    variable["name"] = field.name;
    variable["type"] = type_json(field.type == Type::Bool ? "bool" : "uint", field.bits);
    if (field.type != Type::Bool) variable["offset"] = field.offset;
  }
  const std::uint64_t padding = index.valuation_bytes * 8 - index.fields.back().first_bit - index.fields.back().bits;
  if (padding > 0) variables[variables.size()]["padding"] = padding;
  return valuations;
}

}  // namespace

UmbIndex parse_umb_index(const std::filesystem::path& file, const std::string& text) {
  try {
    return IndexParser(file).parse(text);
  } catch (const Json::exception& error) {
    IndexParser(file).fail(reason(error));
  }
}

std::string print_umb_index(const std::filesystem::path& file, const UmbIndex& index,
                            const std::vector<std::string>& action_names) {
  Json root;
  root["format-version"] = kFormatVersion;
  root["format-revision"] = 0;
  root["file-data"]["tool"] = "Squall";
  root["transition-system"] = system_json(index);
  for (const auto& label : index.labels) {
    root["annotations"]["aps"][label.id] = annotation_json(label, type_json("bool", 1));
  }
  for (const auto& rewards : index.rewards) {
    root["annotations"]["rewards"][rewards.id] = annotation_json(rewards, type_json("double", 64));
  }
  if (!index.fields.empty()) root["valuations"]["states"] = valuations_json(index);
  try {
    // Action names are stored outside the index, but must be UTF-8 as well, which printing checks.
    for (const std::string& name : action_names) Json(name).dump();
    return root.dump(2) + '\n';
  } catch (const Json::exception& error) {
    reject_file(file, "names in this format must be UTF-8: " + reason(error));
  }
}

}  // namespace squall::parser::formats
