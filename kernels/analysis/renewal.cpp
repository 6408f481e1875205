// The renewal reward theorem: a gain is the reward of one cycle from a state back to itself, over the cycle's time.
// Both are expected rewards until that state is reached, and the more often it is visited, the sooner they are solved.
#include "kernels/analysis/renewal.hpp"

#include "kernels/solve/enclosure.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// For each component, at its lowest state: the state where most mass gathers when all start with the same.
Buffer<Word> busiest_states(Executor& exec, const ChoicesView& model, Span<const Id> component) {
  constexpr int kSteps = 128;
  Buffer<Index> mass = tabulate<Index>(exec, model.states, [] SQUALL_DEVICE(Index) { return Index{1} << 30; });
  for (int step = 0; step < kSteps; ++step) {
    Buffer<Index> next = mass.clone();
    for_each(exec, model.states, [=, from = mass.view(), to = next.view()] SQUALL_DEVICE(Index state) {
      if (component[state] == kNone) return;
      const double moving = model.moving_weight(state);
      for (const Index entry : model.entries_of(state)) {
        if (model.targets[entry] == state) continue;
        const auto sent = static_cast<Index>(0.75 * static_cast<double>(from[state]) * (model.weights[entry] / moving));
        atomic_add(to[model.targets[entry]], sent);
        atomic_add(to[state], 0 - sent);
      }
    });
    mass = std::move(next);
  }
  auto busiest = Buffer<Word>::zeros(exec, model.states);
  for_each(exec, model.states, [=, held = mass.view(), best = busiest.view()] SQUALL_DEVICE(Index state) {
    if (component[state] != kNone)
      atomic_max(best[component[state]], bits_of(static_cast<double>(held[state])) >> 32 << 32 | state);
  });
  return busiest;
}

}  // namespace

void gains_by_renewal(const Analysis& analysis, const Rewards& rewards, Span<const Id> component, Span<Bounds> gain) {
  Executor& exec = analysis.exec;
  const ChoicesView model = analysis.graph.model.view();
  const Buffer<Word> busiest = busiest_states(exec, model, component);
  const auto anchor = busiest.view();
  const Set away = tabulate<Flag>(exec, model.states, [=] SQUALL_DEVICE(Index s) {
    return component[s] != kNone && static_cast<Id>(anchor[component[s]]) != s;
  });
  Question question{.settings = analysis.question.settings};
  question.settings.precision /= 3;
  question.settings.absolute *= 1e-10;
  const Analysis inner{exec, analysis.graph, analysis.rates, question};
  const auto until_return = [&](Span<const double> reward) {
    Answer answer = start_answer(inner);
    solve_unknowns(inner, away, {.reward = reward}, nullptr, 0, answer);
    return std::move(answer.values);
  };
  const Buffer<Bounds> earned = until_return(rewards.values.view());
  const Buffer<Bounds> waited =
      until_return(tabulate<double>(exec, model.states, [] SQUALL_DEVICE(Index) { return 1; }).view());
  for_each(
      exec, model.states,
      [=, reward = rewards.values.view(), to_earn = earned.view(), to_wait = waited.view(), rates = analysis.rates,
       error = rewards.error + 2 * analysis.graph.model.error] SQUALL_DEVICE(Index root) {
        if (component[root] != root) return;
        const auto state = static_cast<Id>(anchor[root]);
        const double unit = rates ? 1 : model.total_weight(state);
        Bounds cycle{reward[state] * unit, reward[state] * unit};
        Bounds time{unit, unit};
        for (const Index entry : model.entries_of(state)) {
          const double weight = model.weights[entry];
          const Id next = model.targets[entry];
          cycle = {cycle.lower + weight * to_earn[next].lower, cycle.upper + weight * to_earn[next].upper};
          time = {time.lower + weight * to_wait[next].lower, time.upper + weight * to_wait[next].upper};
        }
        const double rounding = 2 * static_cast<double>(model.entries_of(state).size() + 2) * kRounding;
        const Bounds found = widened({cycle.lower / time.upper, cycle.upper / time.lower}, 1.01 * error + rounding);
        gain[root] = {greater(gain[root].lower, found.lower), lesser(gain[root].upper, found.upper)};
      });
}

}  // namespace squall::kernels::SQUALL_BACKEND
