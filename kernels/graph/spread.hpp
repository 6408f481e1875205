// The worklist search under every graph algorithm: each level visits the edges of the nodes that the last one queued.
//
// A Visitor has `enter(node)`, which returns what the node's visits need to know, `edges(node)`, and
// `visit(entered, edge, outbox)`. A node may be queued at most once a level.
#pragma once

#include "kernels/executor/executor.hpp"

namespace squall::kernels::SQUALL_BACKEND {

struct SpreadState {
  Index current = 0;
  Index next = 0;
  Index hubs = 0;
  Index deferred = 0;
  Id level = 1;
  // Of three queues, one holds the current level, the spare one fills, and the third holds what is deferred.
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
struct Spread {
  using State = SpreadState;
  static constexpr Index kGrain = 512;
  /// A node with more edges is a hub: it waits for a round of its own, where many threads share its edges.
  static constexpr Index kHubEdges = kOnGpu ? 96 : 8192;
  static constexpr Index kThreadsPerHub = kOnGpu ? 256 : 1024;

  Visitor visitor;
  Span<Id> queues;
  Span<Id> hubs;
  Id last_level;

  [[nodiscard]] SQUALL_DEVICE Span<Id> queue(Id which) const { return queues.slice(which * hubs.size, hubs.size); }
  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const {
    if (state.level > last_level) return 0;
    return state.in_hubs != 0 ? state.hubs * kThreadsPerHub : state.current;
  }

  SQUALL_DEVICE void round(State& state, Share share) const {
    const Visitor own = visitor;
    const bool in_hubs = state.in_hubs != 0;
    const Span<Id> nodes = queue(state.queue);
    Appender next(queue(state.spare), state.next);
    Outbox outbox(next, queue(3 - state.queue - state.spare), state);
    for (const Index item : share) {
      const Id node = in_hubs ? hubs[item / kThreadsPerHub] : nodes[item];
      Range<Index> edges = own.edges(node);
      if (in_hubs) {
        const Index part = divide_up(edges.size(), kThreadsPerHub);
        edges.first += item % kThreadsPerHub * part;
        edges.last = lesser(edges.last, edges.first + part);
      } else if (edges.size() > kHubEdges) {
        hubs[claim(state.hubs, 1)] = node;
        continue;
      }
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
  Buffer<Id> queues(exec, 4 * capacity);
  const Span<Id> room = queues.view();
  const Buffer<Id>& first = seeds.empty() ? deferred_seeds : seeds;
  state.current = first.size();
  exec.copy(room.data, first.view().data, first.size() * sizeof(Id));
  if (!seeds.empty() && !deferred_seeds.empty()) {
    state.deferred = deferred_seeds.size();
    exec.copy(room.data + 2 * capacity, deferred_seeds.view().data, deferred_seeds.size() * sizeof(Id));
  }
  return exec
      .run(Spread<Visitor>{visitor, room.slice(0, 3 * capacity), room.slice(3 * capacity, capacity), last_level}, state)
      .level;
}

}  // namespace squall::kernels::SQUALL_BACKEND
