#include "tests/support/graph_oracle.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>

namespace squall::test {
namespace {

class Tarjan {
 public:
  explicit Tarjan(const Choices& choices) : choices_(choices), order_(choices.size(), kUnseen) {}

  Components run() {
    for (int state = 0; state < std::ssize(choices_); ++state) visit(state);
    return components_;
  }

 private:
  static constexpr int kUnseen = -1;
  static constexpr int kAssigned = std::numeric_limits<int>::max();

  /// Returns the earliest place on the stack that the search from `state` ran into.
  int visit(int state) {
    if (order_[state] != kUnseen) return order_[state];
    const int place = order_[state] = static_cast<int>(stack_.size());
    stack_.push_back(state);
    int earliest = place;
    for (const auto& choice : choices_[state]) {
      for (const auto& [target, weight] : choice) earliest = std::min(earliest, visit(target));
    }
    if (earliest == place) {
      for (const int member : components_.emplace_back(stack_.begin() + place, stack_.end()))
        order_[member] = kAssigned;
      stack_.resize(place);
    }
    return earliest;
  }

  const Choices& choices_;
  std::vector<int> order_;
  std::vector<int> stack_;
  Components components_;
};

/// Returns how many choices were dropped.
std::size_t drop_leaving_choices(Choices& choices, std::vector<int> component) {
  std::ranges::sort(component);
  const auto is_outside = [&](const auto& edge) { return !std::ranges::binary_search(component, edge.first); };
  std::size_t dropped = 0;
  for (const int state : component) {
    dropped +=
        std::erase_if(choices[state], [&](const auto& choice) { return std::ranges::any_of(choice, is_outside); });
  }
  return dropped;
}

}  // namespace

Components scc_oracle(const Choices& choices) { return Tarjan(choices).run(); }

Components bottom_scc_oracle(const Choices& choices) {
  auto components = scc_oracle(choices);
  auto remaining = choices;
  std::erase_if(components, [&](const auto& component) { return drop_leaving_choices(remaining, component) > 0; });
  return components;
}

Components mec_oracle(Choices choices) {
  while (true) {
    auto components = scc_oracle(choices);
    std::size_t dropped = 0;
    for (const auto& component : components) dropped += drop_leaving_choices(choices, component);
    if (dropped > 0) continue;
    std::erase_if(components, [&](const auto& component) { return choices[component.front()].empty(); });
    return components;
  }
}

StateSet can_reach(const Choices& choices, StateSet goal, Quantifier quantifier) {
  const auto may_enter_goal = [&](const Distribution& choice) {
    return std::ranges::any_of(choice, [&](const auto& edge) -> bool { return goal[edge.first]; });
  };
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t state = 0; state < choices.size(); ++state) {
      if (goal[state]) continue;
      const auto entering = std::ranges::count_if(choices[state], may_enter_goal);
      if (entering < (quantifier == Quantifier::SomeChoice ? 1 : std::ssize(choices[state]))) continue;
      goal[state] = true;
      grew = true;
    }
  }
  return goal;
}

}  // namespace squall::test
