#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

#include "decimal.hpp"
#include "output.hpp"

namespace squall::cli {
namespace {

std::string count(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(number), noun, number == 1 ? "" : "s");
}

std::string describe(const ModelSize& model) {
  std::vector<std::string> parts{model.type, count(model.states, "state")};
  if (model.type == "mdp") parts.push_back(count(model.choices, "choice"));
  parts.push_back(count(model.transitions, "transition"));
  if (model.deadlocks > 0) parts.push_back(count(model.deadlocks, "deadlock"));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string_view describe(Failure failure) {
  if (failure == Failure::InvalidInput) return "invalid";
  return failure == Failure::Unsupported ? "not supported" : "gave up";
}

std::string describe_number(double value, Interval bounds) {
  if (bounds.lower == bounds.upper || !std::isfinite(value)) return fmt::to_string(value);
  return fmt::format("{}  in {}", format_value(value, bounds.lower, bounds.upper),
                     format_bounds(bounds.lower, bounds.upper));
}

std::string describe(const Result& result) {
  if (result.error) {
    const auto bounds = has_partial_bounds(result) ? " at " + format_bounds(result.lower, result.upper) : "";
    return fmt::format("no answer: {}{}", describe(result.error->failure()), bounds);
  }
  if (result.truth) return fmt::to_string(*result.truth);
  if (result.is_range) return format_bounds(result.lower, result.upper) + ", the range over the states";
  return describe_number(result.value, {result.lower, result.upper});
}

std::string findings_text(const Report& /*exploration*/) { return ""; }

std::string findings_text(const SearchReport& report) {
  if (report.finding == Finding::Nothing) return "";
  std::string text =
      fmt::format("Found:  {} after {}; the search stopped there\n        {}\n", finding_name(report.finding),
                  count(report.trace.size(), "step"), report.initial_state);
  for (std::size_t number = 0; const Step& step : report.trace) {
    text += fmt::format("{:>6}. [{}] {}\n", ++number, step.action, step.state);
  }
  return text;
}

std::string findings_text(const ReduceReport& report) {
  return fmt::format("Reduced: {}\n", describe(report.quotient));
}

std::string findings_text(const CompareReport& report) {
  const std::string verdict = report.equivalent ? "equivalent"
                              : report.difference.empty()
                                  ? "not equivalent; a formula that shows it would take too much memory to find"
                                  : fmt::format("not equivalent; this holds in the first and not in the second:\n  {}",
                                                fmt::join(report.difference, "\n  "));
  return fmt::format("Second: {}\nResult: {}\n", describe(report.second), verdict);
}

std::string findings_text(const CheckReport& report) {
  std::string text = report.quotient ? fmt::format("Reduced: {}\n\n", describe(*report.quotient)) : "\n";
  for (const auto& result : report.results) {
    if (!result.name.empty()) text += fmt::format("\"{}\": ", result.name);
    text += result.property + '\n';
    for (const auto state : result.printed) {
      const Interval value = result.values[state];
      text += fmt::format("    {}: {}\n", report.states ? report.states->describe(state) : "",
                          result.is_boolean ? truth_text(value) : describe_number(middle(value), value));
    }
    text += fmt::format("  {}\n\n", describe(result));
  }
  return text;
}

std::string findings_text(const DecomposeReport& report) {
  return fmt::format("Parts:  {}, {}, {}\n", count(report.sccs, "SCC"), count(report.bottom_sccs, "bottom SCC"),
                     count(report.mecs, "maximal end component"));
}

}  // namespace

std::string to_text(const Findings& findings, double total_seconds) {
  const auto& report = common_report(findings);
  std::vector<std::string> stages;
  stages.reserve(report.seconds.size());
  for (const auto& [stage, seconds] : report.seconds) stages.push_back(fmt::format("{} {:.3f}", stage, seconds));
  return fmt::format("Model:  {}\n{}Time:   {:.3f} s on the {}{}\n", describe(report.model),
                     std::visit([](const auto& specific) { return findings_text(specific); }, findings), total_seconds,
                     device_name(report.device), stages.empty() ? "" : fmt::format(" ({})", fmt::join(stages, ", ")));
}

}  // namespace squall::cli
