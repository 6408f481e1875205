#include "tests/support/run_squall.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "tests/support/scratch_file.hpp"

namespace squall::test {

Outcome run_squall(std::vector<std::string> arguments, const std::string& output_file) {
  arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe").replace_filename("squall"));
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  std::ranges::transform(arguments, argv.begin(), [](std::string& argument) { return argument.data(); });

  const ScratchFile output("output");
  const ScratchFile errors("errors");
  const auto output_path = output_file.empty() ? output.path() : output_file;
  const auto errors_path = errors.path();
  posix_spawn_file_actions_t redirections;
  posix_spawn_file_actions_init(&redirections);
  posix_spawn_file_actions_addopen(&redirections, STDOUT_FILENO, output_path.c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&redirections, STDERR_FILENO, errors_path.c_str(), O_WRONLY, 0);
  pid_t child = 0;
  const int fault = posix_spawn(&child, argv.front(), &redirections, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&redirections);
  if (fault != 0) throw std::system_error(fault, std::generic_category(), arguments.front());

  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), output.read(), errors.read()};
}

}  // namespace squall::test
