#include "kernels/matrix/merge_targets.hpp"

#include "kernels/matrix/merge_row.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

template <class Value>
double merge_with(Executor& exec, Choices& rows, Buffer<Value>& values) {
  const ChoicesView raw = rows.view();
  Buffer<Index> first_entry(exec, rows.first_entry.size());
  const auto begin = first_entry.view();
  const auto raw_targets = rows.targets.view();
  const auto raw_values = values.view();
  const double most_joined = maximum(exec, rows.choices(), [=] SQUALL_DEVICE(Index choice) {
    const Range<Index> entries = raw.entries_of(choice);
    begin[choice] =
        merge_row(raw_targets.data + entries.first, raw_values.data + entries.first, static_cast<Id>(entries.size()));
    return static_cast<double>(entries.size() - begin[choice]);
  });
  if (most_joined == 0) return 0;
  first_entry.write(rows.choices(), 0);
  exec.exclusive_scan(begin);
  Buffer<Id> targets(exec, total_of(first_entry));
  Buffer<Value> merged(exec, targets.size());
  for_each(exec, rows.choices(), [=, to = targets.view(), to_values = merged.view()] SQUALL_DEVICE(Index choice) {
    Index from = raw.first_entry[choice];
    for (Index entry = begin[choice]; entry < begin[choice + 1]; ++entry, ++from) {
      to[entry] = raw_targets[from];
      to_values[entry] = raw_values[from];
    }
  });
  rows.first_entry = std::move(first_entry);
  rows.targets = std::move(targets);
  values = std::move(merged);
  return most_joined;
}

}  // namespace

double merge_targets(Executor& exec, Choices& rows) {
  return rows.labelled ? merge_with(exec, rows, rows.actions) : merge_with(exec, rows, rows.weights);
}

}  // namespace squall::kernels::SQUALL_BACKEND
