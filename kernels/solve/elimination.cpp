// Sparse state elimination without subtraction (Grassmann, Taksar and Heyman 1985). Each round removes a set of cheap
// rows of which no two are neighbours, so a chain of n rows takes about log n rounds.
//
// Why the error bound holds: by the matrix-tree theorem a value is a quotient of two sums of products, each with at
// most one number from each row of the component. So changing n rows by a fraction e changes it by about 2ne at most,
// and each round is exact but for such a change.
#include "kernels/solve/elimination.hpp"

#include <vector>

#include "kernels/matrix/merge_row.hpp"
#include "kernels/solve/wide_real.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// A row's equation is (leak + sum of weights) * x = constant + sum of weight * x[column], for three constants.
/// When the row is solved, its values take the constants' place.
struct Sides {
  WideReal leak;
  WideReal lower;
  WideReal upper;
  WideReal exposure;

  SQUALL_DEVICE void add(WideReal factor, const Sides& other) {
    *this = {leak + factor * other.leak, lower + factor * other.lower, upper + factor * other.upper,
             exposure + factor * other.exposure};
  }
};

struct RowsView {
  Span<const Id> names;
  Span<const Index> first;
  Span<Id> length;
  Span<Id> columns;
  Span<WideReal> weights;

  [[nodiscard]] SQUALL_DEVICE Range<Index> entries(Index i) const { return {first[i], first[i] + length[i]}; }
};

/// Some of the layer's rows. Names and columns count from the layer's first row.
struct Rows {
  Rows(Executor& exec, Buffer<Id> row_names, Buffer<Index> room)
      : names(std::move(row_names)),
        first(std::move(room)),
        length(exec, names.size()),
        columns(exec, total_of(first)),
        weights(exec, columns.size()) {}

  [[nodiscard]] RowsView view() { return {names.view(), first.view(), length.view(), columns.view(), weights.view()}; }

  Buffer<Id> names;
  Buffer<Index> first;
  Buffer<Id> length;
  Buffer<Id> columns;
  Buffer<WideReal> weights;
};

Rows extract(Executor& exec, const LayerProblem& problem, Span<const Id> policy, Span<Sides> sides) {
  const ChoicesView system = problem.system;
  Rows rows(exec, tabulate<Id>(exec, policy.size, [] SQUALL_DEVICE(Index i) { return i; }),
            offsets_of(exec, policy.size, [=] SQUALL_DEVICE(Index i) { return system.entries_of(policy[i]).size(); }));
  for_each(exec, policy.size,
           [=, out = rows.view(), layer = problem.rows, x = problem.x, tiny = problem.tiny, constant = problem.constant,
            leak = problem.leak] SQUALL_DEVICE(Index i) {
             const WideReal own = WideReal::of(constant[policy[i]]);
             Sides side{WideReal::of(leak[policy[i]]), own, own, WideReal::of(x[layer.first + i].upper + tiny)};
             Index to = out.first[i];
             for (const Index entry : system.entries_of(policy[i])) {
               const Id target = system.targets[entry];
               const WideReal weight = WideReal::of(system.weights[entry]);
               if (target == layer.first + i) continue;
               if (layer.contains(target)) {
                 out.columns[to] = target - layer.first;
                 out.weights[to++] = weight;
               } else {
                 side.add(weight, {{1, 0}, WideReal::of(x[target].lower), WideReal::of(x[target].upper), {0, 0}});
               }
             }
             out.length[i] = static_cast<Id>(to - out.first[i]);
             sides[i] = side;
           });
  return rows;
}

/// Sets `place[name]` to the row's position if it is cheaper to remove than all its neighbours, and else to kNone.
void choose_pivots(Executor& exec, const RowsView& rows, Span<Id> cost, Span<Id> place) {
  const Index count = rows.names.size;
  for_each(exec, count, [=] SQUALL_DEVICE(Index i) { cost[rows.names[i]] = 0; });
  for_each(exec, count, [=] SQUALL_DEVICE(Index i) {
    for (const Index entry : rows.entries(i)) atomic_add(cost[rows.columns[entry]], Id{1});
  });
  for_each(exec, count, [=] SQUALL_DEVICE(Index i) {
    // The fill, roughly: the exponent and one more bit. Random bits below that let many rows win at once.
    const Id name = rows.names[i];
    const Word fill = (bits_of(1 + static_cast<double>(cost[name]) * rows.length[i]) - bits_of(1.0)) >> 51;
    cost[name] = static_cast<Id>(fill << 24 | mix_bits(name + (count << 32)) >> 40);
    place[name] = static_cast<Id>(i);
  });
  for_each(exec, count, [=] SQUALL_DEVICE(Index i) {
    const Id name = rows.names[i];
    for (const Index entry : rows.entries(i)) {
      const Id other = rows.columns[entry];
      const bool wins = cost[name] != cost[other] ? cost[name] < cost[other] : name < other;
      atomic_store(place[wins ? other : name], kNone);
    }
  });
}

/// Divides each pivot's equation by its diagonal. Returns how many have none, because they never leave.
Index normalise_pivots(Executor& exec, const RowsView& rows, Span<const Id> place, Span<Sides> sides) {
  return sum(exec, rows.names.size, [=] SQUALL_DEVICE(Index i) {
    if (place[rows.names[i]] == kNone) return false;
    Sides side = sides[rows.names[i]];
    const bool stuck = side.leak.digits == 0 && rows.length[i] == 0;
    if (stuck) side.leak = WideReal::of(1e-100);  // A huge value, from which policy iteration moves away.
    WideReal diagonal = side.leak;
    for (const Index entry : rows.entries(i)) diagonal = diagonal + rows.weights[entry];
    for (const Index entry : rows.entries(i)) rows.weights[entry] = rows.weights[entry] / diagonal;
    sides[rows.names[i]] = {side.leak / diagonal, side.lower / diagonal, side.upper / diagonal,
                            side.exposure / diagonal};
    return stuck;
  });
}

/// The pivots, or else the other rows with the pivots substituted into them. Nothing if that takes over `room` entries.
std::optional<Rows> rewrite(Executor& exec, const RowsView& rows, Span<const Id> place, Span<Sides> sides, bool pivots,
                            double room) {
  const Buffer<Id> chosen =
      select(exec, rows.names.size, [=] SQUALL_DEVICE(Index i) { return (place[rows.names[i]] != kNone) == pivots; });
  const auto from = chosen.view();
  Buffer<Index> first = offsets_of(exec, from.size, [=] SQUALL_DEVICE(Index i) {
    Index size = 0;
    for (const Index entry : rows.entries(from[i])) {
      size += place[rows.columns[entry]] == kNone ? 1 : rows.length[place[rows.columns[entry]]];
    }
    return size;
  });
  if (static_cast<double>(total_of(first)) > room) return std::nullopt;
  Rows result(exec, tabulate<Id>(exec, from.size, [=] SQUALL_DEVICE(Index i) { return rows.names[from[i]]; }),
              std::move(first));
  for_each(
      exec, from.size,
      [=, out = result.view()] SQUALL_DEVICE(Index i) {
        const Id name = out.names[i];
        Index to = out.first[i];
        const auto put = [&](Id column, WideReal weight) {
          if (column == name) return;  // The diagonal is the sum of the rest, so a loop needs no entry.
          out.columns[to] = column;
          out.weights[to++] = weight;
        };
        for (const Index entry : rows.entries(from[i])) {
          const Id column = rows.columns[entry];
          const WideReal weight = rows.weights[entry];
          if (place[column] == kNone) {
            put(column, weight);
            continue;
          }
          sides[name].add(weight, sides[column]);
          for (const Index next : rows.entries(place[column])) put(rows.columns[next], weight * rows.weights[next]);
        }
        out.length[i] = merge_row(out.columns.data + out.first[i], out.weights.data + out.first[i],
                                  static_cast<Id>(to - out.first[i]));
      },
      256);
  return result;
}

}  // namespace

std::optional<PolicyValue> eliminate(Executor& exec, const LayerProblem& problem, Span<const Id> policy,
                                     double& budget) {
  const Index size = policy.size;
  Buffer<Sides> all_sides(exec, size);
  const auto sides = all_sides.view();
  Buffer<Id> cost(exec, size);
  Buffer<Id> place(exec, size);
  std::optional<Rows> remaining = extract(exec, problem, policy, sides);
  // Fill may take a few times the layer's own memory, or a few hundred megabytes.
  const double most_entries = greater(3.0 * static_cast<double>(remaining->columns.size()), 2e7);
  const auto perturbation = [&](Index rows, double fraction) {
    return (2 * static_cast<double>(lesser<Index>(rows, problem.largest_component)) + 2) * fraction;
  };
  double error = perturbation(size, problem.step_error);
  std::vector<Rows> removed;
  while (!remaining->names.empty()) {
    const RowsView rows = remaining->view();
    choose_pivots(exec, rows, cost.view(), place.view());
    if (normalise_pivots(exec, rows, place.view(), sides) != 0) error = kInfinity;
    const double longest = maximum(exec, rows.names.size, [=] SQUALL_DEVICE(Index i) { return rows.length[i]; });
    error += perturbation(rows.names.size, (longest + 2) * kRounding);
    if (auto pivots = rewrite(exec, rows, place.view(), sides, true, kInfinity)) removed.push_back(std::move(*pivots));
    remaining = rewrite(exec, rows, place.view(), sides, false, lesser(greater(budget, 0.0), most_entries));
    if (!remaining) return std::nullopt;
    // A round that shrinks the problem is a sign that the end is near, and so is charged less.
    const auto size_after = static_cast<double>(remaining->columns.size() + remaining->names.size());
    const bool shrinks = size_after < 0.9 * static_cast<double>(rows.columns.size + rows.names.size);
    // One thread merges each row, and a lone GPU thread is slow.
    budget -= kRoundCost * (1 + (kOnGpu ? longest / 64 : 0)) + size_after / (shrinks ? 4 : 1);
    exec.monitor().poll();
  }
  for (auto pivots = removed.rbegin(); pivots != removed.rend(); ++pivots) {
    for_each(exec, pivots->names.size(), [=, rows = pivots->view()] SQUALL_DEVICE(Index i) {
      for (const Index entry : rows.entries(i))
        sides[rows.names[i]].add(rows.weights[entry], sides[rows.columns[entry]]);
    });
  }
  return PolicyValue{tabulate<Bounds>(exec, size,
                                      [=] SQUALL_DEVICE(Index i) {
                                        return Bounds{sides[i].lower.narrow(), sides[i].upper.narrow()};
                                      }),
                     tabulate<double>(exec, size, [=] SQUALL_DEVICE(Index i) { return sides[i].exposure.narrow(); }),
                     std::expm1(error)};
}

}  // namespace squall::kernels::SQUALL_BACKEND
