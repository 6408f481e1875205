// Our own columns have a dot in their names, which a PRISM variable cannot.
#include "exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iomanip>
#include <squall/replace_file.hpp>
#include <sstream>

#include "output.hpp"

namespace squall::cli {
namespace {

/// A name from the model as a CSV field. An apostrophe keeps a spreadsheet from taking it for a formula.
std::string field(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::ostringstream quoted;
  quoted << std::quoted(text, '"', '"');
  return quoted.str();
}

/// Writes lines that start with a property's number and a state's variables.
class Table {
 public:
  Table(std::ostream& out, const States& states, std::string_view last_columns)
      : out_(out), states_(states), variables_(states.variables()) {
    out_ << "property.number";
    for (const Variable& variable : variables_) out_ << ',' << field(variable.name);
    out_ << ',' << last_columns << '\n';
  }

  void add(std::size_t property, std::size_t state, std::string_view last_fields) {
    std::string line = std::to_string(property + 1);
    for (std::size_t index = 0; const std::int64_t value : states_.values(state)) {
      line += ',' + (!variables_[index++].is_boolean ? std::to_string(value) : value != 0 ? "true" : "false");
    }
    out_ << line << ',' << last_fields << '\n';
  }

 private:
  std::ostream& out_;
  const States& states_;
  std::vector<Variable> variables_;
};

}  // namespace

void export_values(const std::filesystem::path& file, const CheckReport& report, const States& states) {
  replace_file(file, [&](std::ostream& out) {
    Table table(out, states, "result.value,result.lower,result.upper");
    for (std::size_t property = 0; property < report.results.size(); ++property) {
      const Result& result = report.results[property];
      for (std::size_t state = 0; const Interval value : result.values) {
        const std::string text = result.is_boolean ? truth_text(value) : fmt::to_string(middle(value));
        table.add(property, state++, fmt::format("{},{},{}", text, value.lower, value.upper));
      }
    }
  });
}

void export_strategy(const std::filesystem::path& file, const CheckReport& report, const States& states) {
  replace_file(file, [&](std::ostream& out) {
    Table table(out, states, "choice.step,choice.action,choice.number,choice.commands");
    for (std::size_t property = 0; property < report.results.size(); ++property) {
      const auto& strategy = report.results[property].strategy;
      if (!strategy) continue;
      const auto add = [&](const std::vector<std::uint32_t>& chosen, const std::string& step) {
        for (std::size_t state = 0; state < chosen.size(); ++state) {
          const Choice choice = states.choices(state).at(chosen[state]);
          table.add(property, state,
                    fmt::format("{},{},{},{}", step, field(choice.action), chosen[state],
                                field(fmt::to_string(fmt::join(choice.commands, " ")))));
        }
      };
      for (std::size_t step = 0; step < strategy->by_step.size(); ++step)
        add(strategy->by_step[step], std::to_string(step));
      add(strategy->afterwards, "");
    }
  });
}

}  // namespace squall::cli
