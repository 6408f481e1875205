#include "tests/support/flat_model.hpp"

#include <fmt/format.h>

#include <array>

namespace squall::test {
namespace {

/// Written with reals, since the integers may not fit the language's.
std::string number_text(const Rational& number) {
  return fmt::format("{}.0/{}.0", numerator(number).str(), denominator(number).str());
}

std::string action_name(int state, int position) { return fmt::format("c{}_{}", state, position); }

std::string rewards_text(const FlatModel& model) {
  std::string text = "rewards\n";
  for (int state = 0; state < model.size(); ++state) {
    text += fmt::format("  s={} : {};\n", state, number_text(model.state_rewards[state]));
    for (int position = 0; const Rational& reward : model.choice_rewards[state]) {
      const auto action = action_name(state, position++);
      if (!reward.is_zero()) text += fmt::format("  [{}] true : {};\n", action, number_text(reward));
    }
  }
  return text + "endrewards\n";
}

Rational random_size(Random& random, bool stiff) {
  const int size = random.between(1, 3);
  return stiff && random.one_in(3) ? ratio(size, random.pick(std::array{1'000, 1'000'000})) : Rational(size);
}

Distribution random_choice(Random& random, int first, int last, bool rates, bool stiff) {
  Distribution choice;
  Rational total;
  for (int left = random.between(1, 3); left > 0; --left) {
    const Rational weight = random_size(random, stiff);
    choice[random.between(first, last)] += weight;
    total += weight;
  }
  const Rational scale = !rates ? Rational(1) / total : Rational(stiff && random.one_in(4) ? 100 : 1);
  for (auto& [target, weight] : choice) weight *= scale;
  return choice;
}

}  // namespace

std::string to_prism(const FlatModel& model) {
  const bool rewarded = !model.state_rewards.empty();
  std::string text = fmt::format("{}\nmodule flat\n  s : [0..{}];\n", keyword(model.type), model.size() - 1);
  for (int state = 0; state < model.size(); ++state) {
    for (int position = 0; const Distribution& choice : model.choices[state]) {
      text += fmt::format("  [{}] s={}", rewarded ? action_name(state, position++) : "", state);
      for (const char* separator = "->"; const auto& [target, weight] : choice) {
        text += fmt::format(" {} {} : (s'={})", separator, number_text(weight), target);
        separator = "+";
      }
      text += ";\n";
    }
  }
  return text +
         fmt::format("endmodule\ninit s<{} endinit\n{}", model.initial_states, rewarded ? rewards_text(model) : "");
}

int choice_position(const Choice& choice) { return std::stoi(choice.action.substr(choice.action.find('_') + 1)); }

Distribution uniform(const std::vector<int>& targets) {
  Distribution distribution;
  for (const int target : targets) distribution[target] += ratio(1, static_cast<int>(targets.size()));
  return distribution;
}

FlatModel random_flat_model(Random& random, ModelType type, bool stiff) {
  // The oracle tries every memoryless strategy.
  constexpr int kMostStrategies = 24;
  const int size = random.between(3, 8);
  FlatModel model{.type = type, .initial_states = size};
  const int reward_odds = random.between(2, 5);
  const auto reward = [&] { return random.one_in(reward_odds) ? random_size(random, stiff) : Rational(0); };
  int strategies = 1;
  for (int first = 0; first < size;) {
    const int last = random.between(first, size - 1);
    const bool closed = first > 0 && !random.one_in(3);
    const bool periodic = random.one_in(3);
    for (int state = first; state <= last; ++state) {
      int count = type == ModelType::Mdp ? random.between(1, 3) : 1;
      if (strategies * count > kMostStrategies) count = 1;
      strategies *= count;
      auto& choices = model.choices.emplace_back();
      auto& rewards = model.choice_rewards.emplace_back();
      for (int position = 0; position < count; ++position) {
        const int next = state == last ? first : state + 1;
        const bool in_cycle = periodic && position == 0 && (closed || state != last);
        const int lowest = in_cycle ? next : closed ? first : 0;
        const int highest = in_cycle ? next : closed && position < 2 ? last : size - 1;
        choices.push_back(random_choice(random, lowest, highest, type == ModelType::Ctmc, stiff));
        rewards.push_back(reward());
      }
      model.state_rewards.push_back(reward());
    }
    first = last + 1;
  }
  return model;
}

Condition random_condition(Random& random, const FlatModel& model, int quarters) {
  Condition condition{"(false", {}};
  for (int state = 0; state < model.size(); ++state) {
    condition.states.push_back(random.between(1, 4) <= quarters);
    if (condition.states.back()) condition.text += fmt::format("|s={}", state);
  }
  condition.text += ')';
  return condition;
}

}  // namespace squall::test
