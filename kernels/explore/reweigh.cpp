// Each state is expanded again. A row is sorted as its targets' states are, so a successor is found in it without a
// table.
#include "kernels/explore/reweigh.hpp"

#include "kernels/explore/successors.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

struct Verdict {
  double weight_error = 0;
  double additions = 0;
  Id inexact_command = kNone;
  Id differs = 0;
};

template <class Shape>
struct ReweighRows {
  ProgramView program;
  ChoicesView model;
  Span<const Word> states;
  Span<const Flag> deadlocked;
  Span<double> weights;
  Span<Verdict> verdict;

  /// The entry that leads to `target`, or `entries.last`.
  [[nodiscard]] SQUALL_DEVICE Index find(Range<Index> entries, const Word* target) const {
    const Id words = Shape::words(program.words);
    for (Range<Index> open = entries; open.first != open.last;) {
      const Index middle = open.first + open.size() / 2;
      const Word* const other = &states[Index{model.targets[middle]} * words];
      int order = 0;
      for (Id word = 0; word < words; ++word)
        order = other[word] == target[word] ? order : other[word] < target[word] ? -1 : 1;
      if (order == 0) return middle;
      (order < 0 ? open.first : open.last) = middle + (order < 0);
    }
    return entries.last;
  }

  SQUALL_DEVICE void operator()(Share share) const {
    Participant participants[Shape::kParticipants];
    Findings findings;
    bool differs = false;
    Index additions = 0;
    for (const Index state : share) {
      const Range<Index> all = model.entries_of_state(state);
      for (const Index entry : all) weights[entry] = 0;
      Successors<Shape> successors(program, &states[state * program.words], participants, findings);
      const bool stopped = successors.stopped();
      Index branches = 0;
      Range<Id> choices = model.choices_of(state);
      if (!stopped) {
        successors.for_each_move([&](Id /*action*/) {
          successors.check_move();
          const Range<Index> entries = choices.size() == 0 ? Range<Index>{} : model.entries_of(choices.first);
          choices.first += program.semantics == Semantics::Mdp && choices.size() != 0;
          successors.for_each_branch([&](const Word* target, double weight) {
            const Index entry = find(entries, target);
            differs |= entry == entries.last;
            if (entry != entries.last) weights[entry] += weight;
            ++branches;
          });
        });
        differs |= (branches == 0) != (deadlocked[state] != 0);
      }
      if (branches == 0) weights[all.first] = 1;
      for (const Index entry : all) differs |= weights[entry] == 0;
      additions = greater(additions, branches - lesser(branches, all.size()));
    }
    merge_any(verdict[0].differs, differs || findings.fault);
    if (findings.inexact_command != kNone) atomic_min(verdict[0].inexact_command, findings.inexact_command);
    merge_max(verdict[0].weight_error, findings.weight_error);
    merge_max(verdict[0].additions, static_cast<double>(additions));
  }
};

}  // namespace

bool reweigh(Executor& exec, const LoadedProgram& program, StateSpace& space) {
  enter_stage(exec, "reweigh");
  Buffer<double> weights(exec, space.choices.weights.size());
  Buffer<Verdict> verdicts(exec, std::vector<Verdict>(1));
  with_shape(program.host, [&](auto shape) {
    exec.for_shares(space.choices.states,
                    ReweighRows<decltype(shape)>{program.view, space.choices.view(), space.states.view(),
                                                 space.deadlocked.view(), weights.view(), verdicts.view()},
                    256);
  });
  const Verdict verdict = verdicts.read(0);
  if (verdict.differs != 0) return false;
  space.choices.weights = std::move(weights);
  space.choices.error =
      error_of_rows(program.host, greater(verdict.weight_error, program.host.weight_error), verdict.additions);
  space.inexact_command = verdict.inexact_command;
  return true;
}

}  // namespace squall::kernels::SQUALL_BACKEND
