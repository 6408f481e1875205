#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

inline Set full_set(Executor& exec, Index size) {
  Set set(exec, size);
  exec.set_bytes(set.view().data, 1, size);
  return set;
}

inline Set set_of(Executor& exec, const Buffer<Id>& members, Index size) {
  Set set = Set::zeros(exec, size);
  for_each_in(exec, members, [in = set.view()] SQUALL_DEVICE(Id member) { in[member] = 1; });
  return set;
}

inline Set complement(Executor& exec, const Set& set) {
  return tabulate<Flag>(exec, set.size(), [in = set.view()] SQUALL_DEVICE(Index i) { return in[i] ^ 1; });
}

inline Set set_union(Executor& exec, const Set& a, const Set& b) {
  return tabulate<Flag>(exec, a.size(), [x = a.view(), y = b.view()] SQUALL_DEVICE(Index i) { return x[i] | y[i]; });
}

inline Set intersection(Executor& exec, const Set& a, const Set& b) {
  return tabulate<Flag>(exec, a.size(), [x = a.view(), y = b.view()] SQUALL_DEVICE(Index i) { return x[i] & y[i]; });
}

inline Set difference(Executor& exec, const Set& a, const Set& b) {
  return tabulate<Flag>(exec, a.size(), [x = a.view(), y = b.view()] SQUALL_DEVICE(Index i) { return x[i] > y[i]; });
}

inline Index count(Executor& exec, const Set& set) {
  return sum(exec, set.size(), [in = set.view()] SQUALL_DEVICE(Index i) { return in[i]; });
}

inline Buffer<Id> members(Executor& exec, const Set& set) {
  return select(exec, set.size(), [in = set.view()] SQUALL_DEVICE(Index i) { return in[i]; });
}

}  // namespace squall::kernels::SQUALL_BACKEND
