#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "parser/diagnostics.hpp"
#include "parser/model.hpp"

namespace squall::parser::prism {

/// Numbers actions in order of first use. The names must outlive it.
class ActionTable {
 public:
  Action add(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<Action>(names_.size()));
    if (is_new) {
      names_.push_back(name);
    }
    return entry->second;
  }

  /// Throws InvalidInput unless the action was added.
  [[nodiscard]] Action find(std::string_view name, const SourcePtr& source) const {
    const auto found = numbers_.find(name);
    if (found == numbers_.end()) {
      reject_unknown(locate(source, name), "action", name, names_);
    }
    return found->second;
  }

  [[nodiscard]] std::vector<std::string> names() const { return {names_.begin(), names_.end()}; }

 private:
  std::unordered_map<std::string_view, Action> numbers_{{"", kSilent}};
  std::vector<std::string_view> names_{""};
};

}  // namespace squall::parser::prism
