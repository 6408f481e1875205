// The search keeps no parents. Instead each level is expanded once more, from the last to the first, to find a state
// that leads to the one chosen after it.
#include "kernels/explore/trace.hpp"

#include "kernels/explore/state_table.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

template <class Shape>
struct FindParents {
  using State = Id;  ///< The level of the last state chosen.
  static constexpr Index kGrain = 64;

  ProgramView program;
  StateTable<Shape> table;
  Span<const Id> level_starts;
  Span<Id> path;

  [[nodiscard]] SQUALL_DEVICE Index width(const State& level) const {
    return level == 0 ? 0 : level_starts[level] - level_starts[level - 1];
  }
  SQUALL_DEVICE void round(State& level, Share share) const {
    Participant participants[Shape::kParticipants];
    Findings findings;
    const Word* child = table.state(path[level]);
    for (const Index item : share) {
      const auto position = static_cast<Id>(level_starts[level - 1] + item);
      if (atomic_load(path[level - 1]) < position) continue;
      Successors<Shape> successors(program, table.state(position), participants, findings);
      successors.for_each_move([&](Id /*action*/) {
        successors.for_each_branch([&](const Word* target, double /*weight*/) {
          if (table.equal(target, child)) atomic_min(path[level - 1], position);
        });
      });
    }
  }
  SQUALL_DEVICE static void advance(State& level) { --level; }
};

}  // namespace

std::vector<Word> trace_back(Executor& exec, const LoadedProgram& program, Search& found) {
  enter_stage(exec, "trace");
  const Id words = program.host.words;
  auto positions = Buffer<Id>::nones(exec, Index{found.last_level} + 1);
  positions.write(found.last_level, found.caught);
  const auto path = positions.view();
  const auto states = found.states.view();
  with_shape(program.host, [&](auto shape) {
    exec.run(FindParents<decltype(shape)>{program.view, {{}, states, words}, found.level_starts.view(), path},
             found.last_level);
  });
  return tabulate<Word>(exec, path.size * words,
                        [=] SQUALL_DEVICE(Index i) { return states[Index{path[i / words]} * words + i % words]; })
      .to_host();
}

}  // namespace squall::kernels::SQUALL_BACKEND
