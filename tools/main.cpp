#include <fmt/format.h>
#include <sysexits.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>

#include "arguments.hpp"
#include "exports.hpp"
#include "output.hpp"

namespace squall::cli {
namespace {

/// Unlike fmt::print, this never throws: there is nowhere left to report a broken standard error.
void tell_user(const char* message) { std::fprintf(stderr, "%s\n", message); }

void write_output(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw GaveUp(fmt::format("error: cannot write to standard output: {}", std::strerror(errno)));
  }
}

/// One line of a terminal that is rewritten while the work goes on, and erased after it.
class ProgressLine {
 public:
  ~ProgressLine() {
    if (shown_) std::fputs(kEraseLine, stderr);
  }

  bool show(const Progress& progress) {
    const auto line = fmt::format("{}{}: {} states", kEraseLine, progress.stage, fmt::group_digits(progress.states));
    std::fputs(line.c_str(), stderr);
    shown_ = true;
    return true;
  }

 private:
  static constexpr const char* kEraseLine = "\r\x1b[K";
  bool shown_ = false;
};

Findings carry_out(const Request& request) {
  ProgressLine line;
  auto options = request.options;
  if (isatty(STDERR_FILENO) != 0) options.progress = [&line](const Progress& progress) { return line.show(progress); };
  const auto model = load_model(request.model, request.constants);
  if (request.command == Command::Explore && request.export_to) return export_model(model, *request.export_to, options);
  if (request.command == Command::Explore) return search(model, request.search, options);
  if (request.command == Command::Reduce) return reduce(model, {request.equivalence, request.export_to}, options);
  if (request.command == Command::Compare)
    return compare(model, load_model(request.second_model, request.constants), request.equivalence, options);
  if (request.command == Command::Decompose) return decompose(model, options);
  return check(model, request.query, options);
}

/// Prints the properties' errors, gravest first, and returns the exit status that they call for.
int report_errors(std::span<const Result> results) {
  int status = EXIT_SUCCESS;
  for (const auto failure : {Failure::InvalidInput, Failure::GaveUp, Failure::Unsupported}) {
    for (const auto& result : results) {
      if (!result.error || result.error->failure() != failure) continue;
      tell_user(result.error->what());
      if (status == EXIT_SUCCESS) status = static_cast<int>(failure);
    }
  }
  return status;
}

bool found_fault(const Findings& findings) {
  const auto* searched = std::get_if<SearchReport>(&findings);
  const auto* compared = std::get_if<CompareReport>(&findings);
  return (searched != nullptr && searched->finding != Finding::Nothing) ||
         (compared != nullptr && !compared->equivalent);
}

int run(int argc, const char* const* argv) {
  const auto start = std::chrono::steady_clock::now();
  const auto arguments = parse_arguments(argc, argv);
  if (const auto* notice = std::get_if<Notice>(&arguments)) {
    write_output(notice->text);
    return EXIT_SUCCESS;
  }
  const auto& request = std::get<Request>(arguments);
  const auto findings = carry_out(request);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  const auto* checked = std::get_if<CheckReport>(&findings);
  const int status = checked != nullptr ? report_errors(checked->results) : found_fault(findings) ? 1 : EXIT_SUCCESS;
  for (const auto& warning : common_report(findings).warnings) tell_user(warning.c_str());
  write_output((request.json ? to_json : to_text)(findings, elapsed.count()));
  if (checked != nullptr && checked->states) {
    if (request.query.with_values) export_values(request.values_file, *checked, *checked->states);
    if (request.query.with_strategy) export_strategy(request.strategy_file, *checked, *checked->states);
  }
  return status;
}

int run_reporting_failure(int argc, const char* const* argv) {
  try {
    return run(argc, argv);
  } catch (const Error& error) {
    tell_user(error.what());
    return static_cast<int>(error.failure());
  } catch (const std::bad_alloc&) {
    tell_user("error: out of memory");
    return static_cast<int>(Failure::GaveUp);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "internal error: %s\n", error.what());
    return EX_SOFTWARE;
  }
}

}  // namespace
}  // namespace squall::cli

int main(int argc, char** argv) {
  // Output is already flushed, and a normal exit would wait for CUDA to shut down.
  std::_Exit(squall::cli::run_reporting_failure(argc, argv));
}
