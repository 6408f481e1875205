// The worklist search under every graph algorithm: each level visits the edges of the nodes that the last one queued.
//
// A Visitor has `enter(node)`, which returns what the node's visits need to know, `edges(node)`, `all_edges()`, and
// `visit(entered, edge, outbox)`. A node may be queued at most once a level. One that defers nodes says so with
// `kDefers`.
#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

struct SpreadState {
  Index current = 0;
  Index next = 0;
  Index hubs = 0;
  Index deferred = 0;
  Id level = 1;
  // One queue holds the current level, the spare one fills, and a third holds what is deferred.
  Id queue = 0;
  Id spare = 1;
  Id in_hubs = 0;
};

class Outbox {
 public:
  SQUALL_DEVICE Outbox(Appender& next, Span<Id> deferred, SpreadState& state)
      : next_(next), deferred_(deferred), state_(state), level_(state.level) {}

  /// Queues a node for the next level.
  SQUALL_DEVICE void push(Id node) { next_.push(node); }
  /// Queues a node for when nothing else is left.
  SQUALL_DEVICE void defer(Id node) { deferred_[claim(state_.deferred, 1)] = node; }
  /// Counts from 1.
  [[nodiscard]] SQUALL_DEVICE Id level() const { return level_; }

 private:
  Appender& next_;
  Span<Id> deferred_;
  SpreadState& state_;
  Id level_;
};

template <class Visitor>
concept Defers = Visitor::kDefers;

template <class Visitor>
struct Spread {
  using State = SpreadState;
  static constexpr Index kGrain = 512;
  /// A node with more edges is a hub: it waits for a round of its own, where many threads share its edges.
  static constexpr Index kHubEdges = kOnGpu ? 96 : 8192;
  /// Where threads share a node, it is a hub with more edges for each. A level takes as long as its slowest thread.
  static constexpr Index kHubEdgesPerThread = 8;
  static constexpr Index kLeastHubEdges = kOnGpu ? 2 * kHubEdgesPerThread : kHubEdges;
  static constexpr int kHubBits = kOnGpu ? 8 : 10;
  static constexpr int kMostSharingBits = kOnGpu ? 3 : 0;

  Visitor visitor;
  Id* queues;
  Index capacity;
  Span<Id> hubs;
  Id last_level;

  [[nodiscard]] SQUALL_DEVICE Span<Id> queue(Id which) const { return {queues + which * capacity, capacity}; }
  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    if (state.level > last_level) return 0;
    return state.in_hubs != 0 ? state.hubs << kHubBits : state.current << sharing_bits(state);
  }
  /// Where a level leaves a GPU's threads idle, 2^this share each node. A very narrow one stays within a block.
  [[nodiscard]] SQUALL_DEVICE static int sharing_bits(const State& state) {
    constexpr Index kBlockThreads = 512;
    constexpr Index kGridThreads = 1 << 17;
    const Index threads = 4 * state.current <= kBlockThreads ? kBlockThreads : kGridThreads;
    int bits = 0;
    while (bits < kMostSharingBits && state.current << (bits + 1) <= threads) ++bits;
    return bits;
  }

  SQUALL_DEVICE void round(State& state, Share share) const {
    const Visitor own = visitor;
    const bool in_hubs = state.in_hubs != 0;
    const Span<Id> nodes = queue(state.queue);
    Appender next(queue(state.spare), state.next);
    Outbox outbox(next, Defers<Visitor> ? queue(3 - state.queue - state.spare) : Span<Id>{}, state);
    const int bits = in_hubs ? kHubBits : sharing_bits(state);
    const Index threads = Index{1} << bits;
    const Index most_edges = bits == 0 ? kHubEdges : kHubEdgesPerThread << bits;
    for (const Index item : share) {
      const Id node = (in_hubs ? hubs : nodes)[item >> bits];
      const Index thread = item & (threads - 1);
      Range<Index> edges = own.edges(node);
      if (!in_hubs && edges.size() > most_edges) {
        if (thread == 0) hubs[claim(state.hubs, 1)] = node;
        continue;
      }
      const Index part = (edges.size() + threads - 1) >> bits;
      edges.first += thread * part;
      edges.last = lesser(edges.last, edges.first + part);
      if (edges.first >= edges.last) continue;
      const auto entered = own.enter(node);
      for (const Index edge : edges) own.visit(entered, edge, outbox);
    }
    next.flush();
  }

  SQUALL_DEVICE void advance(State& state) const {
    state.in_hubs = state.in_hubs == 0 && state.hubs != 0;
    if (state.in_hubs != 0) return;
    const Id finished = state.queue;
    if (state.next != 0) {
      state.queue = state.spare;
      state.spare = finished;
      state.current = state.next;
    } else {
      state.queue = 3 - finished - state.spare;
      state.current = state.deferred;
      state.deferred = 0;
    }
    state.next = state.hubs = 0;
    ++state.level;
  }
};

/// Spreads from `seeds`, and then from `deferred_seeds`. No level may hold more than `capacity` nodes.
/// Returns a number above that of every level, and so above `last_level` if it stopped there.
template <class Visitor>
Id spread(Executor& exec, const Visitor& visitor, Index capacity, const Buffer<Id>& seeds,
          const Buffer<Id>& deferred_seeds = {}, Id last_level = kNone) {
  SpreadState state;
  if (seeds.empty() && deferred_seeds.empty()) return state.level;
  assert(Defers<Visitor> || deferred_seeds.empty());
  Buffer<Id> queues(exec, (Defers<Visitor> ? 3 : 2) * capacity);
  Buffer<Id> hubs(exec, lesser(capacity, visitor.all_edges() / Spread<Visitor>::kLeastHubEdges));
  const Span<Id> room = queues.view();
  const Buffer<Id>& first = seeds.empty() ? deferred_seeds : seeds;
  state.current = first.size();
  exec.copy(room.data, first.view().data, first.size() * sizeof(Id));
  if (!seeds.empty() && !deferred_seeds.empty()) {
    state.deferred = deferred_seeds.size();
    exec.copy(room.data + 2 * capacity, deferred_seeds.view().data, deferred_seeds.size() * sizeof(Id));
  }
  return exec.run(Spread<Visitor>{visitor, room.data, capacity, hubs.view(), last_level}, state).level;
}

}  // namespace squall::kernels::SQUALL_BACKEND
