#include "tests/support/exact_oracle.hpp"

#include <cstddef>
#include <utility>

#include "tests/support/graph_oracle.hpp"

namespace squall::test {
namespace {

/// The index of one choice a state.
using Policy = std::vector<std::size_t>;

Values reach_probabilities(const Choices& choices, const Policy& policy, const StateSet& goal) {
  Choices chain;
  for (std::size_t state = 0; state < choices.size(); ++state) chain.push_back({choices[state][policy[state]]});
  const auto positive = can_reach(chain, goal, Quantifier::SomeChoice);
  std::vector<Distribution> rows(chain.size());
  Values gains(chain.size());
  for (std::size_t state = 0; state < chain.size(); ++state) {
    if (goal[state]) {
      gains[state] = 1;
    } else if (positive[state]) {
      rows[state] = chain[state].front();
    }
  }
  return solve_exactly(std::move(rows), std::move(gains));
}

/// Switches only to strictly better choices, so that it never closes a new end component. False if there is none.
bool improve(Policy& policy, const Choices& choices, const Values& values, Optimum optimum) {
  const auto before = policy;
  for (std::size_t state = 0; state < choices.size(); ++state) {
    Rational best = values[state];
    for (std::size_t index = 0; index < choices[state].size(); ++index) {
      if (index == before[state]) continue;
      const auto value = expectation(choices[state][index], values);
      if (optimum == Optimum::Max ? value > best : value < best) {
        best = value;
        policy[state] = index;
      }
    }
  }
  return policy != before;
}

void make_absorbing(Choices& choices, int state) { choices[state] = {Distribution{{state, Rational(1)}}}; }

}  // namespace

Rational expectation(const Distribution& distribution, const Values& values) {
  Rational sum;
  for (const auto& [target, weight] : distribution) sum += weight * values[target];
  return sum;
}

Values solve_exactly(std::vector<Distribution> rows, Values gains) {
  const int count = static_cast<int>(rows.size());
  // Afterwards each row refers to earlier states only.
  for (int pivot = count - 1; pivot >= 0; --pivot) {
    if (const auto loop = rows[pivot].extract(pivot)) {
      const Rational leaving = Rational(1) - loop.mapped();
      for (auto& [target, weight] : rows[pivot]) weight /= leaving;
      gains[pivot] /= leaving;
    }
    for (int state = 0; state < pivot; ++state) {
      const auto edge = rows[state].extract(pivot);
      if (!edge) continue;
      for (const auto& [target, weight] : rows[pivot]) rows[state][target] += edge.mapped() * weight;
      gains[state] += edge.mapped() * gains[pivot];
    }
  }
  for (int state = 0; state < count; ++state) gains[state] += expectation(rows[state], gains);
  return gains;
}

Values until_oracle(Choices choices, const StateSet& stay, const StateSet& goal, Optimum optimum) {
  const int count = static_cast<int>(choices.size());
  for (int state = 0; state < count; ++state) {
    if (goal[state] || !stay[state]) make_absorbing(choices, state);
  }
  // Staying in an end component is never a strict improvement, so the states of value 0 are settled first.
  const auto positive =
      can_reach(choices, goal, optimum == Optimum::Min ? Quantifier::EveryChoice : Quantifier::SomeChoice);
  for (int state = 0; state < count; ++state) {
    if (!positive[state]) make_absorbing(choices, state);
  }
  Policy policy(count);
  while (true) {
    auto values = reach_probabilities(choices, policy, goal);
    if (!improve(policy, choices, values, optimum)) return values;
  }
}

}  // namespace squall::test
