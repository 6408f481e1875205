// Long-run averages. A run ends in an end component, so first find the best gain inside each, and then the best way to
// reach them: a reachability problem in which staying in a component pays its gain.
#include "kernels/analysis/long_run.hpp"

#include "kernels/analysis/expected_reward.hpp"
#include "kernels/analysis/renewal.hpp"
#include "kernels/graph/attractor.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/graph/sure_reach.hpp"
#include "kernels/solve/enclosure.hpp"
#include "kernels/solve/relative_iteration.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// The states whose value is above 0. For a minimum, the strategy of the others keeps theirs at 0.
Set positive_states(const Analysis& analysis, const Rewards& rewards, const EndComponents& ends, Answer& answer) {
  Executor& exec = analysis.exec;
  const Graph& graph = analysis.graph;
  const Set all = full_set(exec, graph.states());
  Set earning = earning_choices(exec, rewards);
  if (analysis.question.maximise || analysis.deterministic()) {
    return can_reach(exec, graph, owners_of(analysis, difference(exec, earning, ends.leaving)), all);
  }
  const Set idle = complement(exec, cannot_avoid(exec, graph, Set::zeros(exec, graph.states()), all, earning));
  take_open_choices(analysis, idle, earning, answer);
  Set risky = analysis.no_choices();
  return complement(exec, can_surely_reach(exec, graph, idle, all, risky, answer.strategy.afterwards.view()));
}

/// A gain lies between the least and the greatest reward of the states' best choices. That settles a lone state, and
/// any component that earns the same everywhere. `gain` is indexed by the lowest state.
Buffer<Bounds> gains_at_a_glance(const Analysis& analysis, const Rewards& rewards, const EndComponents& ends,
                                 const Set& positive, Answer& answer) {
  const ChoicesView model = analysis.graph.model.view();
  Buffer<Bounds> gains = tabulate<Bounds>(analysis.exec, model.states, [] SQUALL_DEVICE(Index) {
    return Bounds{kInfinity, 0};
  });
  for_each(analysis.exec, model.states,
           [=, component = ends.component.view(), leaving = ends.leaving.view(), reward = rewards.values.view(),
            gain = gains.view(), maximise = analysis.question.maximise, open = positive.view(),
            strategy = answer.strategy.afterwards.view()] SQUALL_DEVICE(Index state) {
             if (component[state] == kNone) return;
             Id best = kNone;
             for (const Id choice : model.choices_of(state)) {
               if (leaving[choice] == 0 && (best == kNone || (reward[choice] > reward[best]) == maximise))
                 best = choice;
             }
             if (!strategy.empty() && open[state] != 0) strategy[state] = best;
             const double earned = open[state] != 0 ? reward[best] : 0;
             atomic_min(gain[component[state]].lower, earned);
             atomic_max(gain[component[state]].upper, earned);
           });
  return gains;
}

/// Narrows `gain` for the components whose bounds differ.
void iterate_gains(const Analysis& analysis, const Rewards& rewards, const EndComponents& ends, Span<Bounds> gain,
                   Answer& answer) {
  Executor& exec = analysis.exec;
  const Choices& model = analysis.graph.model;
  const auto component = ends.component.view();
  const Set open = tabulate<Flag>(exec, model.states, [=] SQUALL_DEVICE(Index s) {
    return component[s] != kNone && gain[component[s]].lower < gain[component[s]].upper;
  });
  if (count(exec, open) == 0) return;
  enter_stage(exec, "restructure");
  analysis.graph.shed_predecessors();
  const bool chain = analysis.deterministic();
  const System system = make_system(exec, model,
                                    {.unknown = open.view(),
                                     .reward = rewards.values.view(),
                                     .rates = analysis.rates,
                                     .blocked = ends.leaving.view(),
                                     .layer = component,
                                     .reversed = mostly_upward(exec, model.view(), open.view()),
                                     .loops = chain ? Loops::Remove : Loops::Keep,
                                     .with_origin = analysis.question.with_strategy});
  const auto row = system.row_of_state.view();
  Buffer<double> durations(exec, system.rows.states);
  for_each(exec, model.states,
           [=, view = model.view(), duration = durations.view(), rates = analysis.rates] SQUALL_DEVICE(Index state) {
             if (row[state] == kNone) return;
             duration[row[state]] = chain ? (rates ? 1 : view.total_weight(state)) / view.moving_weight(state) : 1;
           });
  SolveSettings settings = analysis.question.settings;
  settings.precision /= 2;
  const Gains found = long_run_gains(exec, system, durations.view(), analysis.question.maximise, settings);
  for_each(exec, found.gain.size(),
           [=, root = system.layer_number.view(), own = found.gain.view()] SQUALL_DEVICE(Index i) {
             gain[root[i]] = {own[i].lower, lesser(own[i].upper, gain[root[i]].upper)};
           });
  const auto strategy = answer.strategy.afterwards.view();
  for_each(exec, strategy.size,
           [=, origin = system.origin.view(), choice = found.choice.view()] SQUALL_DEVICE(Index state) {
             if (row[state] != kNone) strategy[state] = origin[choice[row[state]]];
           });
  if (!found.stalled || !chain) return;
  const Buffer<Id> stubborn = tabulate<Id>(exec, model.states, [=, tiny = settings.tiny()] SQUALL_DEVICE(Index s) {
    return row[s] != kNone && relative_gap(gain[component[s]], tiny) > settings.precision ? component[s] : kNone;
  });
  gains_by_renewal(analysis, rewards, stubborn.view(), gain);
}

}  // namespace

Answer long_run_reward(const Analysis& analysis, const Rewards& rewards) {
  Executor& exec = analysis.exec;
  const Id states = analysis.graph.states();
  enter_stage(exec, "mec");
  const EndComponents ends = end_components(exec, analysis.graph, full_set(exec, states), analysis.no_choices());
  enter_stage(exec, "qualitative");
  Answer answer = start_answer(analysis);
  const Set positive = positive_states(analysis, rewards, ends, answer);
  if (analysis.question.qualitative) {
    settle(exec, positive, 1, answer);
    return answer;
  }
  Buffer<Bounds> gains = gains_at_a_glance(analysis, rewards, ends, positive, answer);
  const auto gain = gains.view();
  iterate_gains(analysis, rewards, ends, gain, answer);

  const auto component = ends.component.view();
  const auto values = answer.values.view();
  const auto is_positive = positive.view();
  const double tiny = analysis.question.settings.tiny();
  double shortfall = 0;
  if (ends.count == 1) {  // Every run ends there.
    const auto root = static_cast<Id>(
        maximum(exec, states, [=] SQUALL_DEVICE(Index s) { return component[s] == s ? component[s] : 0; }));
    for_each(exec, states, [=] SQUALL_DEVICE(Index s) { values[s] = gain[root]; });
  } else {
    const Buffer<double> stay = tabulate<double>(exec, states, [=] SQUALL_DEVICE(Index s) { return gain[s].upper; });
    shortfall = maximum(exec, states, [=] SQUALL_DEVICE(Index s) {
      return component[s] == s ? (gain[s].upper - gain[s].lower) / (gain[s].upper + tiny) * (1 + 4 * kRounding) : 0;
    });
    solve_unknowns(analysis, positive, {.stay = stay.view()}, &ends, 0, answer);
  }
  for_each(exec, states, [=, error = rewards.error] SQUALL_DEVICE(Index s) {
    if (is_positive[s] == 0 || shortfall + error == 0) return;
    values[s] = widened({values[s].lower * (1 - shortfall) - shortfall * tiny, values[s].upper}, error + 2 * kRounding);
  });
  return answer;
}

}  // namespace squall::kernels::SQUALL_BACKEND
