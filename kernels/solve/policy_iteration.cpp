// If every other choice is surely no better than a policy's, the policy's value is the answer. Otherwise some choices
// tie, and each bound is guessed apart: as the optimum when every step gains, or loses, a small fraction of its value.
// That leaves the slack that the inductive check needs.
#include "kernels/solve/policy_iteration.hpp"

#include <squall/error.hpp>

#include "kernels/solve/enclosure.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

constexpr double kEvaluations = 4;
/// So many returns to a hopeless policy mean that even the least slack leads round in a circle.
constexpr int kMostRelapses = 64;

struct Layer {
  ChoicesView system;
  RealsView constant;
  Range<Id> rows;
  Span<Id> policy;
  bool maximise;

  /// `value_of(row)` gives Bounds.
  template <class Values>
  [[nodiscard]] SQUALL_DEVICE Bounds value_of_choice(Id choice, const Values& value_of) const {
    Bounds total{constant[choice], constant[choice]};
    for (const Index entry : system.entries_of(choice)) {
      const Bounds next = value_of(system.targets[entry]);
      total = {total.lower + system.weights[entry] * next.lower, total.upper + system.weights[entry] * next.upper};
    }
    return total;
  }
};

/// Switches each row to its best choice for one bound, where that gains over `threshold`. Returns how many switched.
Index improve(Executor& exec, const Layer& layer, Span<const Bounds> x, bool upper, double threshold) {
  return sum(exec, layer.rows.size(), [=] SQUALL_DEVICE(Index i) {
    const auto worth = [&](Id choice) {
      const Bounds value = layer.value_of_choice(choice, [&](Id row) { return x[row]; });
      return (upper ? value.upper : value.lower) * (layer.maximise ? 1 : -1);
    };
    const Id before = layer.policy[i];
    double best = worth(before);
    best += fabs(best) * threshold;
    for (const Id choice : layer.system.choices_of(layer.rows.first + i)) {
      if (worth(choice) <= best) continue;
      best = worth(choice);
      layer.policy[i] = choice;
    }
    return layer.policy[i] != before;
  });
}

/// Whether the policy is optimal both for the lower and for the upper bounds of the layers below.
bool surely_optimal(Executor& exec, const Layer& layer, const LayerProblem& problem, const PolicyValue& solved) {
  const double doubt = 2 * solved.error + problem.step_error;
  const auto value = solved.value.view();
  return doubt < 0.5 && sum(exec, layer.rows.size(), [=, x = problem.x] SQUALL_DEVICE(Index i) {
                          Id rivals = 0;
                          for (const Id choice : layer.system.choices_of(layer.rows.first + i)) {
                            if (choice == layer.policy[i]) continue;
                            const Bounds other = layer.value_of_choice(choice, [&](Id row) {
                              return layer.rows.contains(row) ? value[row - layer.rows.first] : x[row];
                            });
                            const Bounds low = layer.maximise ? other : value[i];
                            const Bounds high = layer.maximise ? value[i] : other;
                            rivals += !(low.lower <= high.lower * (1 - doubt) && low.upper <= high.upper * (1 - doubt));
                          }
                          return rivals;
                        }) == 0;
}

/// The largest ratios, over the rows, between a policy's value, its exposure, and the guess behind that.
struct Ratios {
  double steps;
  double steps_at_least;  ///< Also where the policy is worth far less than the guess.
  double overestimate;
  double underestimate;
};

Ratios ratios_of(Executor& exec, const LayerProblem& problem, const PolicyValue& solved) {
  const auto value = solved.value.view();
  const auto exposure = solved.exposure.view();
  const auto guess = problem.x.slice(problem.rows.first, value.size);
  const double tiny = problem.tiny;
  return {
      maximum(exec, value.size, [=] SQUALL_DEVICE(Index i) { return exposure[i] / (value[i].upper + tiny); }),
      maximum(exec, value.size,
              [=] SQUALL_DEVICE(Index i) { return exposure[i] / (greater(value[i].upper, guess[i].upper) + tiny); }),
      maximum(exec, value.size, [=] SQUALL_DEVICE(Index i) { return guess[i].upper / (value[i].upper + tiny); }),
      maximum(exec, value.size, [=] SQUALL_DEVICE(Index i) { return value[i].upper / (guess[i].upper + tiny); })};
}

[[noreturn]] void give_up() {
  throw GaveUp("error: the model is too stiff for double precision: choices tie where a run takes over 1e11 steps");
}

}  // namespace

Attempt iterate_policies(Executor& exec, const LayerProblem& problem, bool maximise, double allowance, double budget,
                         double& margin) {
  const ChoicesView system = problem.system;
  const Range<Id> rows = problem.rows;
  const Span<Bounds> x = problem.x;
  Buffer<Id> policy =
      tabulate<Id>(exec, rows.size(), [=] SQUALL_DEVICE(Index i) { return system.choice_start(rows.first + i); });
  const Layer layer{system, problem.constant, rows, policy.view(), maximise};
  improve(exec, layer, x, true, 0);
  double slack = 0;
  // Slack pays for each step, so too much of it lures the iteration to a poor policy that runs long, again and again.
  double longest_run = 0;
  bool hopeless = true;
  int relapses = 0;
  // Once one policy has proved cheap to evaluate, going on is the best bet.
  double reserve = kEvaluations * budget;
  for (const bool upper : {true, false}) {
    // The first exposure is measured against a poor guess, so one evaluation is never enough.
    for (int round = upper ? 0 : 1;; ++round) {
      const std::optional<PolicyValue> solved = eliminate(exec, problem, policy.view(), budget);
      if (!solved) return hopeless ? Attempt::Failed : Attempt::Advanced;
      budget += std::exchange(reserve, 0);
      const auto value = solved->value.view();
      const auto exposure = solved->exposure.view();
      if (surely_optimal(exec, layer, problem, *solved)) {
        for_each(exec, rows.size(),
                 [=, error = solved->error] SQUALL_DEVICE(Index i) { x[rows.first + i] = widened(value[i], error); });
        return Attempt::Proven;
      }
      const Ratios ratios = ratios_of(exec, problem, *solved);
      longest_run = greater(longest_run, ratios.steps_at_least);
      slack = greater(least_margin(problem.step_error), allowance / (4 * greater(ratios.steps, longest_run)));
      const bool was_hopeless = std::exchange(hopeless, slack * ratios.steps > 0.01);
      if (hopeless && !was_hopeless && ++relapses > kMostRelapses) give_up();
      // The policy before may have stayed for ever, or lost all. Its values then distort the exposure.
      const bool distorted = upper && ((hopeless && ratios.overestimate > 2) || ratios.underestimate > 2);
      for_each(exec, rows.size(), [=] SQUALL_DEVICE(Index i) {
        const double shift = hopeless ? 0 : slack * exposure[i];
        Bounds& own = x[rows.first + i];
        own = {greater(0.0, value[i].lower - shift), upper ? value[i].upper + shift : own.upper};
      });
      if (improve(exec, layer, x, upper, slack / 4) != 0 || round == 0 || distorted) continue;
      if (hopeless) give_up();
      break;
    }
    margin = upper ? slack : lesser(margin, slack);
  }
  return Attempt::Guessed;
}

}  // namespace squall::kernels::SQUALL_BACKEND
