#include "tests/support/model_description.hpp"

#include <fmt/format.h>

namespace squall::test {
namespace {

std::string declarations(const ModelDescription& model, int owner) {
  std::string text;
  for (const auto& variable : model.variables) {
    if (variable.owner != owner) continue;
    text +=
        fmt::format("{}{} : [{}..{}]{};\n", owner == Variable::kGlobal ? "global " : "  ", variable.name, variable.low,
                    variable.high, model.initial_states ? "" : fmt::format(" init {}", variable.initial));
  }
  return text;
}

std::string branch_text(const ModelDescription& model, const Branch& branch) {
  std::string update;
  for (const auto& [variable, value] : branch.assignments) {
    update += fmt::format("{}({}' = {})", update.empty() ? "" : " & ", model.variables[variable].name, value.text);
  }
  return fmt::format("{} : {}", branch.weight.text, update.empty() ? "true" : update);
}

std::string command_text(const ModelDescription& model, const GuardedCommand& command) {
  std::string branches;
  for (const auto& branch : command.branches) branches += (branches.empty() ? "" : " + ") + branch_text(model, branch);
  return fmt::format("  [{}] {} -> {};\n", command.action, command.guard.text, branches);
}

}  // namespace

std::string to_prism(const ModelDescription& model) {
  std::string text = fmt::format("{}\n{}", keyword(model.type), declarations(model, Variable::kGlobal));
  for (int index = 0; index < std::ssize(model.modules); ++index) {
    text += fmt::format("module m{}\n{}", index, declarations(model, index));
    for (const auto& command : model.modules[index].commands) text += command_text(model, command);
    text += "endmodule\n";
  }
  if (model.initial_states) text += fmt::format("init {} endinit\n", model.initial_states->text);
  return text;
}

}  // namespace squall::test
