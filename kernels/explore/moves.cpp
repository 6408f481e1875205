#include "kernels/explore/moves.hpp"

#include "kernels/explore/successors.hpp"

namespace squall::kernels {

std::vector<Move> moves_of(const Program& program, const Word* state) {
  const ProgramView view = program.convert<ConstSpan>([]<class T>(const std::vector<T>& table) {
    return Span<const T>{table.data(), table.size()};
  });
  cpu::Participant room[kMaxParticipants];
  cpu::Findings findings;
  cpu::Successors<cpu::AnyShape> successors(view, state, room, findings);
  std::vector<Move> moves;
  successors.for_each_move([&](Id action) {
    Move& move = moves.emplace_back(Move{action});
    successors.for_each_command([&](Id command) { move.commands.push_back(command); });
    successors.for_each_branch([&](const Word* target, double /*weight*/) {
      move.targets.insert(move.targets.end(), target, target + program.words);
    });
  });
  return moves;
}

}  // namespace squall::kernels
