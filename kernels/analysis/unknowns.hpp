// The step that every query over an unbounded horizon ends with: solving for the states that graph analysis left open.
#pragma once

#include "kernels/analysis/question.hpp"
#include "kernels/graph/mec.hpp"
#include "kernels/matrix/system.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// A query in progress.
struct Analysis {
  Executor& exec;
  const Graph& graph;
  bool rates;  ///< The model is a CTMC.
  const Question& question;

  [[nodiscard]] bool deterministic() const { return graph.model.deterministic(); }
  [[nodiscard]] Set no_choices() const { return Set::zeros(exec, graph.model.choices()); }
};

/// 1 for the states in `set`, if given, and 0 for the others. With a strategy, each state takes its first choice.
Answer start_answer(const Analysis& analysis, const Set* set = nullptr);

/// Gives the `states` an exact value.
void settle(Executor& exec, const Set& states, double value, Answer& answer);

/// Whether most weight among the states leads to higher numbers. Values flow against the edges, so sweeps in place
/// should then run backward.
bool mostly_upward(Executor& exec, const ChoicesView& model, Span<const Flag> unknown);

/// Lets each of the `states` take a choice that is not `blocked`, if there is a strategy to fill.
void take_open_choices(const Analysis& analysis, const Set& states, const Set& blocked, Answer& answer);

/// Makes the strategy lead the `states` of end components to the states `goal`, by choices that are not `leaving`.
void steer(const Analysis& analysis, const Set& states, const Set& goal, const Set& leaving, Answer& answer);

/// Fills in the values, all positive, and the choices of the `unknown` states. The `recipe` says what they earn, and
/// `input_error` how far that may be off. Its order of rows is chosen here, and the `ends`, if given, are merged.
void solve_unknowns(const Analysis& analysis, const Set& unknown, Recipe recipe, const EndComponents* ends,
                    double input_error, Answer& answer);

/// The best choice of a row for the values `value_of(row)`.
template <class Values>
SQUALL_DEVICE Id best_choice(const ChoicesView& rows, RealsView constant, Index row, bool maximise,
                             const Values& value_of) {
  Id best = rows.choice_start(row);
  double best_value = maximise ? -kInfinity : kInfinity;
  for (const Id choice : rows.choices_of(row)) {
    double value = constant[choice];
    for (const Index entry : rows.entries_of(choice)) value += rows.weights[entry] * value_of(rows.targets[entry]);
    if (maximise ? value <= best_value : value >= best_value) continue;
    best = choice;
    best_value = value;
  }
  return best;
}

}  // namespace squall::kernels::SQUALL_BACKEND
