#include "kernels/matrix/linear_system.hpp"

#include "kernels/matrix/merge_targets.hpp"

namespace squall::kernels::SQUALL_BACKEND {

LinearSystem linear_system(Executor& exec, const System& system, Span<const Id> chosen) {
  const ChoicesView rows = system.rows.view();
  Choices matrix{.states = rows.states};
  matrix.first_entry =
      offsets_of(exec, rows.states, [=] SQUALL_DEVICE(Index row) { return rows.entries_of(chosen[row]).size() + 1; });
  matrix.targets = Buffer<Id>(exec, matrix.first_entry.total());
  matrix.weights = Buffer<double>(exec, matrix.targets.size());
  const Buffer<double> right_side = tabulate<double>(
      exec, rows.states,
      [=, first = matrix.first_entry.view(), columns = matrix.targets.view(), values = matrix.weights.plain().view(),
       constant = system.constant.view()] SQUALL_DEVICE(Index row) {
        Index to = first[row];
        for (const Index entry : rows.entries_of(chosen[row])) {
          columns[to] = rows.targets[entry];
          values[to++] = -rows.weights[entry];
        }
        columns[to] = static_cast<Id>(row);
        values[to] = 1;
        return constant[chosen[row]];
      });
  merge_targets(exec, matrix);
  const std::vector<Index> first_entry = matrix.first_entry.to_host();
  return {{{first_entry.begin(), first_entry.end()}, matrix.targets.to_host(), matrix.weights.to_host()},
          right_side.to_host(),
          system.row_of_state.to_host()};
}

}  // namespace squall::kernels::SQUALL_BACKEND
