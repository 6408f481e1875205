#include "kernels/matrix/system.hpp"

#include "kernels/matrix/compact.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

SQUALL_DEVICE Id representative(const Recipe& recipe, Id state) {
  return recipe.merged.empty() || recipe.merged[state] == kNone ? state : recipe.merged[state];
}

/// Sorts by the `key` of each state's representative, or if that is empty by the representative itself.
void sort_states(Executor& exec, const Recipe& recipe, Span<const Id> key, bool descending, Buffer<Id>& states) {
  Buffer<Word> keys(exec, states.size());
  const auto own = keys.view();
  const auto most = static_cast<Word>(maximum(exec, own.size, [=, state = states.view()] SQUALL_DEVICE(Index i) {
    const Id root = representative(recipe, state[i]);
    return static_cast<double>(own[i] = key.empty() ? root : key[root]);
  }));
  for_each(exec, descending ? own.size : 0, [=] SQUALL_DEVICE(Index i) { own[i] = most - own[i]; });
  exec.sort_pairs(keys, states, bits_below(most + 1));
}

/// The unknown states in the order of their rows, those of one row side by side.
Buffer<Id> ordered_states(Executor& exec, const Recipe& recipe) {
  const Index last = recipe.unknown.size - 1;
  Buffer<Id> states = select(exec, recipe.unknown.size,
                             [=] SQUALL_DEVICE(Index i) { return recipe.unknown[recipe.reversed ? last - i : i]; });
  const auto state = states.view();
  if (recipe.reversed) {
    for_each(exec, state.size, [=] SQUALL_DEVICE(Index i) { state[i] = static_cast<Id>(last - state[i]); });
  }
  // Stable sorts, from the least significant key to the most.
  const auto sort_by = [&](Span<const Id> key, bool descending) { sort_states(exec, recipe, key, descending, states); };
  if (!recipe.merged.empty()) sort_by({}, recipe.reversed);
  if (!recipe.depth.empty()) sort_by(recipe.depth, true);
  if (!recipe.layer.empty()) sort_by(recipe.layer, false);
  return states;
}

/// Where each run of rows with the same layer and `key` starts, and then the number of rows.
Buffer<Id> run_starts(Executor& exec, const Recipe& recipe, Span<const Id> states, Span<const Id> start,
                      Span<const Id> key) {
  return select(exec, start.size + 1, [=] SQUALL_DEVICE(Index row) {
    if (row == 0 || row == start.size) return true;
    const Id own = representative(recipe, states[start[row]]);
    const Id before = representative(recipe, states[start[row - 1]]);
    return (!recipe.layer.empty() && recipe.layer[own] != recipe.layer[before]) ||
           (!key.empty() && key[own] != key[before]);
  });
}

/// Where a choice's weight goes, seen from its row.
struct Split {
  double total = 0;
  double moving = 0;  ///< Not back to the row.
  double known = 0;
  double gained = 0;
  Id entries = 0;
};

struct Translator {
  ChoicesView model;
  Recipe recipe;
  Span<const Id> states;
  Span<const Id> row_of_state;

  [[nodiscard]] SQUALL_DEVICE Split split(Id choice, Id row) const {
    Split split;
    for (const Index entry : model.entries_of(choice)) {
      const Id target = model.targets[entry];
      const double weight = model.weights[entry];
      split.total += weight;
      if (row_of_state[target] == row) continue;
      split.moving += weight;
      if (row_of_state[target] != kNone) {
        ++split.entries;
      } else {
        split.known += weight;
        if (!recipe.known.empty()) {
          split.gained += weight * recipe.known[target].lower;
        } else if (!recipe.one.empty() && recipe.one[target] != 0) {
          split.gained += weight;
        }
      }
    }
    return split;
  }

  /// Calls `visit(choice, split, loop)` for the choices that the i-th state brings to its row, with the weight of the
  /// loop that each gets. The choice to stay is kNone, and has only a leak.
  template <class Visit>
  SQUALL_DEVICE void for_each_choice(Index i, const Visit& visit) const {
    const Id state = states[i];
    const Id row = row_of_state[state];
    bool any = false;
    for (const Id choice : model.choices_of(state)) {
      if (!recipe.blocked.empty() && recipe.blocked[choice] != 0) continue;
      const Split parts = split(choice, row);
      if (recipe.loops == Loops::Remove && parts.moving == 0) continue;
      double loop = recipe.loops == Loops::Uniformise ? recipe.uniform_rate - parts.moving : 0;
      for (const Index entry : recipe.loops == Loops::Keep ? model.entries_of(choice) : Range<Index>{}) {
        if (row_of_state[model.targets[entry]] == row) loop += model.weights[entry];
      }
      visit(choice, parts, loop);
      any = true;
    }
    const bool in_component = !recipe.merged.empty() && recipe.merged[state] != kNone;
    if (in_component ? !recipe.stay.empty() && recipe.merged[state] == state : !any) visit(kNone, Split{1, 1, 1}, 0.0);
  }
};

void place_choices(Executor& exec, const Translator& translator, Provenance& offsets) {
  const Index count = translator.states.size;
  offsets.first_choice = Buffer<Index>(exec, count + 1);
  const auto choices = offsets.first_choice.view();
  offsets.first_entry = offsets_of(exec, count, [=] SQUALL_DEVICE(Index i) {
    Index own_choices = 0;
    Index entries = 0;
    translator.for_each_choice(i, [&](Id /*choice*/, const Split& split, double loop) {
      ++own_choices;
      entries += split.entries + (loop > 0);
    });
    choices[i] = own_choices;
    return entries;
  });
  offsets.first_choice.write(count, 0);
  exec.exclusive_scan(choices);
}

/// Returns the length of the longest choice of the model that it used.
double fill_choices(Executor& exec, const Translator& translator, System& system) {
  const Provenance& offsets = system.provenance;
  const auto first_choice = offsets.first_choice.view();
  const auto first_entry_of_state = offsets.first_entry.view();
  const auto first_entry = system.rows.first_entry.plain().view();
  const auto targets = system.rows.targets.view();
  const auto weights = system.rows.weights.plain().view();
  const auto constant = system.constant.plain().view();
  const auto leak = system.leak.plain().view();
  const auto origin = system.origin.view();
  return maximum(exec, translator.states.size, [=] SQUALL_DEVICE(Index i) {
    const ChoicesView& model = translator.model;
    const Recipe& recipe = translator.recipe;
    const Id state = translator.states[i];
    const Id row = translator.row_of_state[state];
    Index out = first_choice[i];
    Index entry = first_entry_of_state[i];
    Index longest = 0;
    translator.for_each_choice(i, [&](Id choice, const Split& split, double loop) {
      const double whole = recipe.loops == Loops::Uniformise ? recipe.uniform_rate : split.moving + loop;
      first_entry[out] = entry;
      if (!origin.empty()) origin[out] = choice;
      if (choice == kNone) {
        constant[out] = recipe.stay.empty() || recipe.merged[state] == kNone ? 0 : recipe.stay[state];
        leak[out++] = 1;
        return;
      }
      const double reward = recipe.reward.empty() ? 0 : recipe.reward[choice] * (recipe.rates ? 1 : split.total);
      constant[out] = (split.gained + reward) / whole;
      leak[out++] = split.known / whole;
      longest = greater(longest, model.entries_of(choice).size());
      for (const Index from : model.entries_of(choice)) {
        const Id target = translator.row_of_state[model.targets[from]];
        if (target == row || target == kNone) continue;
        targets[entry] = target;
        weights[entry++] = model.weights[from] / whole;
      }
      if (loop > 0) {
        targets[entry] = row;
        weights[entry++] = loop / whole;
      }
    });
    return static_cast<double>(longest);
  });
}

}  // namespace

System make_system(Executor& exec, const Choices& model, const Recipe& recipe) {
  System system;
  Provenance& offsets = system.provenance;
  offsets.states = ordered_states(exec, recipe);
  const Span<const Id> states = offsets.states.view();
  // For each row, where its states start in `states`.
  const Buffer<Id> row_starts = select(exec, states.size, [=] SQUALL_DEVICE(Index i) {
    return i == 0 || representative(recipe, states[i]) != representative(recipe, states[i - 1]);
  });
  const auto start = row_starts.view();
  const auto rows = static_cast<Id>(start.size);

  system.row_of_state = Buffer<Id>::nones(exec, model.states);
  const auto row_of_state = system.row_of_state.view();
  for_each(exec, rows, [=] SQUALL_DEVICE(Index row) {
    row_of_state[representative(recipe, states[start[row]])] = static_cast<Id>(row);
  });
  for_each(exec, recipe.merged.empty() ? 0 : states.size, [=] SQUALL_DEVICE(Index i) {
    const Id root = representative(recipe, states[i]);
    if (root != states[i]) row_of_state[states[i]] = row_of_state[root];
  });

  place_choices(exec, {model.view(), recipe, states, row_of_state}, offsets);
  const Index choices = total_of(offsets.first_choice);
  const Index entries = total_of(offsets.first_entry);
  system.rows.states = rows;
  if (choices != rows) {
    system.rows.first_choice =
        tabulate<Id>(exec, Index{rows} + 1, [=, first = offsets.first_choice.view()] SQUALL_DEVICE(Index row) {
          return first[row < rows ? start[row] : states.size];
        });
  }
  system.rows.first_entry = Buffer<Index>(exec, choices + 1);
  system.rows.first_entry.plain().write(choices, entries);
  system.rows.targets = Buffer<Id>(exec, entries);
  system.rows.weights = Buffer<double>(exec, entries);
  system.constant = Buffer<double>(exec, choices);
  system.leak = Buffer<double>(exec, choices);
  system.origin = Buffer<Id>(exec, recipe.with_origin ? choices : 0);
  refill_system(exec, model, recipe, system);

  system.first_row = run_starts(exec, recipe, states, start, {});
  if (!recipe.depth.empty()) system.band_start = run_starts(exec, recipe, states, start, recipe.depth);
  system.layer_number =
      tabulate<Id>(exec, system.first_row.size() - 1, [=, first = system.first_row.view()] SQUALL_DEVICE(Index i) {
        return recipe.layer.empty() ? 0 : recipe.layer[states[start[first[i]]]];
      });
  if (recipe.refillable) return system;
  offsets = {};
  compact(exec, system.rows);
  compact(exec, system.constant);
  compact(exec, system.leak);
  return system;
}

void refill_system(Executor& exec, const Choices& model, const Recipe& recipe, System& system) {
  const double longest =
      fill_choices(exec, {model.view(), recipe, system.provenance.states.view(), system.row_of_state.view()}, system);
  // Each number is a quotient of two sums of weights.
  system.rows.error = std::expm1(2 * model.error + (longest + 1) * kRounding);
}

}  // namespace squall::kernels::SQUALL_BACKEND
