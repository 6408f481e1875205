#pragma once

#include <cmath>
#include <squall/transition_systems.hpp>
#include <string>
#include <variant>

namespace squall::cli {

/// What a command found. A plain Report comes from `explore`.
using Findings = std::variant<Report, CheckReport, DecomposeReport, SearchReport, ReduceReport, CompareReport>;

inline const Report& common_report(const Findings& findings) {
  return std::visit([](const Report& report) -> const Report& { return report; }, findings);
}

inline const char* device_name(Device device) { return device == Device::Gpu ? "gpu" : "cpu"; }

/// Whether a property that has no answer still has bounds worth showing.
inline bool has_partial_bounds(const Result& result) {
  return result.error && result.error->failure() == Failure::GaveUp && !std::isnan(result.lower) &&
         !std::isnan(result.upper);
}

std::string to_text(const Findings& findings, double total_seconds);
std::string to_json(const Findings& findings, double total_seconds);

inline std::string finding_name(Finding finding) {
  return finding == Finding::Deadlock ? "deadlock" : finding == Finding::Violation ? "violation" : "condition";
}

inline double middle(Interval value) {
  return value.lower < value.upper ? value.lower + (value.upper - value.lower) / 2 : value.lower;
}

inline std::string truth_text(Interval value) {
  return value.lower != 0 ? "true" : value.upper == 0 ? "false" : "undecided";
}

}  // namespace squall::cli
