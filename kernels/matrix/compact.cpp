#include "kernels/matrix/compact.hpp"

#include "kernels/matrix/value_set.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// Below so many elements, the time matters more than the bytes.
constexpr Index kLeastCompacted = 1 << 15;

}  // namespace

// A value's code is its slot in the set, so one pass is enough.
void compact(Executor& exec, Reals& reals) {
  if (reals.coded() || reals.size() < kLeastCompacted) return;
  auto slots = Buffer<Word>::nones(exec, lesser<Index>(reals.size() / 8, Index{1} << (8 * sizeof(ValueCode))));
  auto distinct = Buffer<Id>::zeros(exec, 1);
  const ValueSet set{slots.view(), distinct.view()};
  Buffer<ValueCode> codes = tabulate<ValueCode>(
      exec, reals.size(), [=, values = reals.plain().view()] SQUALL_DEVICE(Index i) { return set.add(values[i]); });
  if (distinct.read(0) > slots.size() / 2) return;
  reals = {tabulate<double>(exec, slots.size(), [=] SQUALL_DEVICE(Index i) { return double_of(set.slots[i]); }),
           std::move(codes)};
}

Buffer<Id> narrowed(Executor& exec, const Buffer<Index>& offsets) {
  return tabulate<Id>(exec, offsets.size(), [wide = offsets.view()] SQUALL_DEVICE(Index i) { return wide[i]; });
}

void compact(Executor& exec, Offsets& offsets) {
  if (offsets.size() < kLeastCompacted || offsets.total() > kNone) return;
  offsets = Offsets(narrowed(exec, offsets.plain()));
}

void compact(Executor& exec, Choices& rows) {
  compact(exec, rows.first_entry);
  compact(exec, rows.weights);
}

Buffer<Index> expanded(Executor& exec, const Offsets& offsets) {
  return tabulate<Index>(exec, offsets.size(), [at = offsets.view()] SQUALL_DEVICE(Index i) { return at[i]; });
}

Buffer<double> expanded(Executor& exec, const Reals& reals) {
  return tabulate<double>(exec, reals.size(), [values = reals.view()] SQUALL_DEVICE(Index i) { return values[i]; });
}

}  // namespace squall::kernels::SQUALL_BACKEND
