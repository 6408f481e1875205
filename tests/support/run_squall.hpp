#pragma once

#include <string>
#include <vector>

namespace squall::test {

struct Outcome {
  int status = 0;  ///< Negative if a signal ended the program.
  std::string output;
  std::string errors;
};

/// Runs the `squall` program that lies beside the test binary. `output_file`, if given, receives its standard output.
Outcome run_squall(std::vector<std::string> arguments, const std::string& output_file = "");

}  // namespace squall::test
