#include <cmath>
#include <nlohmann/json.hpp>

#include "output.hpp"

namespace squall::cli {
namespace {

using Json = nlohmann::ordered_json;

/// JSON has no literal for a number that is not finite.
Json number(double value) {
  if (std::isnan(value)) return "nan";
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  return value;
}

Json describe(const ModelSize& size) {
  return {{"type", size.type},
          {"states", size.states},
          {"choices", size.choices},
          {"transitions", size.transitions},
          {"deadlocks", size.deadlocks}};
}

Json describe(const Result& result) {
  Json entry;
  if (!result.name.empty()) entry["name"] = result.name;
  entry["property"] = result.property;
  entry["constants"] = result.constants;
  const auto answer = [&entry](const Json& value, const Json& lower, const Json& upper) {
    entry["value"] = value;
    entry["lower"] = lower;
    entry["upper"] = upper;
  };
  if (has_partial_bounds(result)) {
    answer(nullptr, number(result.lower), number(result.upper));
  } else if (result.error) {
    answer(nullptr, nullptr, nullptr);
  } else if (result.truth) {
    answer(*result.truth, *result.truth, *result.truth);
  } else {
    answer(number(result.value), number(result.lower), number(result.upper));
  }
  if (result.is_range) entry["range"] = true;
  if (result.error) entry["error"] = result.error->what();
  return entry;
}

void add_findings(Json& json, const Report& /*exploration*/) { json["complete"] = true; }

void add_findings(Json& json, const SearchReport& report) {
  json["complete"] = report.finding == Finding::Nothing;
  json["trace"] = Json::array();
  for (const Step& step : report.trace) json["trace"].push_back({{"action", step.action}, {"state", step.state}});
  if (report.finding == Finding::Nothing) return;
  json["found"] = finding_name(report.finding);
  json["initial_state"] = report.initial_state;
}

void add_findings(Json& json, const ReduceReport& report) { json["quotient"] = describe(report.quotient); }

void add_findings(Json& json, const CompareReport& report) {
  json["second_model"] = describe(report.second);
  json["equivalent"] = report.equivalent;
  json["difference"] = report.difference;
}

void add_findings(Json& json, const CheckReport& report) {
  if (report.quotient) json["quotient"] = describe(*report.quotient);
  json["results"] = Json::array();
  for (const auto& result : report.results) {
    Json entry = describe(result);
    for (const auto state : result.printed) {
      const Interval value = result.values[state];
      entry["printed"].push_back({{"state", report.states ? report.states->describe(state) : ""},
                                  {"lower", number(value.lower)},
                                  {"upper", number(value.upper)}});
    }
    json["results"].push_back(entry);
  }
}

void add_findings(Json& json, const DecomposeReport& report) {
  json["sccs"] = report.sccs;
  json["bottom_sccs"] = report.bottom_sccs;
  json["mecs"] = report.mecs;
}

}  // namespace

std::string to_json(const Findings& findings, double total_seconds) {
  const auto& report = common_report(findings);
  Json json;
  json["device"] = device_name(report.device);
  json["model"] = describe(report.model);
  std::visit([&json](const auto& specific) { add_findings(json, specific); }, findings);
  json["seconds"]["explore"] = 0.0;  // Present even when no property needed the state space.
  for (const auto& [stage, seconds] : report.seconds) json["seconds"][stage] = seconds;
  json["seconds"]["total"] = total_seconds;
  json["warnings"] = report.warnings;
  // Messages quote input files, which may be in any encoding.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace squall::cli
