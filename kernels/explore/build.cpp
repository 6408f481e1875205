// From a set of states to a matrix: sort the states, then expand each once more and look its successors up.
#include "kernels/explore/build.hpp"

#include <squall/error.hpp>

#include "kernels/explore/state_table.hpp"
#include "kernels/explore/trace.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/matrix/compact.hpp"
#include "kernels/matrix/merge_targets.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

/// The states in sorted order, and the way from a slot of the table to a state's number.
struct Numbering {
  Buffer<Word> states;
  Buffer<Id> position;        ///< Where the search put each state.
  Buffer<Id> number_at_slot;  ///< Only for states of one word. The slot of a wider one holds its number.
};

/// Releases the states in the order found.
template <class Shape>
Numbering number_states(Executor& exec, const Program& program, Search& found) {
  const Id words = program.words;
  const Index count = found.size.states;
  const StateTable<Shape> table{found.slots.view(), found.states.view(), words};
  Numbering result;
  result.position = tabulate<Id>(exec, count, [] SQUALL_DEVICE(Index i) { return i; });
  for (Id word = 0; word < words; ++word) {
    const auto position = result.position.view();
    result.states = tabulate<Word>(exec, count, [=] SQUALL_DEVICE(Index i) { return table.state(position[i])[word]; });
    exec.sort_pairs(result.states, result.position, program.bits_in_word[word]);
  }
  if (words > 1) {
    const auto position = result.position.view();
    result.states = tabulate<Word>(exec, count * words,
                                   [=] SQUALL_DEVICE(Index i) { return table.state(position[i / words])[i % words]; });
  }
  found.states = {};
  if (!StateTable<Shape>::kInline) {
    Buffer<Id> numbers(exec, count);
    const auto number = numbers.view();
    for_each(exec, count, [=, position = result.position.view()] SQUALL_DEVICE(Index i) {
      number[position[i]] = static_cast<Id>(i);
    });
    for_each(exec, table.slots.size, [=] SQUALL_DEVICE(Index slot) { table.follow(slot, number); });
    return result;
  }
  result.number_at_slot = Buffer<Id>(exec, table.slots.size);
  const auto number_at_slot = result.number_at_slot.view();
  const auto states = result.states.view();
  for_each(exec, count, [=] SQUALL_DEVICE(Index i) {
    constexpr Index kAhead = 16;
    if (!kOnGpu && i + kAhead < count) {
      const Index slot = table.home(table.hash(&states[(i + kAhead) * words]));
      prefetch(&table.slots[slot]);
      prefetch(&number_at_slot[slot]);
    }
    number_at_slot[table.find(&states[i * words])] = static_cast<Id>(i);
  });
  return result;
}

/// Writes the rows of some states, with targets in the order generated.
template <class Shape>
struct FillRows {
  ProgramView program;
  StateTable<Shape> table;
  Span<const Id> number_at_slot;
  Span<const Word> states;
  Span<const Id> first_choice;
  Span<const Index> first_entry_of_state;
  Span<Index> first_entry;
  Span<Id> targets;
  Span<double> weights;
  Span<Id> actions;

  SQUALL_DEVICE SQUALL_NOINLINE static void look_up(const StateTable<Shape> table, Span<const Id> number_at_slot,
                                                    const Word* keys, Id used, Id* numbers) {
    for (Id at = 0; at < used; at += table.words()) {
      const Index slot = table.find(keys + at);
      *numbers++ = StateTable<Shape>::kInline ? number_at_slot[slot] : static_cast<Id>(table.slots[slot]);
    }
  }

  SQUALL_DEVICE void operator()(Share share) const {
    Word batch[kBatchWords<Shape>];
    Participant participants[Shape::kParticipants];
    Findings findings;
    const Id words = table.words();
    Id used = 0;
    Index entry = 0;
    Index resolved = 0;  // The batch holds the targets from here to `entry`.
    const auto flush = [&] {
      look_up(table, number_at_slot, batch, used, targets.data + resolved);
      used = 0;
      resolved = entry;
    };
    const bool labelled = program.semantics == Semantics::Lts;
    Id current_action = 0;
    const auto add = [&](const Word* target, double weight) {
      if (used + words > kBatchWords<Shape>) flush();
      const Index slot = table.home(table.hash(target));
      prefetch(&table.slots[slot]);
      if (StateTable<Shape>::kInline) prefetch(&number_at_slot[slot]);
      for (Id word = 0; word < words; ++word) batch[used++] = target[word];
      if (labelled) {
        actions[entry++] = current_action;
      } else {
        weights[entry++] = weight;
      }
    };
    for (const Index state : share) {
      if (kOnGpu) flush();  // A GPU thread's last state is not this one's neighbour.
      const Index begin = first_entry_of_state[state];
      if (used == 0) resolved = entry = begin;
      const Word* source = &states[state * words];
      Id choice = first_choice.empty() ? 0 : first_choice[state];
      if (!first_choice.empty()) first_entry[choice] = begin;
      Successors<Shape> successors(program, source, participants, findings);
      if (!successors.stopped()) {
        successors.for_each_move([&](Id action) {
          current_action = action;
          if (!first_choice.empty()) first_entry[choice++] = entry;
          successors.for_each_branch(add);
        });
      }
      if (entry == begin && !labelled) add(source, 1);
    }
    flush();
  }
};

/// Rows with no entries yet, and where those of each state will start.
struct RowPlan {
  Choices rows;
  Buffer<Index> first_entry_of_state;
};

RowPlan plan_rows(Executor& exec, const Program& program, const Search& found, Span<const Id> position) {
  const auto sizes = found.row_sizes.view();
  RowPlan plan{{.states = static_cast<Id>(position.size), .labelled = program.semantics == Semantics::Lts},
               offsets_of(exec, position.size, [=] SQUALL_DEVICE(Index i) { return sizes[position[i]].entries; })};
  if (program.semantics != Semantics::Mdp || found.size.choices == found.size.states) return plan;
  const Buffer<Index> first_choice = offsets_of(
      exec, position.size, [=] SQUALL_DEVICE(Index i) { return greater<Id>(sizes[position[i]].choices, 1); });
  if (total_of(first_choice) >= kNone) throw GaveUp("error: the model has more than 2^32 choices");
  plan.rows.first_choice = narrowed(exec, first_choice);
  return plan;
}

/// The rows of the states from `first` on. They may repeat a target.
template <class Shape>
Choices fill_rows(Executor& exec, const LoadedProgram& program, Search& found, Numbering& numbering, Index first,
                  RowPlan plan) {
  const Id words = program.host.words;
  const StateTable<Shape> table{found.slots.view(), numbering.states.view(), words};
  Choices rows = std::move(plan.rows);
  const Index entries = total_of(plan.first_entry_of_state);
  if (!rows.deterministic()) {
    const Index choices = rows.first_choice.read(rows.states);
    rows.first_entry = Buffer<Index>(exec, choices + 1);
    rows.first_entry.plain().write(choices, entries);
  }
  rows.targets = Buffer<Id>(exec, entries);
  rows.weights = Buffer<double>(exec, rows.labelled ? 0 : entries);
  rows.actions = Buffer<Id>(exec, rows.labelled ? entries : 0);
  exec.for_shares(
      rows.states,
      FillRows<Shape>{program.view, table, numbering.number_at_slot.view(),
                      numbering.states.view().slice(first * words, Index{rows.states} * words),
                      rows.first_choice.view(), plan.first_entry_of_state.view(), rows.first_entry.plain().view(),
                      rows.targets.view(), rows.weights.plain().view(), rows.actions.view()},
      256);
  if (rows.deterministic()) rows.first_entry = std::move(plan.first_entry_of_state);
  return rows;
}

// Each array of the search is released as soon as it has served, as this stage needs the most memory.
template <class Shape>
StateSpace build_as(Executor& exec, const LoadedProgram& program, Search& found) {
  const auto count = static_cast<Id>(found.size.states);
  Numbering numbering = number_states<Shape>(exec, program.host, found);
  StateSpace space;
  static_cast<Exploration&>(space) = found;
  space.words = program.host.words;
  space.rates = program.host.semantics == Semantics::Ctmc;
  const auto position = numbering.position.view();
  const Index initial = program.host.initial_states.size() / program.host.words;
  space.initial = tabulate<Flag>(exec, count, [=] SQUALL_DEVICE(Index s) { return position[s] < initial; });
  space.deadlocked = found.size.deadlocks == 0
                         ? Set::zeros(exec, count)
                         : tabulate<Flag>(exec, count, [=, sizes = found.row_sizes.view()] SQUALL_DEVICE(Index s) {
                             return sizes[position[s]].choices == 0;
                           });
  RowPlan plan = plan_rows(exec, program.host, found, position);
  found.row_sizes = {};
  space.choices = fill_rows<Shape>(exec, program, found, numbering, 0, std::move(plan));
  found.slots = {};
  numbering.number_at_slot = {};
  space.choices.error = error_of_rows(program.host, found.weight_error, merge_targets(exec, space.choices));
  compact(exec, space.choices);
  space.size.transitions = space.choices.targets.size();
  space.states = std::move(numbering.states);
  space.search_order = std::move(numbering.position);
  return space;
}

template <class Shape>
Index count_transitions(Executor& exec, const LoadedProgram& program, Search& found) {
  constexpr Index kEntriesPerSlice = kOnGpu ? 1 << 28 : 1 << 23;
  const Index count = found.size.states;
  Numbering numbering = number_states<Shape>(exec, program.host, found);
  const Index slice = divide_up(count, divide_up(found.size.transitions, kEntriesPerSlice));
  Index transitions = 0;
  for (Index first = 0; first < count; first += slice) {
    const Span<const Id> position = numbering.position.view().slice(first, lesser(slice, count - first));
    Choices rows =
        fill_rows<Shape>(exec, program, found, numbering, first, plan_rows(exec, program.host, found, position));
    merge_targets(exec, rows);
    transitions += rows.targets.size();
    exec.monitor().poll();
  }
  return transitions;
}

}  // namespace

StateSpace build_space(Executor& exec, const LoadedProgram& program, const Outgrown& outgrown) {
  Search found = search(exec, program, true, outgrown);
  // The graph searches number their components after the states.
  if (found.size.states > kNone / 2) throw GaveUp("error: the model has more than 2^31 states");
  enter_stage(exec, "build");
  return with_shape(program.host, [&](auto shape) { return build_as<decltype(shape)>(exec, program, found); });
}

Hunt count_space(Executor& exec, const LoadedProgram& program, const Outgrown& outgrown, Quarry quarry) {
  Search found = search(exec, program, false, outgrown, quarry);
  if (found.caught != kNone) return {found, trace_back(exec, program, found)};
  if (!found.counted) {
    found = {};
    found = search(exec, program, true, {});
    enter_stage(exec, "build");
    found.size.transitions =
        with_shape(program.host, [&](auto shape) { return count_transitions<decltype(shape)>(exec, program, found); });
  }
  return {found};
}

StateSpace load_space(Executor& exec, const HostSpace& host) {
  StateSpace space;
  space.words = host.words;
  space.rates = host.rates;
  space.states = {exec, host.states};
  space.initial = {exec, host.initial};
  space.deadlocked = {exec, host.deadlocked};
  space.search_order = {exec, host.search_order};
  space.choices = {static_cast<Id>(host.initial.size()),
                   {exec, host.first_choice},
                   Buffer(exec, host.first_entry),
                   {exec, host.targets},
                   Buffer(exec, host.weights),
                   host.labelled,
                   {exec, host.actions}};
  space.choices.error = (merge_targets(exec, space.choices) + 2) * kRounding;
  compact(exec, space.choices);
  space.size = {space.choices.states, space.choices.choices(), space.choices.targets.size(),
                count(exec, space.deadlocked)};
  return space;
}

}  // namespace squall::kernels::SQUALL_BACKEND
