#include "arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

namespace squall::cli {
namespace {

constexpr int kMaxThreads = 4096;

[[noreturn]] void reject(std::string_view fault) {
  throw InvalidInput(fmt::format("error: {}\nRun 'squall --help' for the commands and their options.", fault));
}

/// Commas inside parentheses belong to a value, as in N=max(2,3).
std::vector<std::string> split_definitions(std::string_view list) {
  std::vector<std::string> definitions(1);
  int depth = 0;
  for (const char letter : list) {
    depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
    if (letter == ',' && depth == 0) {
      definitions.emplace_back();
    } else {
      definitions.back() += letter;
    }
  }
  return definitions;
}

void define_constant(const std::string& definition, Constants& constants) {
  const auto equals = definition.find('=');
  const auto name = CLI::detail::trim_copy(definition.substr(0, equals));
  const auto value = equals == std::string::npos ? "" : CLI::detail::trim_copy(definition.substr(equals + 1));
  if (name.empty() || value.empty()) reject(fmt::format("-c takes NAME=VALUE, not '{}'", definition));
  if (!constants.emplace(name, value).second) reject(fmt::format("constant '{}' is given twice", name));
}

/// An option whose argument is one of a few words. The first is the default.
template <class Value>
void add_choice(CLI::App& command, const std::string& flag, Value& target,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  std::vector<std::string> words(choices.size());
  std::ranges::transform(choices, words.begin(), [](const auto& choice) { return choice.first; });
  const auto choose = [&target, choices, flag, words](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) reject(fmt::format("{} takes {}, not '{}'", flag, fmt::join(words, ", "), word));
    target = choices[found - words.begin()].second;
  };
  command.add_option_function<std::string>(flag, choose, help)->type_name(fmt::format("{}", fmt::join(words, "|")));
}

/// An option that may be repeated. Each use takes one argument, so that file names may follow it.
CLI::Option* add_list(CLI::App& command, const std::string& flag, std::vector<std::string>& target,
                      const std::string& argument, const std::string& help) {
  return command.add_option(flag, target, help)->allow_extra_args(false)->type_name(argument);
}

CLI::Option* add_file(CLI::App& command, const std::string& flag, std::optional<std::filesystem::path>& target,
                      const std::string& help) {
  return command
      .add_option_function<std::string>(
          flag, [&target](const std::string& path) { target = path; }, help)
      ->type_name("FILE");
}

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "squall " SQUALL_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Examples:");
    add_check_options(add_command(Command::Check, "check", "Compute properties of a model, with proven bounds",
                                  "models/tennis.prism models/tennis.props"));
    add_explore_options(add_command(Command::Explore, "explore", "Count, search or export the reachable states",
                                    "models/dining.exp --deadlock"));
    add_command(Command::Decompose, "decompose", "Count strongly connected components and maximal end components",
                "models/river.prism --json");
    auto& reduce = add_command(Command::Reduce, "reduce", "Minimise modulo bisimulation",
                               "models/crossing.exp --equivalence branching --export small.aut");
    add_equivalence(reduce);
    add_file(reduce, "--export", request_.export_to, "Write the quotient, in the format that the name says");
    auto& compare = add_command(Command::Compare, "compare", "Decide whether two transition systems are bisimilar",
                                "models/mutex.exp models/mutex_faulty.exp");
    compare.add_option("SECOND", request_.second_model, "The other system")->type_name("FILE")->required();
    add_equivalence(compare);
  }

  std::variant<Request, Notice> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& early_end) {
      std::ostringstream text;
      app_.exit(early_end, text);
      return Notice{text.str()};
    } catch (const CLI::ParseError& error) {
      reject(error.what());
    }
    validate();
    for (const auto& list : constant_lists_) {
      for (const auto& definition : split_definitions(list)) define_constant(definition, request_.constants);
    }
    request_.query.with_values = !request_.values_file.empty();
    request_.query.with_strategy = !request_.strategy_file.empty();
    return request_;
  }

 private:
  CLI::App& add_command(Command which, const std::string& name, const std::string& help, std::string_view example) {
    auto& command = *app_.add_subcommand(name, help);
    const auto example_line = fmt::format("\n  squall {} {}", name, example);
    command.footer("Example:" + example_line);
    app_.footer(app_.get_footer() + example_line);
    command.callback([this, which] { request_.command = which; });

    command.add_option("MODEL", request_.model, "A model; its format follows from its name")
        ->type_name("FILE")
        ->required();
    add_list(command, "-c,--const", constant_lists_, "NAME=VALUE,...", "Values for undefined constants");
    add_choice(command, "--device", request_.options.device,
               {{"auto", Device::Auto}, {"cpu", Device::Cpu}, {"gpu", Device::Gpu}},
               "Where to compute (default: chosen from the model's size)");
    command.add_option("--threads", request_.options.threads, "CPU threads (default: every core)")->type_name("N");
    command.add_flag("--json", request_.json, "Print one JSON object");
    return command;
  }

  void add_equivalence(CLI::App& command) {
    add_choice(command, "--equivalence", request_.equivalence,
               {{"strong", Equivalence::Strong}, {"branching", Equivalence::Branching}},
               "Which bisimulation (default: strong)");
  }

  void add_explore_options(CLI::App& command) {
    Search& search = request_.search;
    auto* exported =
        add_file(command, "--export", request_.export_to, "Write the state space, in the format that the name says");
    command.add_flag("--deadlock", search.deadlock, "Stop at a deadlock, with a shortest trace")->excludes(exported);
    add_file(command, "--monitor", search.monitor, "Stop when this automaton reaches an error state")
        ->excludes(exported);
    command
        .add_option_function<std::string>(
            "--find", [&search](const std::string& text) { search.condition = text; },
            "Stop at a state that meets this condition")
        ->type_name("CONDITION")
        ->excludes(exported);
  }

  void add_check_options(CLI::App& command) {
    add_file(command, "PROPERTIES", request_.query.file, "A properties file");
    add_list(command, "-p,--formula", request_.query.formulas, "FORMULA", "Check this formula");
    add_list(command, "--prop", request_.query.selection, "NAME|NUMBER",
             "Check this property of the file, counting from 1");
    command.add_flag("--reduce", request_.query.reduce, "Minimise first, keeping what the properties mention");
    command.add_option("--precision", request_.options.precision, "Relative precision (default: 1e-6)");
    command.add_option("--export-values", request_.values_file, "Write each state's value as CSV")->type_name("FILE");
    command.add_option("--export-strategy", request_.strategy_file, "Write an MDP's optimal strategy as CSV")
        ->type_name("FILE");
    add_choice(command, "--method", request_.options.method,
               {{"auto", Method::Auto},
                {"jacobi", Method::Jacobi},
                {"gauss-seidel", Method::GaussSeidel},
                {"value-iteration", Method::Jacobi}},
               "How to solve; every method gives proven bounds");
    add_choice(command, "--layout", request_.options.layout,
               {{"auto", Layout::Auto}, {"csr", Layout::Csr}, {"16", Layout::Segments16}, {"32", Layout::Segments32}},
               "How to store the matrix: row by row, or in segments of 16 or 32 states");
  }

  void validate() const {
    if (app_.get_subcommands().empty()) reject("name a command");
    const auto& options = request_.options;
    const bool precision_in_range = options.precision > 0 && options.precision < 1;  // False for NaN.
    if (!precision_in_range) reject(fmt::format("--precision must lie between 0 and 1, not {}", options.precision));
    if (options.threads < 0 || options.threads > kMaxThreads) {
      reject(fmt::format("--threads takes 1 to {}, or 0 for every core, not {}", kMaxThreads, options.threads));
    }
  }

  CLI::App app_{"Squall: a probabilistic model checker for GPUs and multicore CPUs", "squall"};
  Request request_;
  std::vector<std::string> constant_lists_;
};

}  // namespace

std::variant<Request, Notice> parse_arguments(int argc, const char* const* argv) { return Parser().parse(argc, argv); }

}  // namespace squall::cli
