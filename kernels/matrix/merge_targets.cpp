#include "kernels/matrix/merge_targets.hpp"

#include "kernels/matrix/merge_row.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

template <class T>
void close_gaps(Executor& exec, OffsetsView old_start, const Buffer<Index>& new_start, Buffer<T>& items) {
  Buffer<T> closed(exec, total_of(new_start));
  for_each(exec, new_start.size() - 1,
           [=, start = new_start.view(), from = items.view(), to = closed.view()] SQUALL_DEVICE(Index choice) {
             Index source = old_start[choice];
             for (Index entry = start[choice]; entry < start[choice + 1]; ++entry) to[entry] = from[source++];
           });
  items = std::move(closed);
}

template <class Value>
double merge_with(Executor& exec, Choices& rows, Buffer<Value>& values) {
  const ChoicesView raw = rows.view();
  const auto raw_targets = rows.targets.view();
  const auto raw_values = values.view();
  Buffer<Id> lengths(exec, rows.choices());
  const auto length = lengths.view();
  const double most_joined = maximum(exec, rows.choices(), [=] SQUALL_DEVICE(Index choice) {
    const Range<Index> entries = raw.entries_of(choice);
    length[choice] =
        merge_row(raw_targets.data + entries.first, raw_values.data + entries.first, static_cast<Id>(entries.size()));
    return static_cast<double>(entries.size() - length[choice]);
  });
  if (most_joined == 0) return 0;
  Buffer<Index> first_entry = offsets_of(exec, length.size, [=] SQUALL_DEVICE(Index choice) { return length[choice]; });
  lengths = {};
  // One array at a time, so that only one exists twice.
  close_gaps(exec, raw.first_entry, first_entry, rows.targets);
  close_gaps(exec, raw.first_entry, first_entry, values);
  rows.first_entry = std::move(first_entry);
  return most_joined;
}

}  // namespace

double merge_targets(Executor& exec, Choices& rows) {
  return rows.labelled ? merge_with(exec, rows, rows.actions) : merge_with(exec, rows, rows.weights.plain());
}

}  // namespace squall::kernels::SQUALL_BACKEND
