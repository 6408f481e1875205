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
    Move& move = moves.emplace_back(Move{action, {}});
    const auto participants = successors.participants();
    for (Index i = 0; i < participants.size; ++i) move.commands.push_back(participants[i].command);
  });
  return moves;
}

}  // namespace squall::kernels
