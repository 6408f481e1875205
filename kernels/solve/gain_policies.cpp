#include "kernels/solve/gain_policies.hpp"

#include "kernels/solve/elimination.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// Makes the rises of a policy more even: subtracts from h the sum, along the policy, of how far they fall short of the
/// greatest. A tiny leak keeps that sum finite, also where the policy has several recurrent classes. False if the
/// `budget` runs out.
bool level_rises(Executor& exec, const System& system, const Components& components, Span<const Id> policy,
                 Span<Bounds> h, double& budget) {
  constexpr double kLeak = 1e-12;
  const ChoicesView rows = system.rows.view();
  auto greatest_rises = Buffer<double>::zeros(exec, components.first_row.size);
  Buffer<double> shortfalls(exec, system.constant.size());
  const auto greatest = greatest_rises.view();
  const auto shortfall = shortfalls.view();
  for_each(exec, h.size, [=, constant = system.constant.view()] SQUALL_DEVICE(Index row) {
    shortfall[policy[row]] = rise_of(rows, constant, h, row, policy[row]).value;
    atomic_max(greatest[components.of_row[row]], greater(0.0, shortfall[policy[row]]));
  });
  for_each(exec, h.size, [=] SQUALL_DEVICE(Index row) {
    shortfall[policy[row]] = greatest[components.of_row[row]] - shortfall[policy[row]];
  });
  const Buffer<double> leaks = tabulate<double>(exec, shortfall.size, [] SQUALL_DEVICE(Index) { return kLeak; });
  auto nothing_below = Buffer<Bounds>::zeros(exec, h.size);
  const LayerProblem problem{
      rows, plain_reals(shortfall), plain_reals(leaks.view()), {0, system.rows.states}, nothing_below.view(), 0, 1, 1};
  const std::optional<PolicyValue> solved = budget > 0 ? eliminate(exec, problem, policy, budget) : std::nullopt;
  if (!solved) return false;
  for_each(exec, h.size, [=, total = solved->value.view()] SQUALL_DEVICE(Index row) {
    h[row].lower -= total[row].lower - total[components.first_row[components.of_row[row]]].lower;
  });
  return true;
}

}  // namespace

std::optional<Gains> gains_by_policies(Executor& exec, const System& system, const Components& components,
                                       Span<Bounds> h, double error, bool maximise, const SolveSettings& settings,
                                       double budget) {
  constexpr int kLevellings = 3;  // Each corrects what the leak and rounding spoilt in the one before.
  Gains gains{Buffer<Bounds>(exec, system.layer_number.size()), Buffer<Id>::zeros(exec, h.size)};
  const auto gain = gains.gain.view();
  while (true) {
    bound_gains(exec, system, components, h, error, maximise, gains);
    if (sum(exec, gain.size, [=] SQUALL_DEVICE(Index c) { return !is_precise(gain[c], settings); }) == 0) return gains;
    if (maximum(exec, gain.size, [=] SQUALL_DEVICE(Index c) { return gain[c].upper; }) == kInfinity) return {};
    for (int round = 0; round < kLevellings; ++round) {
      if (!level_rises(exec, system, components, gains.choice.view(), h, budget)) return {};
    }
  }
}

}  // namespace squall::kernels::SQUALL_BACKEND
