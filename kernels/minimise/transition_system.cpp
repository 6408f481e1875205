// Strong and branching bisimulation on labelled transition systems.
#include "kernels/graph/scc.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/matrix/merge_targets.hpp"
#include "kernels/minimise/quotient.hpp"
#include "kernels/minimise/refinement.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// The transitions of some states, or all if that is empty, to where `target_of(state, entry)` says, unless that is
/// kNone.
template <class Target>
Choices redirect(Executor& exec, const ChoicesView& model, Span<const Id> states, const Target& target_of) {
  Choices rows;
  rows.states = states.empty() ? model.states : static_cast<Id>(states.size);
  rows.labelled = true;
  rows.first_entry = offsets_of(exec, rows.states, [=] SQUALL_DEVICE(Index i) {
    const Id state = states.empty() ? static_cast<Id>(i) : states[i];
    Index kept = 0;
    for (const Index entry : model.entries_of(state)) kept += target_of(state, entry) != kNone;
    return kept;
  });
  rows.targets = Buffer<Id>(exec, rows.first_entry.total());
  rows.actions = Buffer<Id>(exec, rows.targets.size());
  for_each(exec, rows.states,
           [=, first = rows.first_entry.view(), targets = rows.targets.view(),
            actions = rows.actions.view()] SQUALL_DEVICE(Index i) {
             const Id state = states.empty() ? static_cast<Id>(i) : states[i];
             Index to = first[i];
             for (const Index entry : model.entries_of(state)) {
               const Id target = target_of(state, entry);
               if (target == kNone) continue;
               targets[to] = target;
               actions[to++] = model.actions[entry];
             }
           });
  return rows;
}

struct InternalTarget {
  ChoicesView model;
  SQUALL_DEVICE Id operator()(Id /*state*/, Index entry) const {
    return model.actions[entry] == 0 ? model.targets[entry] : kNone;
  }
};

/// The target's block, unless the step is inert.
struct TargetBlock {
  ChoicesView model;
  Span<const Id> block;
  bool branching;
  SQUALL_DEVICE Id operator()(Id state, Index entry) const {
    const Id target = block[model.targets[entry]];
    return branching && model.actions[entry] == 0 && target == block[state] ? kNone : target;
  }
};

/// Joins the states of each block with all their transitions. A block may be huge, so this sorts globally.
Choices contract(Executor& exec, const ChoicesView& model, const Quotient& parts) {
  const auto block = parts.block_of_state.view();
  Choices moved = redirect(exec, model, {}, TargetBlock{model, block, true});
  const ChoicesView rows = moved.view();
  Buffer<Id> sources(exec, rows.targets.size);
  const auto source = sources.view();
  for_each(exec, rows.states, [=] SQUALL_DEVICE(Index state) {
    for (const Index entry : rows.entries_of(state)) source[entry] = block[state];
  });
  Buffer<Id> order = tabulate<Id>(exec, source.size, [] SQUALL_DEVICE(Index i) { return i; });
  Buffer<Word> keys = tabulate<Word>(exec, source.size, [=] SQUALL_DEVICE(Index i) { return rows.actions[i]; });
  const auto highest_action = maximum(exec, source.size, [=] SQUALL_DEVICE(Index i) { return rows.actions[i]; });
  exec.sort_pairs(keys, order, bits_below(static_cast<Index>(highest_action) + 1));
  const int bits = bits_below(parts.representatives.size());
  keys = tabulate<Word>(exec, source.size, [=, entry = order.view()] SQUALL_DEVICE(Index i) {
    return Word{source[entry[i]]} << bits | rows.targets[entry[i]];
  });
  exec.sort_pairs(keys, order, 2 * bits);
  const auto key = keys.view();
  const auto entry = order.view();
  const Buffer<Id> distinct = select(exec, key.size, [=] SQUALL_DEVICE(Index i) {
    return i == 0 || key[i] != key[i - 1] || rows.actions[entry[i]] != rows.actions[entry[i - 1]];
  });
  const auto kept = distinct.view();
  Choices result;
  result.states = static_cast<Id>(parts.representatives.size());
  result.labelled = true;
  result.first_entry = Buffer<Index>::zeros(exec, Index{result.states} + 1);
  for_each(exec, kept.size, [=, count = result.first_entry.plain().view()] SQUALL_DEVICE(Index i) {
    atomic_add(count[key[kept[i]] >> bits], Index{1});
  });
  exec.exclusive_scan(result.first_entry.plain().view());
  result.targets = tabulate<Id>(exec, kept.size, [=] SQUALL_DEVICE(Index i) { return rows.targets[entry[kept[i]]]; });
  result.actions = tabulate<Id>(exec, kept.size, [=] SQUALL_DEVICE(Index i) { return rows.actions[entry[kept[i]]]; });
  return result;
}

/// Where a transition lies in a sorted row, or the row's end.
SQUALL_DEVICE Index find(const ChoicesView& rows, Id state, Id target, Id action) {
  const Range<Index> row = rows.entries_of(state);
  Index low = row.first;
  for (Index high = row.last; low < high;) {
    const Index middle = (low + high) / 2;
    if (rows.targets[middle] != target ? rows.targets[middle] < target : rows.actions[middle] < action) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < row.last && rows.targets[low] == target && rows.actions[low] == action ? low : row.last;
}

/// Whether each state has only transitions of its block, and each `bottom` state has them all.
bool is_stable(Executor& exec, const TargetBlock& target_of, const Choices& quotient, Span<const Flag> bottom) {
  const ChoicesView model = target_of.model;
  Set seen_entries = Set::zeros(exec, model.targets.size);  // A bottom state has no fewer transitions than its block.
  return sum(exec, model.states, [=, rows = quotient.view(), seen = seen_entries.view()] SQUALL_DEVICE(Index index) {
           const auto state = static_cast<Id>(index);
           const Id block = target_of.block[state];
           const Range<Index> own = model.entries_of(state);
           const Range<Index> row = rows.entries_of(block);
           const bool needs_all = bottom.empty() || bottom[state] != 0;
           if (needs_all && own.size() < row.size()) return true;
           Index distinct = 0;
           for (const Index entry : own) {
             const Id target = target_of(state, entry);
             if (target == kNone) continue;
             const Index place = find(rows, block, target, model.actions[entry]);
             if (place == row.last) return true;
             if (!needs_all || seen[own.first + place - row.first] != 0) continue;
             seen[own.first + place - row.first] = 1;
             ++distinct;
           }
           return needs_all && distinct != row.size();
         }) == 0;
}

/// With `internal`, the bisimulation is branching. A block's representative is then a state with no inert step.
std::optional<Quotient> quotient_without_cycles(Executor& exec, const Choices& lts, const Graph* internal, Word seed) {
  const ChoicesView model = lts.view();
  Buffer<Id> blocks = refine(exec, Graph(exec, lts), {.model = model, .seed = seed}, internal);
  const TargetBlock target_of{model, blocks.view(), internal != nullptr};
  const Set bottom = tabulate<Flag>(exec, internal == nullptr ? 0 : model.states, [=] SQUALL_DEVICE(Index state) {
    bool inert = false;
    for (const Index entry : model.entries_of(state))
      inert |= model.targets[entry] != state && target_of(static_cast<Id>(state), entry) == kNone;
    return !inert;
  });
  Quotient quotient = number_blocks(exec, std::move(blocks), bottom.view());
  quotient.choices = redirect(exec, model, quotient.representatives.view(), target_of);
  merge_targets(exec, quotient.choices);
  if (!is_stable(exec, target_of, quotient.choices, bottom.view())) return std::nullopt;
  return quotient;
}

}  // namespace

std::optional<Quotient> lts_quotient(Executor& exec, const StateSpace& space, bool branching, Word seed) {
  if (!branching) return quotient_without_cycles(exec, space.choices, nullptr, seed);
  const auto internal_part = [&](const Choices& lts) {
    return redirect(exec, lts.view(), {}, InternalTarget{lts.view()});
  };
  const Choices internal = internal_part(space.choices);
  const Graph graph(exec, internal, space.search_order.view());
  // The states on a cycle of internal steps are equivalent.
  Quotient cycles = number_blocks(exec, strong_components(exec, graph, full_set(exec, graph.states())));
  if (cycles.representatives.size() == graph.states())
    return quotient_without_cycles(exec, space.choices, &graph, seed);

  if (space.choices.targets.size() >= kNone)
    throw GaveUp("error: cycles of internal steps cannot be merged among 2^32 transitions");
  const Choices contracted = contract(exec, space.choices.view(), cycles);
  const Choices acyclic = internal_part(contracted);
  const Graph acyclic_graph(exec, acyclic);
  std::optional<Quotient> quotient = quotient_without_cycles(exec, contracted, &acyclic_graph, seed);
  if (!quotient) return std::nullopt;
  for_each(exec, graph.states(), detail::LookUp{cycles.block_of_state.view(), quotient->block_of_state.view()});
  for_each(exec, quotient->representatives.size(),
           detail::LookUp{quotient->representatives.view(), cycles.representatives.view()});
  quotient->block_of_state = std::move(cycles.block_of_state);
  return quotient;
}

}  // namespace squall::kernels::SQUALL_BACKEND
