#include "kernels/explore/caller_space.hpp"

#include "kernels/graph/sets.hpp"
#include "kernels/matrix/caller_rows.hpp"
#include "kernels/matrix/compact.hpp"
#include "kernels/matrix/merge_targets.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

void check_weights(Executor& exec, const Choices& rows, bool rates) {
  const ChoicesView view = rows.view();
  const Index entry = find_first(exec, view.weights.size, [=] SQUALL_DEVICE(Index i) {
    return view.weights[i] != 0 && !(view.weights[i] > kSmallestWeight && view.weights[i] < 1 / kSmallestWeight);
  });
  if (entry != view.weights.size)
    throw InvalidInput("error: values[" + std::to_string(entry) + "] must be 0, or lie between 1e-200 and 1e200");

  const Index state = find_first(exec, view.states, [=] SQUALL_DEVICE(Index s) {
    bool wrong = false;
    for (const Id choice : rates ? Range<Id>{} : view.choices_of(s)) {
      const double total = view.total_weight(choice);
      wrong |= fabs(total - 1) > kSumTolerance && (total != 0 || view.choices_of(s).size() != 1);
    }
    return wrong;
  });
  if (state != view.states)
    throw InvalidInput("error: the probabilities of a row of state " + std::to_string(state) + " do not sum to 1");
}

/// Drops the entries of weight 0, and gives each deadlock a loop.
void repair(Executor& exec, StateSpace& space) {
  Choices& rows = space.choices;
  const ChoicesView given = rows.view();
  Buffer<Index> first_entry = offsets_of(exec, rows.choices(), [=] SQUALL_DEVICE(Index choice) {
    Index kept = 0;
    for (const Index entry : given.entries_of(choice)) kept += given.weights[entry] != 0;
    return greater<Index>(kept, 1);
  });
  Buffer<Id> targets(exec, total_of(first_entry));
  Buffer<double> weights(exec, targets.size());
  space.deadlocked = tabulate<Flag>(
      exec, rows.states,
      [=, first = first_entry.view(), target = targets.view(), weight = weights.view()] SQUALL_DEVICE(Index state) {
        const Index begin = first[given.choice_start(state)];
        Index to = begin;
        for (const Index entry : given.entries_of_state(state)) {
          if (given.weights[entry] == 0) continue;
          target[to] = given.targets[entry];
          weight[to++] = given.weights[entry];
        }
        if (to != begin) return false;
        target[to] = static_cast<Id>(state);
        weight[to] = 1;
        return true;
      });
  rows.first_entry = std::move(first_entry);
  rows.targets = std::move(targets);
  rows.weights = std::move(weights);
}

Buffer<Word> pack_states(Executor& exec, const CallerSpace& caller) {
  auto packed = Buffer<Word>::zeros(exec, Index{caller.states} * caller.words);
  const auto put = [&](Field field, Span<const Flag> flags) {
    for_each(exec, caller.states, [=, words = caller.words, out = packed.view()] SQUALL_DEVICE(Index state) {
      out[state * words + field.word] |= (flags.empty() ? state : flags[state] != 0) << field.shift;
    });
  };
  put(caller.number, {});
  for (const auto& [field, holds] : caller.labels) put(field, load_array(exec, holds, caller.states, "a label").view());
  return packed;
}

Buffer<double> load_reward_array(Executor& exec, std::span<const double> given) {
  Buffer<double> rewards = load_array(exec, given.data(), given.size(), "an array of rewards");
  const Index wrong = find_first(exec, given.size(), [reward = rewards.view()] SQUALL_DEVICE(Index i) {
    return !(reward[i] >= 0 && reward[i] < kInfinity);
  });
  if (wrong != given.size())
    throw InvalidInput("error: reward " + std::to_string(wrong) + " of an array is negative or not finite");
  return rewards;
}

}  // namespace

StateSpace load_caller_space(Executor& exec, const CallerSpace& caller) {
  StateSpace space;
  space.words = caller.words;
  space.rates = caller.rates;
  Choices& rows = space.choices = load_rows(exec, caller.transitions, caller.states);
  if (caller.first_choice.size != 0) {
    const Buffer<Index> wide = load_offsets(exec, caller.first_choice, rows.choices(), 1, "first_choice");
    if (rows.choices() != caller.states) rows.first_choice = narrowed(exec, wide);
  }
  rows.states = caller.states;
  check_weights(exec, rows, caller.rates);
  repair(exec, space);
  rows.error = (merge_targets(exec, rows) + 2) * kRounding;
  compact(exec, rows);
  space.states = pack_states(exec, caller);
  space.initial = set_of(exec, Buffer(exec, caller.initial_states), caller.states);
  space.size = {rows.states, rows.choices(), rows.targets.size(), count(exec, space.deadlocked)};
  return space;
}

Rewards load_caller_rewards(Executor& exec, const StateSpace& space, std::span<const double> of_states,
                            std::span<const double> of_choices, bool by_state) {
  const Buffer<double> state_rewards = load_reward_array(exec, of_states);
  const Buffer<double> choice_rewards = load_reward_array(exec, of_choices);
  const ChoicesView model = space.choices.view();
  Rewards rewards{Buffer<double>(exec, by_state ? model.states : space.choices.choices())};
  const double longest =
      maximum(exec, model.states,
              [=, own = state_rewards.view(), taken = choice_rewards.view(), out = rewards.values.view(),
               rates = space.rates, stuck = space.deadlocked.view()] SQUALL_DEVICE(Index state) {
                const double base = own.empty() ? 0 : own[state];
                if (by_state) out[state] = base;
                for (const Id choice : by_state ? Range<Id>{} : model.choices_of(state)) {
                  const bool earns = !taken.empty() && stuck[state] == 0;
                  out[choice] = base + (earns ? taken[choice] * (rates ? model.total_weight(choice) : 1) : 0);
                }
                return rates ? static_cast<double>(model.entries_of(state).size()) : 0;
              });
  rewards.error = 2 * space.choices.error + longest * kRounding;
  return rewards;
}

}  // namespace squall::kernels::SQUALL_BACKEND
