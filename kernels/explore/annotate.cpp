#include "kernels/explore/annotate.hpp"

#include "kernels/explore/successors.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

Buffer<FaultReport> blank_report(Executor& exec) { return {exec, std::vector<FaultReport>(1)}; }

template <class Shape>
struct RewardOfState {
  ProgramView program;
  ChoicesView model;
  Span<const Word> states;
  const Instruction* code;
  Id state_entry;
  Span<const Id> entry_of_action;
  Span<const Id> entry_of_command;
  bool by_state;
  Span<double> out;
  Span<FaultReport> report;

  /// Returns the largest relative error of what it stored.
  SQUALL_DEVICE double operator()(Index state) const {
    Participant participants[Shape::kParticipants];
    Findings findings;
    Successors<Shape> successors(program, &states[state * program.words], participants, findings);
    const auto source = Shape::load(&states[state * program.words]);
    const auto reward = [&](Id entry) { return evaluate_reward(code, entry, source, findings.fault); };
    const Ball own = reward(state_entry);
    const Range<Id> choices =
        by_state ? Range<Id>{static_cast<Id>(state), static_cast<Id>(state + 1)} : model.choices_of(state);
    double error = 0;
    const auto store = [&](Id choice, Ball value) {
      out[choice] = value.value;
      if (value.value > 0) error = greater(error, value.error / (value.value - value.error));
    };
    for (const Id choice : choices) store(choice, own);
    if (!entry_of_action.empty() && !successors.stopped()) {
      Id choice = choices.first;
      Ball earned{0, 0};
      Ball total{0, 0};
      successors.for_each_move([&](Id action) {
        Ball value = reward(entry_of_action[action]);
        if (!entry_of_command.empty()) {
          successors.for_each_command([&](Id command) { value = value + reward(entry_of_command[command]); });
        }
        if (program.semantics == Semantics::Mdp) return store(choice++, own + value);
        const Ball weight = successors.move_weight();
        earned = earned + weight * value;
        total = total + weight;
      });
      if (earned.value > 0) store(choice, own + (program.semantics == Semantics::Ctmc ? earned : earned / total));
    }
    if (findings.fault) report[0].file(findings.fault, static_cast<Id>(state));
    return error;
  }
};

}  // namespace

Set satisfying(Executor& exec, const StateSpace& space, const std::vector<Instruction>& code) {
  const Id words = space.words;
  const Buffer<Instruction> instructions(exec, code);
  Buffer<FaultReport> report = blank_report(exec);
  Set result = tabulate<Flag>(exec, space.choices.states,
                              [=, first = instructions.view().data, states = space.states.view(),
                               filed = report.view()] SQUALL_DEVICE(Index state) {
                                Fault fault;
                                const bool holds = evaluate_condition(first, 0, WordsAt{&states[state * words]}, fault);
                                if (fault) filed[0].file(fault, static_cast<Id>(state));
                                return holds;
                              });
  report.read(0).throw_if_filed(space.states, words);
  return result;
}

Rewards evaluate_rewards(Executor& exec, const LoadedProgram& program, const StateSpace& space, const RewardCode& code,
                         bool by_state) {
  const Buffer<Instruction> instructions(exec, code.instructions);
  const Buffer<Id> entry_of_action(exec, code.entry_of_action);
  const Buffer<Id> entry_of_command(exec, code.entry_of_command);
  Buffer<FaultReport> report = blank_report(exec);
  Rewards result{Buffer<double>(exec, by_state ? space.choices.states : space.choices.choices())};
  result.error = with_shape(program.host, [&](auto shape) {
    return maximum(
        exec, space.choices.states,
        RewardOfState<decltype(shape)>{program.view, space.choices.view(), space.states.view(),
                                       instructions.view().data, code.state_entry, entry_of_action.view(),
                                       entry_of_command.view(), by_state, result.values.view(), report.view()});
  });
  report.read(0).throw_if_filed(space.states, program.host.words);
  if (!code.entry_of_action.empty()) result.error += 2 * space.choices.error;
  return result;
}

}  // namespace squall::kernels::SQUALL_BACKEND
