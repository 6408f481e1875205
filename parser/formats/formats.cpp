#include "parser/formats/formats.hpp"

#include <algorithm>
#include <array>

#include "parser/formats/codecs.hpp"
#include "parser/formats/files.hpp"

namespace squall::parser {
namespace {

using namespace formats;

struct Format {
  std::string_view ending;
  decltype(&read_explicit) read;  ///< Null if the format is only written.
  decltype(&write_explicit) write;
  bool holds_lts;
  bool holds_markov_models;
};

constexpr std::array kFormats{
    Format{".aut", read_aut, write_aut, true, false},  //
    Format{".dot", nullptr, write_dot, true, true},    //
    Format{".drn", read_drn, write_drn, false, true},  //
    Format{".tra", read_tra, write_tra, false, true},  //
    Format{".umb", read_umb, write_umb, true, true},
};

const Format* find_format(const std::filesystem::path& file) {
  const auto* found = std::ranges::find(kFormats, format_ending(file), &Format::ending);
  return found == kFormats.end() ? nullptr : found;
}

bool is_readable(const Format& format) { return format.read != nullptr; }

std::string endings(const std::function<bool(const Format&)>& suits) {
  std::string list;
  for (const Format& format : kFormats) {
    if (suits(format)) list.append(list.empty() ? "" : ", ").append(format.ending);
  }
  return list;
}

}  // namespace

bool is_explicit_format(const std::filesystem::path& file) {
  const Format* format = find_format(file);
  return format != nullptr && is_readable(*format);
}

ExplicitModel read_explicit(const std::filesystem::path& file) {
  if (!is_explicit_format(file)) reject_file(file, "the name must end in one of " + endings(is_readable));
  return find_format(file)->read(file);
}

void require_exportable(const std::filesystem::path& file, ModelType type) {
  const auto suits = [type](const Format& format) {
    return type == ModelType::Lts ? format.holds_lts : format.holds_markov_models;
  };
  const Format* format = find_format(file);
  if (format == nullptr) reject_file(file, "the name must end in one of " + endings(suits));
  if (!suits(*format)) {
    const std::string lacked = type == ModelType::Lts ? "a labelled transition system" : "probabilities or rates";
    reject_file(file, "this format cannot hold " + lacked + "; use one of " + endings(suits));
  }
}

void write_explicit(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file) {
  require_exportable(file, model.type);
  find_format(file)->write(file, model, write_file);
}

}  // namespace squall::parser
