// Signature refinement of all blocks at once, and only where something changed, in one loop that stays on the device.
//
// A state is dirty if a successor has just moved to a new block. Its signature then names a block that no clean state's
// does, so the clean states of a block stay together unseen, and the dirty ones are grouped by signature. The largest
// part keeps the block's number, which moves each state about log n times. Where that part is dirty, the clean states
// must be found by a scan; this waits until moving the larger parts has wasted as much.
//
// Branching signatures are inductive (after Martens and Laveaux): states are signed after their inert successors, an
// inert step is an item that names its target's signature, and a state with nothing to add to such a target's takes it
// over.
#include "kernels/minimise/refinement.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

enum class Step : Id {
  Close,   ///< Makes the inert predecessors of dirty states dirty, a level a round.
  Sign,    ///< Signs the dirty states that wait for none, and enters them in groups.
  Follow,  ///< Signs those whose wait has just ended.
  Elect,   ///< Finds each block's largest group.
  Name,    ///< Gives each group its block.
  Evict,   ///< Moves the clean states of the blocks that a group takes over.
  Move,    ///< Moves the dirty states, and collects the next.
  Done,
};

struct RefinementState {
  Step step = Step::Sign;
  Id iteration = 1;
  Id everything = 1;  ///< All states are dirty, and are not listed.
  Id next_everything = 0;
  Index dirty = 0;
  Index next_dirty = 0;
  Range<Index> window{};  ///< Of the dirty list in Close, and of the ready list in Follow.
  Index ready = 0;
  Index groups = 0;
  Index blocks = 1;
  Index old_blocks = 1;
  Index moving = 0;
  Index wasted = 0;
  Id may_evict = 0;
  Id evicting = 0;
};

struct Group {
  Word key;  ///< 0 if the slot is free.
  Id size;
  Id block;
};

/// What an inert predecessor needs of a state's signature.
struct Signed {
  Word hash;
  Id owner;    ///< A state whose own items it is.
  Id length;   ///< Of those.
  Id height;   ///< Above that of each signature that it names.
  Id waiting;  ///< For this many inert successors; kWaits stays set until the state moves on.
};

constexpr Id kWaits = 1U << 31;
constexpr Word kInert = Word{1} << 63;
constexpr Id kLocalItems = 32;
constexpr Id kAhead = 12;

struct Refine {
  using State = RefinementState;
  static constexpr Index kGrain = 256;

  Signatures signatures;
  Backward backward;
  Backward internal;
  Span<Id> block;
  Span<Id> dirty_at;
  Span<Id> slot_of;
  Span<Id> lists;  ///< Two dirty lists by turns, the groups' slots, and the ready states.
  Span<Group> table;
  Span<Id> block_of_slot;
  Span<Id> block_size;
  Span<Word> largest;
  Span<Id> refuge;  ///< By block: where its clean states go, if that is a new block.
  Span<Word> items;
  Span<Signed> signed_states;

  [[nodiscard]] SQUALL_DEVICE bool branching() const { return !signed_states.empty(); }
  [[nodiscard]] SQUALL_DEVICE Span<Id> list(Id which) const { return lists.slice(which * block.size, block.size); }
  [[nodiscard]] SQUALL_DEVICE Id dirty_state(const State& state, Index i) const {
    return state.everything != 0 ? static_cast<Id>(i) : list(state.iteration % 2)[i];
  }

  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    switch (state.step) {
      case Step::Close:
      case Step::Follow:
        return state.window.size();
      case Step::Elect:
      case Step::Name:
        return state.groups;
      case Step::Evict:
        return block.size;
      case Step::Done:
        return 0;
      default:
        return state.dirty;
    }
  }

  SQUALL_DEVICE void round(State& state, Share share) const {
    const Step step = state.step;
    const Index first = state.window.first;
    const bool signing = step == Step::Sign || step == Step::Follow;
    Appender out(list(signing ? 3 : (state.iteration + (step != Step::Close)) % 2), signing ? state.ready
                                                                                    : step == Step::Close
                                                                                        ? state.dirty
                                                                                        : state.next_dirty);
    Appender groups(list(2), state.groups);
    Index moving = 0;
    const Id* const listed = step == Step::Follow ? list(3).data + first
                             : state.everything != 0 || !(signing || step == Step::Close)
                                 ? nullptr
                                 : list(state.iteration % 2).data + (step == Step::Close ? first : 0);
    for (const Index i : share) {
      if (!kOnGpu && listed != nullptr && i + kAhead < share.last) fetch_ahead(listed + i, signing);
      if (signing) {
        const Id own = listed == nullptr ? static_cast<Id>(i) : listed[i];
        if (step == Step::Follow || !branching() || atomic_load(signed_states[own].waiting) == 0)
          sign(state, own, groups, out);
      } else if (step == Step::Close) {
        close(state, dirty_state(state, first + i), out);
      } else if (step == Step::Elect) {
        const Id slot = list(2)[i];
        atomic_add(block_size[table[slot].block], 0 - table[slot].size);
        atomic_max(largest[table[slot].block], Word{table[slot].size} << 32 | slot);
      } else if (step == Step::Name) {
        moving += name(state, list(2)[i]);
      } else {
        move(state, step == Step::Move ? dirty_state(state, i) : static_cast<Id>(i), out);
      }
    }
    out.flush();
    groups.flush();
    if (step == Step::Name) merge_sum(state.moving, moving);
  }

  SQUALL_DEVICE void advance(State& state) const {
    switch (state.step) {
      case Step::Close:
        state.window = {state.window.last, state.dirty};
        if (state.window.size() == 0) state.step = Step::Sign;
        break;
      case Step::Sign:
      case Step::Follow:
        state.window = {state.step == Step::Sign ? 0 : state.window.last, state.ready};
        state.step = state.window.size() != 0 ? Step::Follow : state.groups != 0 ? Step::Elect : Step::Done;
        break;
      case Step::Elect:
        state.may_evict = state.wasted >= block.size / 16;
        state.step = Step::Name;
        break;
      case Step::Name:
        state.next_everything =
            state.moving > block.size / 6;  // Then finding the dirty states costs more than it saves.
        state.step = state.moving == 0 ? Step::Done : state.evicting != 0 ? Step::Evict : Step::Move;
        break;
      case Step::Evict:
        state.wasted = 0;
        state.step = Step::Move;
        break;
      default:
        state = {.step = branching() ? Step::Close : Step::Sign,
                 .iteration = state.iteration + 1,
                 .everything = state.next_everything,
                 .dirty = state.next_everything != 0 ? block.size : state.next_dirty,
                 .blocks = state.blocks,
                 .old_blocks = state.blocks,
                 .wasted = state.wasted};
        state.window = {0, state.dirty};
    }
  }

 private:
  /// Listed states come in no order, so a CPU would wait for each link from a state to its neighbours' records. Each
  /// link is fetched a few states before the next one needs it.
  SQUALL_DEVICE void fetch_ahead(const Id* listed, bool signing) const {
    const ChoicesView& model = signatures.model;
    const Id far = listed[kAhead];
    const Id middle = listed[kAhead * 2 / 3];
    const Id near = listed[kAhead / 3];
    prefetch(&block[far]);
    if (signing && signatures.labelled()) {
      prefetch(model.first_entry.address(far));
      prefetch(&slot_of[far]);
      prefetch(model.targets.data + model.first_entry[middle]);
      prefetch(model.actions.data + model.first_entry[middle]);
      for (const Index entry : model.entries_of(near)) {
        const Id target = model.targets[entry];
        prefetch(&block[target]);
        if (branching() && model.actions[entry] == 0) prefetch(&signed_states[target]);
      }
    }
    if (!branching()) return;
    prefetch(internal.first.address(far));
    prefetch(&signed_states[far]);
    prefetch(internal.sources.data + internal.first[middle]);
    for (const Index edge : internal.edges(near)) {
      prefetch(&block[internal.sources[edge]]);
      prefetch(&signed_states[internal.sources[edge]]);
    }
  }

  SQUALL_DEVICE void mark(Id target, Id iteration, Appender& out) const {
    if (atomic_load(dirty_at[target]) != iteration && atomic_exchange(dirty_at[target], iteration) != iteration)
      out.push(target);
  }

  SQUALL_DEVICE void close(const State& state, Id own, Appender& out) const {
    for (const Index edge : internal.edges(own)) {
      const Id source = internal.sources[edge];
      if (block[source] != block[own]) continue;
      Id& waiting = signed_states[source].waiting;
      if (atomic_add(waiting, Id{1}) == 0) atomic_add(waiting, kWaits);
      if (state.everything == 0) mark(source, state.iteration, out);
    }
  }

  /// Writes the state's items, and returns their number. `highest` becomes its highest inert successor, if it has any.
  SQUALL_DEVICE Id collect(const State& state, Id own, Word* out, Id& highest) const {
    const ChoicesView& model = signatures.model;
    Id count = 0;
    for (const Index source : signatures.sources(own)) {
      if (!signatures.labelled()) {
        out[count++] = signatures.item_of_choice(source, block);
        continue;
      }
      const Id target = model.targets[source];
      Word item = Word{model.actions[source]} << 32 | block[target];
      if (branching() && item == block[own]) {
        if (target == own) continue;
        // A clean target is sure to end in another block, so the step to it counts as visible.
        if (state.everything != 0 || dirty_at[target] == state.iteration) {
          item = kInert | signed_states[target].hash;
          if (highest == kNone || signed_states[target].height > signed_states[highest].height) highest = target;
        }
      }
      out[count++] = item;
    }
    return make_set(out, count);
  }

  [[nodiscard]] SQUALL_DEVICE bool adds_nothing(const Word* own, Id count, const Signed& target) const {
    const Word* theirs = items.data + signatures.sources(target.owner).first;
    for (Id i = 0, at = 0; i < count; ++i) {
      while (at < target.length && theirs[at] < own[i]) ++at;
      if (own[i] != (kInert | target.hash) && (at == target.length || theirs[at] != own[i])) return false;
    }
    return true;
  }

  SQUALL_DEVICE void sign(State& state, Id own, Appender& groups, Appender& ready) const {
    if (block_size[block[own]] == 1) return;
    const Range<Index> sources = signatures.sources(own);
    Word local[kLocalItems];
    Word* const set = sources.size() <= kLocalItems ? local : items.data + sources.first;
    Id highest = kNone;
    const Id count = collect(state, own, set, highest);
    Word hash = mix_bits(signatures.seed + block[own]);
    for (Id i = 0; i < count; ++i) hash = mix_bits(hash + set[i]);
    if (branching()) hash = pass_on(own, hash, set, count, highest, ready);
    hash |= 1;
    const Index slots = 2 * state.dirty;
    for (Index slot = scale_hash(hash, slots);; slot = slot + 1 == slots ? 0 : slot + 1) {
      Word key = atomic_load(table[slot].key);
      if (key == 0) key = compare_and_swap(table[slot].key, Word{0}, hash);
      if (key != 0 && key != hash) continue;
      if (key == 0) {
        table[slot].block = block[own];
        groups.push(static_cast<Id>(slot));
      }
      slot_of[own] = static_cast<Id>(slot);
      break;
    }
    tally(table[slot_of[own]].size);
  }

  /// Records a branching signature for the state's inert predecessors, and returns its hash.
  SQUALL_DEVICE Word pass_on(Id own, Word hash, const Word* set, Id count, Id highest, Appender& ready) const {
    Signed result{hash, own, count, highest == kNone ? 0 : signed_states[highest].height + 1, 0};
    if (highest != kNone && adds_nothing(set, count, signed_states[highest])) result = signed_states[highest];
    Signed& record = signed_states[own];
    record.hash = result.hash;
    record.owner = result.owner;
    record.length = result.length;
    record.height = result.height;
    bool needed = false;
    for (const Index edge : internal.edges(own)) {
      const Id source = internal.sources[edge];
      if (block[source] != block[own]) continue;
      needed = true;
      if (atomic_add(signed_states[source].waiting, kNone) == kWaits + 1) ready.push(source);
    }
    Word* const kept = items.data + signatures.sources(own).first;
    for (Id i = 0; needed && result.owner == own && i < count; ++i) kept[i] = set[i];
    return result.hash;
  }

  /// Returns how many states this moves.
  SQUALL_DEVICE Index name(State& state, Id slot) const {
    const Group group = table[slot];
    table[slot] = {0, 0, 0};
    Id leaving = group.size;
    bool keeps = false;
    if (atomic_load(largest[group.block]) == (Word{group.size} << 32 | slot)) {
      atomic_store(largest[group.block], Word{0});
      const Id clean = block_size[group.block];
      keeps = clean == 0 || (clean < group.size && state.may_evict != 0);
      if (keeps) {
        leaving = clean;
        block_size[group.block] = group.size;
      } else if (clean < group.size) {
        atomic_add(state.wasted, Index{group.size - clean});
      }
    }
    const Id fresh = leaving == 0 ? kNone : static_cast<Id>(claim(state.blocks, 1));
    if (leaving != 0) block_size[fresh] = leaving;
    block_of_slot[slot] = keeps ? group.block : fresh;
    if (keeps && leaving != 0) {
      refuge[group.block] = fresh;
      atomic_max(state.evicting, Id{1});
    }
    return leaving;
  }

  SQUALL_DEVICE void move(const State& state, Id own, Appender& out) const {
    const Id slot = slot_of[own];
    Id to = block[own];
    if (state.step == Step::Evict) {
      if (slot == kNone && refuge[to] >= state.old_blocks) to = refuge[to];
    } else if (slot != kNone) {
      to = block_of_slot[slot];
      slot_of[own] = kNone;
      if (branching()) signed_states[own].waiting = 0;
    }
    if (to == block[own]) return;
    block[own] = to;
    if (state.next_everything != 0) return;
    if (branching()) mark(own, state.iteration + 1, out);  // Its steps into its old block are inert no more.
    for (const Index edge : backward.edges(own)) mark(backward.sources[edge], state.iteration + 1, out);
    if (!branching() && has_loop(own)) mark(own, state.iteration + 1, out);
  }

  [[nodiscard]] SQUALL_DEVICE bool has_loop(Id own) const {
    bool found = false;
    for (const Index entry : signatures.model.entries_of_state(own)) found |= signatures.model.targets[entry] == own;
    return found;
  }
};

}  // namespace

Buffer<Id> refine(Executor& exec, const Graph& graph, const Signatures& signatures, const Graph* internal) {
  const Index states = graph.states();
  const bool branching = internal != nullptr;
  const double longest = maximum(exec, states, [=] SQUALL_DEVICE(Index s) {
    return static_cast<double>(signatures.sources(static_cast<Id>(s)).size());
  });
  const Index sources = graph.model.labelled ? graph.model.targets.size() : graph.model.choices();
  auto block = Buffer<Id>::zeros(exec, states);
  auto dirty_at = Buffer<Id>::zeros(exec, states);
  auto slot_of = Buffer<Id>::nones(exec, states);
  Buffer<Id> lists(exec, 4 * states);
  auto table = Buffer<Group>::zeros(exec, 2 * states);
  Buffer<Id> block_of_slot(exec, 2 * states);
  Buffer<Id> block_size(exec, states);
  block_size.write(0, static_cast<Id>(states));
  auto largest = Buffer<Word>::zeros(exec, states);
  auto refuge = Buffer<Id>::zeros(exec, states);
  Buffer<Word> items(exec, branching || longest > kLocalItems ? sources : 0);
  auto signed_states = Buffer<Signed>::zeros(exec, branching ? states : 0);
  exec.run(Refine{signatures, graph.backward(), branching ? internal->backward() : Backward{}, block.view(),
                  dirty_at.view(), slot_of.view(), lists.view(), table.view(), block_of_slot.view(), block_size.view(),
                  largest.view(), refuge.view(), items.view(), signed_states.view()},
           {.step = branching ? Step::Close : Step::Sign, .dirty = states, .window = {0, states}});
  return block;
}

}  // namespace squall::kernels::SQUALL_BACKEND
