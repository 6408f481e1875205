#include "kernels/analysis/masked.hpp"

#include "kernels/analysis/answer.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/matrix/caller_rows.hpp"
#include "kernels/matrix/compact.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

Choices keep_choices(Executor& exec, const Choices& whole, Span<const Flag> mask, Span<const Id> kept) {
  const ChoicesView model = whole.view();
  const Buffer<Index> first_choice = offsets_of(exec, model.states, [=] SQUALL_DEVICE(Index state) {
    Index own = 0;
    for (const Id choice : model.choices_of(state)) own += mask[choice] != 0;
    return own;
  });
  const auto first = first_choice.view();
  const Index bare = find_first(exec, model.states, [=] SQUALL_DEVICE(Index s) { return first[s] == first[s + 1]; });
  if (bare != model.states) throw InvalidInput("error: the mask leaves state " + std::to_string(bare) + " no choice");

  Choices part{.states = whole.states, .error = whole.error};
  if (kept.size != model.states) part.first_choice = narrowed(exec, first_choice);
  part.first_entry =
      offsets_of(exec, kept.size, [=] SQUALL_DEVICE(Index i) { return model.entries_of(kept[i]).size(); });
  part.targets = Buffer<Id>(exec, part.first_entry.total());
  part.weights = Buffer<double>(exec, part.targets.size());
  for_each(exec, kept.size,
           [=, start = part.first_entry.view(), targets = part.targets.view(),
            weights = part.weights.plain().view()] SQUALL_DEVICE(Index i) {
             Index to = start[i];
             for (const Index entry : model.entries_of(kept[i])) {
               targets[to] = model.targets[entry];
               weights[to++] = model.weights[entry];
             }
           });
  return part;
}

void renumber(Executor& exec, const Choices& whole, const Choices& part, Span<const Id> kept, Buffer<Id>& choices) {
  for_each(exec, choices.size(),
           [=, all = whole.view(), some = part.view(), choice = choices.view()] SQUALL_DEVICE(Index state) {
             choice[state] = kept[some.choice_start(state) + choice[state]] - all.choice_start(state);
           });
}

}  // namespace

Answer answer_masked(Executor& exec, const StateSpace& space, const Question& question) {
  enter_stage(exec, "mask");
  const Buffer<Id> kept_choices = select(
      exec, question.mask->size(), [mask = question.mask->view()] SQUALL_DEVICE(Index c) { return mask[c] != 0; });
  const auto kept = kept_choices.view();
  const Choices part = keep_choices(exec, space.choices, question.mask->view(), kept);

  Question own = question;
  Rewards rewards;
  if (question.rewards != nullptr && question.quantity != Quantity::InstantReward) {
    rewards.values = tabulate<double>(
        exec, kept.size,
        [=, reward = question.rewards->values.view()] SQUALL_DEVICE(Index i) { return reward[kept[i]]; });
    rewards.error = question.rewards->error;
    own.rewards = &rewards;
  }
  Answer answer = answer_question({exec, Graph(exec, part, space.search_order.view()), space.rates, own});
  for (Buffer<Id>& choices : answer.strategy.by_step) renumber(exec, space.choices, part, kept, choices);
  renumber(exec, space.choices, part, kept, answer.strategy.afterwards);
  return answer;
}

}  // namespace squall::kernels::SQUALL_BACKEND
