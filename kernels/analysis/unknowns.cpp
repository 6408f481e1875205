#include "kernels/analysis/unknowns.hpp"

#include "kernels/analysis/instances.hpp"
#include "kernels/graph/acyclic.hpp"
#include "kernels/graph/attractor.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/matrix/linear_system.hpp"
#include "kernels/solve/enclosure.hpp"
#include "kernels/solve/fixed_point.hpp"
#include "kernels/solve/substitution.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

constexpr double kDeepChain = 200;

/// A strategy that is greedy for the lower bounds of a maximum, or the upper bounds of a minimum, attains those bounds.
Buffer<Id> greedy_choices(Executor& exec, const System& system, Span<const Bounds> x, bool maximise) {
  return tabulate<Id>(exec, system.rows.states,
                      [=, rows = system.rows.view(), constant = system.constant.view()] SQUALL_DEVICE(Index row) {
                        return best_choice(rows, constant, row, maximise,
                                           [&](Id next) { return maximise ? x[next].lower : x[next].upper; });
                      });
}

/// The guesses of the states, by row. Where a row has several states, it takes the largest.
Buffer<Bounds> starting_values(Executor& exec, const System& system, const Buffer<Bounds>* guesses) {
  if (guesses == nullptr) return {};
  auto start = Buffer<Bounds>::zeros(exec, system.rows.states);
  for_each(exec, guesses->size(),
           [row = system.row_of_state.view(), guess = guesses->view(), out = start.view()] SQUALL_DEVICE(Index s) {
             if (row[s] == kNone || !(guess[s].lower > 0 && guess[s].lower <= guess[s].upper && guess[s].upper < 1e100))
               return;
             atomic_max(out[row[s]].lower, guess[s].lower);
             atomic_max(out[row[s]].upper, guess[s].upper);
           });
  return start;
}

void fill_strategy(const Analysis& analysis, const System& system, const Buffer<Id>& chosen, const EndComponents* ends,
                   Answer& answer) {
  Executor& exec = analysis.exec;
  const ChoicesView model = analysis.graph.model.view();
  Set others(exec, model.states);
  const Set owners =
      tabulate<Flag>(exec, model.states,
                     [=, row = system.row_of_state.view(), choice = chosen.view(), origin = system.origin.view(),
                      strategy = answer.strategy.afterwards.view(), other = others.view()] SQUALL_DEVICE(Index state) {
                       const Id taken = row[state] == kNone ? kNone : origin[choice[row[state]]];
                       const bool owns = model.choices_of(state).contains(taken);
                       if (owns) strategy[state] = taken;
                       other[state] = taken != kNone && !owns;
                       return owns;
                     });
  if (ends != nullptr) steer(analysis, others, owners, ends->leaving, answer);
}

}  // namespace

bool mostly_upward(Executor& exec, const ChoicesView& model, Span<const Flag> unknown) {
  const Index stride = unknown.size / 65536 | 1;  // A sample is enough.
  return sum<double>(exec, unknown.size / stride, [=] SQUALL_DEVICE(Index i) {
           const Index state = i * stride;
           double upward = 0;
           double total = 0;
           for (const Index entry : unknown[state] != 0 ? model.entries_of_state(state) : Range<Index>{}) {
             const Id target = model.targets[entry];
             total += model.weights[entry];
             if (unknown[target] != 0 && target != state) upward += (target > state ? 1 : -1) * model.weights[entry];
           }
           return total == 0 ? 0 : rint(1024 * upward / total);  // Whole numbers sum alike in any order.
         }) > 0;
}

void settle(Executor& exec, const Set& states, double value, Answer& answer) {
  for_each(exec, states.size(), [=, in = states.view(), values = answer.values.view()] SQUALL_DEVICE(Index s) {
    if (in[s] != 0) values[s] = {value, value};
  });
}

Answer start_answer(const Analysis& analysis, const Set* set) {
  const ChoicesView model = analysis.graph.model.view();
  const Span<const Flag> in = set == nullptr ? Span<const Flag>{} : set->view();
  Answer answer{tabulate<Bounds>(analysis.exec, model.states, [=] SQUALL_DEVICE(Index s) {
    return !in.empty() && in[s] != 0 ? Bounds{1, 1} : Bounds{0, 0};
  })};
  if (analysis.question.with_strategy) {
    answer.strategy.afterwards =
        tabulate<Id>(analysis.exec, model.states, [=] SQUALL_DEVICE(Index s) { return model.choice_start(s); });
  }
  return answer;
}

void take_open_choices(const Analysis& analysis, const Set& states, const Set& blocked, Answer& answer) {
  const auto strategy = answer.strategy.afterwards.view();
  for_each(
      analysis.exec, strategy.size,
      [=, model = analysis.graph.model.view(), in = states.view(), closed = blocked.view()] SQUALL_DEVICE(Index state) {
        for (const Id choice : in[state] != 0 ? model.choices_of(state) : Range<Id>{}) {
          if (closed[choice] != 0) continue;
          strategy[state] = choice;
          break;
        }
      });
}

void steer(const Analysis& analysis, const Set& states, const Set& goal, const Set& leaving, Answer& answer) {
  if (answer.strategy.afterwards.empty()) return;
  can_reach(analysis.exec, analysis.graph, goal, states, leaving.view(), answer.strategy.afterwards.view());
}

void solve_unknowns(const Analysis& analysis, const Set& unknown, Recipe recipe, const EndComponents* ends,
                    double input_error, Answer& answer) {
  Executor& exec = analysis.exec;
  const Question& question = analysis.question;
  const ChoicesView model = analysis.graph.model.view();
  const auto values = answer.values.view();
  const auto open = unknown.view();
  const Span<const Flag> wanted = question.wanted == nullptr ? open : question.wanted->view();
  if (question.variants != nullptr && unknown.read(question.variants->state) == 0) return;
  if (question.qualitative) return settle(exec, unknown, 1, answer);
  if (sum(exec, open.size, [=] SQUALL_DEVICE(Index s) { return open[s] & wanted[s]; }) == 0) return;

  enter_stage(exec, "acyclic");
  recipe.rates = analysis.rates;
  const bool substitute = recipe.stay.empty() && !question.with_strategy && !question.with_system &&
                          question.variants == nullptr && question.settings.layout == Layout::Auto;
  Layers layers =
      acyclic_layers(exec, analysis.graph, unknown,
                     Substitution{model, recipe, question.maximise, std::expm1(2 * analysis.graph.model.error),
                                  input_error, substitute ? values : Span<Bounds>{}});
  Set left = tabulate<Flag>(exec, open.size, [=, layer = layers.layer.view()] SQUALL_DEVICE(Index s) {
    return open[s] != 0 && (!substitute || layer[s] == kNone);
  });
  if (sum(exec, open.size, [=, in = left.view()] SQUALL_DEVICE(Index s) { return in[s] & wanted[s]; }) == 0) return;
  // The System takes what was substituted at its lower bounds, and its solution grows no faster than those.
  const double tiny = question.settings.tiny();
  const double shortfall = maximum(exec, substitute ? open.size : 0, [=, in = left.view()] SQUALL_DEVICE(Index s) {
    return open[s] > in[s] ? relative_gap(values[s], tiny) * (1 + 4 * kRounding) : 0;
  });
  if (substitute) recipe.known = values;

  enter_stage(exec, "scc");
  layers = topological_layers(exec, analysis.graph, unknown, std::move(layers));
  // Cycles may be costly, so leave out those that no wanted state depends on.
  const bool prune = layers.largest_component > 1 && question.wanted != nullptr;
  const Buffer<Id> distances = prune ? distances_within(exec, analysis.graph, *question.wanted, left) : Buffer<Id>();
  if (prune) left = reached_states(exec, distances);
  // Values flow towards the wanted states. A GPU sweeps too many rows at once to follow that, and in a shallow chain it
  // is worth less than neighbouring numbers.
  if (!kOnGpu && prune && (!analysis.deterministic() || farthest(exec, distances.view()) > kDeepChain))
    recipe.depth = distances.view();

  enter_stage(exec, "restructure");
  analysis.graph.shed_predecessors();
  Set blocked;
  if (ends != nullptr && ends->count != 0) {
    blocked = Set(exec, analysis.graph.model.choices());
    for_each(exec, model.states,
             [=, given = recipe.blocked, out = blocked.view(), component = ends->component.view(),
              leaving = ends->leaving.view()] SQUALL_DEVICE(Index state) {
               for (const Id choice : model.choices_of(state)) {
                 out[choice] =
                     (!given.empty() && given[choice] != 0) || (component[state] != kNone && leaving[choice] == 0);
               }
             });
    recipe.blocked = blocked.view();
    recipe.merged = ends->component.view();
  }
  recipe.unknown = left.view();
  recipe.layer = layers.layer.view();

  recipe.reversed = mostly_upward(exec, model, recipe.unknown);
  recipe.with_origin = question.with_strategy;
  recipe.refillable = question.variants != nullptr;
  System system = make_system(exec, analysis.graph.model, recipe);
  FixedPoint problem{question.maximise, layers.largest_component, recipe.one.empty() ? kInfinity : 1};
  if (question.variants != nullptr) return solve_instances(analysis, system, recipe, problem);
  layers.layer = {};
  const Buffer<Bounds> start = starting_values(exec, system, question.start);
  problem.start = start.view();

  const Buffer<Bounds> solution = solve_system(exec, system, problem, question.settings);
  const auto x = solution.view();
  for_each(exec, open.size, [=, row = system.row_of_state.view()] SQUALL_DEVICE(Index state) {
    if (row[state] == kNone) return;
    const Bounds own = x[row[state]];
    values[state] = widened({own.lower, own.upper * (1 + shortfall) + shortfall * tiny}, input_error + 2 * kRounding);
  });
  if (!question.with_strategy && !question.with_system) return;
  const Buffer<Id> chosen = greedy_choices(exec, system, x, question.maximise);
  if (question.with_strategy) fill_strategy(analysis, system, chosen, ends, answer);
  if (question.with_system) answer.system = linear_system(exec, system, chosen.view());
}

}  // namespace squall::kernels::SQUALL_BACKEND
