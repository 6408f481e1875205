// Breadth-first search, a level a round. The states found are both the queue and the result. A level that fills the
// table is repeated after the table has grown, which is harmless because inserting is idempotent.
#include "kernels/explore/search.hpp"

#include <squall/error.hpp>
#include <string>

#include "kernels/explore/state_table.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

constexpr Index kMostStates = 4'000'000'000;
/// In choosing the device, so many transitions weigh as much as a state.
constexpr Index kTransitionsPerState = 32;

struct Tally {
  Index choices = 0;
  Index transitions = 0;
  Index deadlocks = 0;
};

struct SearchState {
  Index level_begin = 0;
  Index level_end = 0;
  Tally total{};
  Tally level{};
  double weight_error = 0;
  Id inexact_command = kNone;
  Id uncounted = 0;
  Id full = 0;
  Id depth = 0;
  Id caught = kNone;
  FaultReport report{};
  Index failed_swaps = 0;
  Index found = 0;
};

/// Collects one thread's successors, may drop those that repeat within a row, and inserts them in batches.
template <class Shape>
class Collector {
 public:
  SQUALL_DEVICE Collector(const StateTable<Shape>& table, Index capacity, SearchState& state, Word* room, Id* actions,
                          bool drop_repeats)
      : table_(table),
        capacity_(capacity),
        state_(state),
        keys_(room),
        actions_(actions),
        drop_repeats_(drop_repeats) {}

  SQUALL_DEVICE void start_row() {
    if (used_ > kBatchWords<Shape> / 2) flush();
    row_begin_ = used_;
    if (!drop_repeats_) return;
    for (Word& word : row_filter_) word = 0;
  }

  /// False for a repeat that is dropped: the same target, and the same action if those are kept.
  SQUALL_DEVICE SQUALL_INLINE bool add(const Word* target, Id action) {
    const Id words = table_.words();
    const Word hashed = table_.hash(target);
    if (drop_repeats_ && in_row(target, hashed, action)) return false;
    if (used_ + words > kBatchWords<Shape>) {
      flush();
      forgot_ = true;
    }
    prefetch(&table_.slots[table_.home(hashed)]);
    for (Id word = 0; word < words; ++word) keys_[used_ + word] = target[word];
    if (actions_ != nullptr) actions_[used_] = action;
    used_ += words;
    return true;
  }

  SQUALL_DEVICE SQUALL_INLINE void flush() {
    if (used_ != 0) insert_all(table_, capacity_, state_, keys_, used_);
    used_ = row_begin_ = 0;
  }

  /// Whether some row did not fit a batch, so that `add` may have missed a repeat.
  [[nodiscard]] SQUALL_DEVICE bool forgot() const { return forgot_; }

 private:
  static constexpr Id kFilterWords = 3;

  SQUALL_DEVICE SQUALL_INLINE bool in_row(const Word* target, Word hashed, Id action) {
    bool familiar = true;
    for (Id i = 0; i < kFilterWords; ++i) {
      const Word bit = Word{1} << ((hashed >> (20 + 6 * i)) & 63);
      familiar &= (row_filter_[i] & bit) != 0;
      row_filter_[i] |= bit;
    }
    for (Id at = row_begin_; familiar && at < used_; at += table_.words()) {
      if (table_.equal(keys_ + at, target) && (actions_ == nullptr || actions_[at] == action)) return true;
    }
    return false;
  }

  SQUALL_DEVICE SQUALL_NOINLINE static void insert_all(const StateTable<Shape> table, Index capacity,
                                                       SearchState& state, Word* keys, Id used) {
    if (atomic_max(state.full, Id{0}) != 0) return;  // A plain load would race in a GPU's shared memory.
    Id added = 0;
    bool full = false;
    Id failed_swaps = 0;
    // Threads that came apart here would each claim their room alone, and the one counter would hold up the card.
    const Peers peers;
    for (Id at = 0; peers.any(at < used); at += table.words()) {
      if (at >= used) continue;
      const Insertion insertion = table.insert(keys + at, state.found, capacity, failed_swaps);
      full |= insertion == Insertion::Full;
      if (StateTable<Shape>::kInline && insertion == Insertion::Added) keys[added++] = keys[at];
    }
    if (added != 0) {
      const Index first = claim(state.found, added);
      full |= first + added > capacity;
      for (Id i = 0; i < added && first + i < capacity; ++i) table.states[first + i] = keys[i];
    }
    if (failed_swaps != 0) claim(state.failed_swaps, failed_swaps);
    if (full) atomic_max(state.full, Id{1});
  }

  const StateTable<Shape>& table_;
  Index capacity_;
  SearchState& state_;
  Word* keys_;
  Id* actions_;
  bool drop_repeats_;
  Id used_ = 0;
  Id row_begin_ = 0;
  Word row_filter_[kFilterWords] = {};  ///< A Bloom filter of the row's targets, which spares most of them a search.
  bool forgot_ = false;
};

template <class Shape>
struct ExpandLevels {
  using State = SearchState;
  static constexpr Index kGrain = 64;
  static constexpr bool kManyRegisters = true;

  ProgramView program;
  StateTable<Shape> table;
  Index capacity;
  Span<RowSize> row_sizes;
  Quarry quarry;
  Span<Id> level_starts;
  Index max_states;

  static void report(const State& state, Monitor& monitor) { monitor.set_states(state.found); }

  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    return state.full != 0 || state.report.state != kNone || state.caught != kNone
               ? 0
               : state.level_end - state.level_begin;
  }

  SQUALL_DEVICE void round(State& state, Share share) const {
    Word batch[kBatchWords<Shape>];
    Participant participants[Shape::kParticipants];
    Id actions[kBatchWords<Shape>];
    const bool labelled = program.semantics == Semantics::Lts;
    const bool only_counting = row_sizes.empty();  // Otherwise repeats are merged when the rows are built.
    Collector<Shape> collector(table, capacity, state, batch, labelled ? actions : nullptr, only_counting);
    Findings findings;
    Tally tally;
    const bool merged = program.semantics != Semantics::Mdp;
    const Index level_begin = state.level_begin;
    for (const Index item : share) {
      if (kOnGpu) collector.flush();  // Here the warp is together.
      if (findings.fault) continue;
      const auto position = static_cast<Id>(level_begin + item);
      Successors<Shape> successors(program, table.state(position), participants, findings);
      RowSize size{0, 0};
      const bool stopped = quarry.stop ? successors.stopped(findings.fault) : successors.stopped();
      bool enabled = false;
      if (merged) collector.start_row();
      successors.for_each_move([&](Id action) {
        enabled = true;
        if (stopped) return;
        successors.check_move();
        if (!merged) collector.start_row();
        ++size.choices;
        successors.for_each_branch([&](const Word* target, double /*weight*/) {
          ++size.entries;
          tally.transitions += collector.add(target, action);
        });
      });
      if (size.entries == 0) {  // The state gets a loop, unless it is labelled. No choices marks a deadlock.
        size = {stopped && enabled, !labelled};
        tally.deadlocks += size.choices == 0;
        tally.transitions += size.entries;
        if ((quarry.deadlock && size.choices == 0) || (quarry.stop && stopped)) atomic_min(state.caught, position);
      }
      tally.choices += merged ? 1 : greater<Id>(size.choices, 1);
      if (!row_sizes.empty()) row_sizes[position] = size;
      if (findings.fault) state.report.file(findings.fault, position);
    }
    collector.flush();
    merge_any(state.uncounted, collector.forgot());
    if (findings.inexact_command != kNone) atomic_min(state.inexact_command, findings.inexact_command);
    merge_max(state.weight_error, findings.weight_error);
    merge_sum(state.level.choices, tally.choices);
    merge_sum(state.level.transitions, tally.transitions);
    merge_sum(state.level.deadlocks, tally.deadlocks);
  }

  SQUALL_DEVICE void advance(State& state) const {
    state.found = lesser(state.found, capacity);
    if (!level_starts.empty()) level_starts[state.depth] = static_cast<Id>(state.level_begin);
    if (state.full == 0) {
      state.depth += state.caught == kNone;
      state.total.choices += state.level.choices;
      state.total.transitions += state.level.transitions;
      state.total.deadlocks += state.level.deadlocks;
      const Index last = state.level_end - state.level_begin;
      state.level_begin = state.level_end;
      state.level_end = state.found;
      // Growing before a level that will not fit saves doing it twice. It is likely to gain as much as the last did.
      const Index width = state.level_end - state.level_begin;
      const Index expected = 2 * width - lesser(width, last);
      state.full = state.found > max_states || (capacity < kMostStates && state.found + expected > capacity);
    }
    state.level = {};
  }
};

/// Growing costs a GPU little memory while the table is small, and entering every state again each time. So it takes
/// large steps there, and goes on doing so while the last level holds much of the space, which shows more to come.
Index grown(Executor& exec, Index capacity, Id words, const SearchState& state) {
  if (!kOnGpu) return lesser(capacity * (capacity < (1 << 16) ? 4 : 2), kMostStates);
  constexpr Index kLeap = 16;
  const auto affordable = [&] { return kLeap * capacity * (words + 4) * sizeof(Word) < exec.free_bytes() / 4; };
  const bool booming = 8 * (state.level_end - state.level_begin) > state.found;
  const Index factor = capacity < (1 << 24) || (booming && affordable()) ? kLeap : capacity < (1 << 28) ? 4 : 2;
  return lesser(capacity * factor, kMostStates);
}

template <class Shape>
void enter_all(Executor& exec, const StateTable<Shape>& table, Index count) {
  for_each(exec, count, [=] SQUALL_DEVICE(Index i) {
    constexpr Index kAhead = 16;
    if (!kOnGpu && i + kAhead < count) prefetch(&table.slots[table.home(table.hash(table.state(i + kAhead)))]);
    table.enter(static_cast<Id>(i));
  });
}

template <class Shape>
void survey(Executor& exec, const StateTable<Shape>& table, const SearchState& state) {
  Monitor& monitor = exec.monitor();
  const auto states = static_cast<double>(state.found);
  const auto probes = [=] SQUALL_DEVICE(Index i) {
    const Index slot = table.find(table.state(i));
    return static_cast<double>((slot + table.slots.size - table.home(table.hash(table.state(i)))) % table.slots.size +
                               1);
  };
  monitor.count_most("table load", states / static_cast<double>(table.slots.size));
  monitor.count_most("mean probes", sum<double>(exec, state.found, probes) / states);
  monitor.count_most("longest probe", maximum(exec, state.found, probes));
  monitor.count("failed swaps", static_cast<double>(state.failed_swaps));
  monitor.count_most("levels", state.depth);
}

template <class Shape>
Search search_as(Executor& exec, const LoadedProgram& program, bool size_rows, const Outgrown& outgrown,
                 Quarry quarry) {
  const Id words = program.host.words;
  Search result;
  result.states = Buffer<Word>(exec, program.host.initial_states);
  result.row_sizes = Buffer<RowSize>(exec, 0);
  result.level_starts = Buffer<Id>(exec, 0);
  SearchState state;
  state.found = state.level_end = result.states.size() / words;
  for (Index capacity = greater<Index>(kOnGpu ? 1 << 16 : 1 << 10, 2 * state.found);;
       capacity = grown(exec, capacity, words, state)) {
    result.slots = {};
    result.states = result.states.resized(capacity * words, state.found * words);
    if (size_rows) result.row_sizes = result.row_sizes.resized(capacity, state.level_begin);
    if (quarry.deadlock || quarry.stop) result.level_starts = result.level_starts.resized(capacity, state.depth);
    result.slots = Buffer<Word>::nones(exec, kOnGpu ? 2 * capacity : capacity + capacity / 2);
    const StateTable<Shape> table{result.slots.view(), result.states.view(), words};
    enter_all(exec, table, state.found);
    state.full = 0;
    state = exec.run(
        ExpandLevels<Shape>{program.view, table, capacity, result.row_sizes.view(), quarry, result.level_starts.view(),
                            exec.monitor().options().max_states.value_or(kMostStates)},
        state);
    exec.monitor().set_states(state.found);
    state.report.throw_if_filed(result.states, words);
    if (state.full == 0 || state.caught != kNone) {
      if (exec.monitor().options().statistics && state.full == 0) survey(exec, table, state);
      break;
    }
    if (capacity == kMostStates)
      throw GaveUp("error: the model has more than " + std::to_string(kMostStates) + " states");
    const Index effort = greater(state.found, state.total.transitions / kTransitionsPerState);
    if (outgrown && outgrown(effort, state.level_end - state.level_begin)) throw OutgrewCpu{};
  }
  result.size = {state.found, state.total.choices, state.total.transitions, state.total.deadlocks};
  result.inexact_command = state.inexact_command;
  result.weight_error = greater(state.weight_error, program.host.weight_error);
  result.last_level = state.depth;
  result.caught = state.caught;
  result.counted = state.uncounted == 0;
  return result;
}

}  // namespace

LoadedProgram::LoadedProgram(Executor& exec, const Program& program)
    : host(program),
      tables(program.convert<Buffer>([&](const auto& array) { return Buffer(exec, array); })),
      view(tables.convert<ConstSpan>([](const auto& buffer) { return buffer.view(); })) {}

Search search(Executor& exec, const LoadedProgram& program, bool size_rows, const Outgrown& outgrown, Quarry quarry) {
  enter_stage(exec, "explore");
  return with_shape(program.host,
                    [&](auto shape) { return search_as<decltype(shape)>(exec, program, size_rows, outgrown, quarry); });
}

}  // namespace squall::kernels::SQUALL_BACKEND
