#include "lib/lowering/reward_code.hpp"

#include <map>

namespace squall::lowering {

kernels::RewardCode lower_rewards(const LoweredModel& lowered, const parser::Rewards& rewards, bool of_states,
                                  bool of_transitions, Code& code) {
  using Items = std::vector<const parser::RewardItem*>;
  const auto add = [&](const Items& items) { return items.empty() ? kernels::kNone : code.add_sum(items); };
  const parser::Model& model = lowered.model();
  Items of_state;
  for (const parser::RewardItem& item : rewards.states) {
    if (of_states) of_state.push_back(&item);
  }
  kernels::RewardCode result{{}, add(of_state)};
  if (of_transitions && (!rewards.transitions.empty() || !rewards.commands.empty())) {
    std::vector<Items> by_action(model.actions.size());
    for (const parser::RewardItem& item : rewards.transitions) by_action[item.action].push_back(&item);
    for (const Items& items : by_action) result.entry_of_action.push_back(add(items));

    std::map<const parser::Command*, parser::ExpressionPtr> by_command;
    for (const parser::CommandReward& reward : rewards.commands) {
      parser::ExpressionPtr& total = by_command[&model.modules[reward.module].commands[reward.command]];
      total =
          total ? parser::make_operation(parser::Op::Add, {total, reward.value}, reward.value->location) : reward.value;
    }
    for (const parser::Command* command :
         by_command.empty() ? std::vector<const parser::Command*>{} : lowered.sources()) {
      const auto reward = by_command.find(command);
      const parser::RewardItem item{parser::kSilent, parser::make_bool(true),
                                    reward == by_command.end() ? nullptr : reward->second, command->location};
      result.entry_of_command.push_back(item.value ? add({&item}) : kernels::kNone);
    }
  }
  result.instructions = code.instructions();
  return result;
}

}  // namespace squall::lowering
