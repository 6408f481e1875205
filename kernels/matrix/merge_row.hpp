#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Sorts one row by target, in place, adding the weights of equal targets. Returns the new length.
template <class Weight>
SQUALL_DEVICE Id merge_row(Id* targets, Weight* weights, Id length) {
  // Shell sort: in place, and quick on the nearly sorted rows that are usual.
  Id gap = 1;
  while (gap < length / 9) gap = 3 * gap + 1;
  for (; gap != 0; gap /= 3) {
    for (Id i = gap; i < length; ++i) {
      const Id target = targets[i];
      if (targets[i - gap] <= target) continue;
      const Weight weight = weights[i];
      Id to = i;
      for (; to >= gap && targets[to - gap] > target; to -= gap) {
        targets[to] = targets[to - gap];
        weights[to] = weights[to - gap];
      }
      targets[to] = target;
      weights[to] = weight;
    }
  }
  Id last = 0;
  for (Id i = 1; i < length; ++i) {
    if (targets[i] == targets[last]) {
      weights[last] = weights[last] + weights[i];
    } else if (++last != i) {
      targets[last] = targets[i];
      weights[last] = weights[i];
    }
  }
  return length == 0 ? 0 : last + 1;
}

}  // namespace squall::kernels::SQUALL_BACKEND
