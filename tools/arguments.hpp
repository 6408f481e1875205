#pragma once

#include <filesystem>
#include <squall/transition_systems.hpp>
#include <string>
#include <variant>

namespace squall::cli {

enum class Command { Check, Explore, Decompose, Reduce, Compare };

struct Request {
  Command command = Command::Check;
  std::filesystem::path model;
  std::filesystem::path second_model;
  Constants constants;
  Search search;
  Equivalence equivalence = Equivalence::Strong;
  std::optional<std::filesystem::path> export_to;
  Query query;
  Options options;
  bool json = false;
  std::filesystem::path values_file;
  std::filesystem::path strategy_file;
};

/// The answer to --help or --version.
struct Notice {
  std::string text;
};

/// Throws InvalidInput on wrong usage.
std::variant<Request, Notice> parse_arguments(int argc, const char* const* argv);

}  // namespace squall::cli
