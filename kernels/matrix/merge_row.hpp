#pragma once

#include <type_traits>

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Sorts in place, with `get(i)`, `put(i, item)` and `before(a, b)`. Shell's method is quick on short and on nearly
/// sorted rows, and needs no room.
template <class Get, class Put, class Before>
SQUALL_DEVICE SQUALL_INLINE void sort_row(Id length, const Get& get, const Put& put, const Before& before) {
  Id gap = 1;
  while (gap < length / 9) gap = 3 * gap + 1;
  for (; gap != 0; gap /= 3) {
    for (Id i = gap; i < length; ++i) {
      const auto item = get(i);
      Id to = i;
      for (; to >= gap && before(item, get(to - gap)); to -= gap) put(to, get(to - gap));
      if (to != i) put(to, item);
    }
  }
}

/// Sorts one row by target, in place, and returns its new length. Weights of equal targets are added. If the values are
/// actions, which are Ids, they order equal targets, and only repeats go.
template <class Value>
SQUALL_DEVICE Id merge_row(Id* targets, Value* values, Id length) {
  constexpr bool kActions = std::is_same_v<Value, Id>;
  struct Entry {
    Id target;
    Value value;
  };
  const auto get = [=](Id i) { return Entry{targets[i], values[i]}; };
  const auto put = [=](Id i, const Entry& entry) {
    targets[i] = entry.target;
    values[i] = entry.value;
  };
  const auto before = [](const Entry& a, const Entry& b) {
    if constexpr (kActions) {
      return (Word{a.target} << 32 | a.value) < (Word{b.target} << 32 | b.value);
    } else {
      return a.target < b.target;
    }
  };
  sort_row(length, get, put, before);
  Id last = 0;
  for (Id i = 1; i < length; ++i) {
    if (before(get(last), get(i))) {
      if (++last != i) put(last, get(i));
    } else if constexpr (!kActions) {
      values[last] = values[last] + values[i];
    }
  }
  return length == 0 ? 0 : last + 1;
}

}  // namespace squall::kernels::SQUALL_BACKEND
