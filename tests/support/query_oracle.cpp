#include "tests/support/query_oracle.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "tests/support/graph_oracle.hpp"
#include "tests/support/transient_oracle.hpp"

namespace squall::test {

/// What is left of a model once each state has one choice, seen from jump to jump.
struct QueryOracle::Chain {
  Choices jumps;
  Values durations;
  Values rewards;  ///< For one visit.

  Chain(const FlatModel& model, const std::vector<std::uint32_t>& chosen) {
    const Values ones(model.size(), Rational(1));
    for (int state = 0; state < model.size(); ++state) {
      Distribution jump = model.choices[state][chosen.at(state)];
      const Rational duration = Rational(1) / expectation(jump, ones);
      for (auto& [target, weight] : jump) weight *= duration;
      jumps.push_back({jump});
      durations.push_back(duration);
      rewards.push_back(model.state_rewards[state] * duration + model.choice_rewards[state][chosen[state]]);
    }
  }

  /// The expected sum of `gains` up to and including the first state that is not `moving`.
  [[nodiscard]] Values sum(const StateSet& moving, const Values& gains) const {
    std::vector<Distribution> rows(jumps.size());
    for (std::size_t state = 0; state < rows.size(); ++state) {
      if (moving[state]) rows[state] = jumps[state].front();
    }
    return solve_exactly(std::move(rows), gains);
  }
};

namespace {

using Chain = QueryOracle::Chain;

StateSet complement(StateSet states) {
  states.flip();
  return states;
}

Values indicator(const StateSet& states) {
  Values values;
  for (const bool member : states) values.emplace_back(member ? 1 : 0);
  return values;
}

Values with_value(Values values, const StateSet& states, int value) {
  for (std::size_t state = 0; state < values.size(); ++state) {
    if (states[state]) values[state] = value;
  }
  return values;
}

ExactValues finite(const Values& values) {
  ExactValues exact;
  for (const Rational& value : values) exact.push_back({value});
  return exact;
}

ExactValues reward_until(const Chain& chain, const StateSet& goal) {
  const Values arrival = until_oracle(chain.jumps, StateSet(goal.size(), true), goal, Optimum::Max);
  StateSet moving;
  for (std::size_t state = 0; state < goal.size(); ++state)
    moving.push_back(!goal[state] && arrival[state] == Rational(1));
  ExactValues values = finite(chain.sum(moving, with_value(chain.rewards, goal, 0)));
  for (std::size_t state = 0; state < goal.size(); ++state) values[state].is_infinite = !moving[state] && !goal[state];
  return values;
}

/// A bottom component's gain is the reward of a round trip from one of its states, over the trip's duration.
ExactValues average_reward(const Chain& chain) {
  const Components bottoms = bottom_scc_oracle(chain.jumps);
  StateSet is_root(chain.jumps.size());
  for (const auto& bottom : bottoms) is_root[bottom.front()] = true;
  const auto round_trip = [&](const Values& gains, int root) {
    return gains[root] +
           expectation(chain.jumps[root].front(), chain.sum(complement(is_root), with_value(gains, is_root, 0)));
  };
  Values gains(is_root.size());
  for (const auto& bottom : bottoms) {
    gains[bottom.front()] = round_trip(chain.rewards, bottom.front()) / round_trip(chain.durations, bottom.front());
  }
  return finite(chain.sum(complement(is_root), gains));
}

ExactValues judge_without_end(const Chain& chain, const PathRule& rule) {
  StateSet decisive;
  for (std::size_t state = 0; state < rule.open.size(); ++state) {
    decisive.push_back(!rule.open[state] && rule.good[state] != rule.lenient);
  }
  Values values = until_oracle(chain.jumps, rule.open, decisive, Optimum::Max);
  for (Rational& value : values) value = rule.lenient ? Rational(1) - value : value;
  return finite(values);
}

/// Counts like an odometer. False after the last.
bool advance(std::vector<std::uint32_t>& chosen, const Choices& choices) {
  for (std::size_t state = 0; state < chosen.size(); ++state) {
    if (++chosen[state] < choices[state].size()) return true;
    chosen[state] = 0;
  }
  return false;
}

}  // namespace

StateSet QueryOracle::everywhere() const { return StateSet(model_.size(), true); }

FlatModel QueryOracle::with_unit_rewards(const StateSet& states) const {
  FlatModel model = model_;
  model.state_rewards = indicator(states);
  for (Values& rewards : model.choice_rewards) rewards = Values(rewards.size());
  return model;
}

ExactValues QueryOracle::best_memoryless(const FlatModel& model,
                                         const std::function<ExactValues(const Chain&)>& solve) const {
  if (strategy_ != nullptr) return solve(Chain(model, strategy_->afterwards));
  std::vector<std::uint32_t> chosen(model.size());
  ExactValues best = solve(Chain(model, chosen));
  while (advance(chosen, model.choices)) {
    for (int state = 0; const Exact& value : solve(Chain(model, chosen))) {
      best[state] = optimum_ == Optimum::Max ? std::max(best[state], value) : std::min(best[state], value);
      ++state;
    }
  }
  return best;
}

Values QueryOracle::go_back(Values values, const StateSet& moving, const Rational& from, const Rational& to,
                            bool earning) const {
  const Values ones = indicator(everywhere());
  const auto reward_rate = [&](int state, std::size_t choice) {
    if (!earning) return Rational(0);
    return model_.state_rewards[state] +
           model_.choice_rewards[state][choice] * expectation(model_.choices[state][choice], ones);
  };
  if (model_.type == ModelType::Ctmc) {
    std::vector<Distribution> rates;
    Values reward_rates;
    for (int state = 0; state < model_.size(); ++state) {
      rates.push_back(moving[state] ? model_.choices[state].front() : Distribution{});
      reward_rates.push_back(reward_rate(state, 0));
    }
    return from == to ? values : transient_oracle(rates, values, reward_rates, to - from);
  }
  for (int step = to.convert_to<int>() - 1; Rational(step) >= from; --step) {
    const Values later = values;
    for (int state = 0; state < model_.size(); ++state) {
      if (!moving[state]) continue;
      Values offers;
      for (const Distribution& choice : model_.choices[state]) {
        offers.push_back(reward_rate(state, offers.size()) + expectation(choice, later));
      }
      const auto [least, most] = std::minmax_element(offers.begin(), offers.end());
      values[state] = strategy_ != nullptr       ? offers[strategy_->by_step.at(step)[state]]
                      : optimum_ == Optimum::Max ? *most
                                                 : *least;
    }
  }
  return values;
}

ExactValues QueryOracle::next(const StateSet& goal) const {
  if (model_.type != ModelType::Ctmc) return finite(go_back(indicator(goal), everywhere(), Rational(0), Rational(1)));
  return best_memoryless(model_, [&](const Chain& chain) {
    ExactValues values;
    for (const auto& jump : chain.jumps) values.push_back({expectation(jump.front(), indicator(goal))});
    return values;
  });
}

ExactValues QueryOracle::path(const PathRule& rule) const {
  const auto& [from, to] = rule.window;
  Values values;
  if (to) {
    values = go_back(indicator(rule.good), rule.open, from, *to);
  } else {
    for (const Exact& value :
         best_memoryless(model_, [&](const Chain& chain) { return judge_without_end(chain, rule); }))
      values.push_back(value.finite);
  }
  if (from.is_zero()) return finite(values);
  // In discrete time, the step into the window need not end in a waiting state.
  const Rational waited = model_.type == ModelType::Ctmc ? from : from - Rational(1);
  values = with_value(go_back(values, everywhere(), waited, from), complement(rule.waiting), rule.lenient ? 1 : 0);
  return finite(go_back(values, rule.waiting, Rational(0), waited));
}

ExactValues QueryOracle::reach_reward(const StateSet& goal) const {
  return best_memoryless(model_, [&](const Chain& chain) { return reward_until(chain, goal); });
}

ExactValues QueryOracle::reach_time(const StateSet& goal) const {
  return best_memoryless(with_unit_rewards(everywhere()),
                         [&](const Chain& chain) { return reward_until(chain, goal); });
}

ExactValues QueryOracle::total_reward() const {
  return best_memoryless(model_, [](const Chain& chain) {
    StateSet earning;
    for (const Rational& reward : chain.rewards) earning.push_back(!reward.is_zero());
    return reward_until(chain, complement(can_reach(chain.jumps, earning, Quantifier::SomeChoice)));
  });
}

ExactValues QueryOracle::cumulative_reward(const Rational& length) const {
  return finite(go_back(Values(model_.size()), everywhere(), Rational(0), length, true));
}

ExactValues QueryOracle::instant_reward(const Rational& length) const {
  return finite(go_back(model_.state_rewards, everywhere(), Rational(0), length));
}

ExactValues QueryOracle::long_run_reward() const { return best_memoryless(model_, average_reward); }

ExactValues QueryOracle::long_run_share(const StateSet& states) const {
  return best_memoryless(with_unit_rewards(states), average_reward);
}

}  // namespace squall::test
