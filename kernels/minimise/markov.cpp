// Probabilistic bisimulation on DTMCs, CTMCs and MDPs. Weights are compared as exact fractions, with no tolerance: a
// weight that is the nearest double of a simple fraction stands for that fraction, and any other for itself. So 0.1 +
// 0.2 equals 0.3, and no two doubles are ever taken as one.
#include "kernels/graph/sets.hpp"
#include "kernels/matrix/compact.hpp"
#include "kernels/matrix/merge_targets.hpp"
#include "kernels/minimise/quotient.hpp"
#include "kernels/minimise/refinement.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

constexpr double kLargestDenominator = 0x1p24;

SQUALL_DEVICE Residue exact_value(double weight) {
  // The convergents of the continued fraction.
  double numerator[2] = {1, 0};
  double denominator[2] = {0, 1};
  for (double rest = weight; rest < 0x1p52;) {
    const double whole = floor(rest);
    const double top = whole * numerator[0] + numerator[1];
    const double bottom = whole * denominator[0] + denominator[1];
    if (bottom > kLargestDenominator || top > 0x1p52) break;
    if (top / bottom == weight) {
      const Residue above = Residue::of(static_cast<Word>(top));
      return bottom == 1 ? above : above * Residue::of(static_cast<Word>(bottom)).inverse();
    }
    numerator[1] = numerator[0];
    numerator[0] = top;
    denominator[1] = denominator[0];
    denominator[0] = bottom;
    rest = 1 / (rest - whole);
  }
  int exponent = 0;
  const Residue digits = Residue::of(static_cast<Word>(ldexp(frexp(weight, &exponent), 53)));
  exponent -= 53;
  return digits *
         (exponent >= 0 ? Residue::of(2).power(exponent) : Residue::of(Residue::kPrime / 2 + 1).power(-exponent));
}

struct ExactWeights {
  ChoicesView model;
  bool rates;
  Span<Residue> out;

  SQUALL_DEVICE void operator()(Share share) const {
    // Models have few distinct weights, and each inverse takes a hundred products.
    constexpr Id kRemembered = kOnGpu ? 4 : 256;
    double known[kRemembered] = {};
    Residue values[kRemembered];
    const Residue one = Residue::of(1);
    for (const Index choice : share) {
      Residue total{0};
      for (const Index entry : model.entries_of(choice)) {
        const double weight = model.weights[entry];
        const Index place = scale_hash(mix_bits(bits_of(weight)), kRemembered);
        if (known[place] != weight) values[place] = exact_value(known[place] = weight);
        total = total + (out[entry] = values[place]);
      }
      if (rates || total.montgomery == one.montgomery) continue;
      const Residue scale = total.inverse();
      for (const Index entry : model.entries_of(choice)) out[entry] = out[entry] * scale;
    }
  }
};

/// One number for each choice, or for each state, which equivalent choices must share.
struct Observed {
  const Flag* flags;
  const double* numbers;
  bool by_state;

  [[nodiscard]] SQUALL_DEVICE double of(Index state, Id choice) const {
    return flags != nullptr ? flags[state] : numbers[by_state ? state : choice];
  }
};

Buffer<Observed> list_observed(Executor& exec, const Observations& observations) {
  std::vector<Observed> all;
  all.reserve(observations.labels.size());
  for (const Set* label : observations.labels) all.push_back({label->view().data, nullptr, true});
  for (const Rewards* rewards : observations.state_rewards) all.push_back({nullptr, rewards->values.view().data, true});
  for (const Rewards* rewards : observations.choice_rewards)
    all.push_back({nullptr, rewards->values.view().data, false});
  return {exec, all};
}

/// The model with each target replaced by its block, and probabilities scaled to sum to 1.
Choices lump(Executor& exec, const StateSpace& space, Span<const Id> block) {
  const Choices& model = space.choices;
  Choices rows{model.states,
               model.first_choice.clone(),
               expanded(exec, model.first_entry),
               model.targets.clone(),
               expanded(exec, model.weights),
               false,
               {}};
  for_each(exec, rows.targets.size(), detail::LookUp{rows.targets.view(), block});
  merge_targets(exec, rows);
  const double longest = maximum(exec, rows.choices(),
                                 [view = rows.view(), whole = model.view(), weights = rows.weights.plain().view(),
                                  rates = space.rates] SQUALL_DEVICE(Index choice) {
                                   const double total = rates ? 1 : view.total_weight(choice);
                                   for (const Index entry : view.entries_of(choice)) weights[entry] /= total;
                                   return static_cast<double>(whole.entries_of(choice).size());
                                 });
  rows.error = 2 * model.error + (longest + 1) * kRounding;
  return rows;
}

/// Returns the largest relative difference between a choice and its match in the representative, both ways round.
/// It is infinite if a choice has no match.
double largest_mismatch(Executor& exec, const ChoicesView& rows, Span<const Word> item, Span<const Observed> observed,
                        const Quotient& quotient) {
  return maximum(
      exec, rows.states,
      [=, block = quotient.block_of_state.view(),
       representative = quotient.representatives.view()] SQUALL_DEVICE(Index state) {
        const auto difference = [&](Index a, Id of_a, Index b, Id of_b) {
          const Range<Index> left = rows.entries_of(of_a);
          const Range<Index> right = rows.entries_of(of_b);
          if (left.size() != right.size()) return kInfinity;
          for (Index i = 0; i < observed.size; ++i) {
            if (observed[i].of(a, of_a) != observed[i].of(b, of_b)) return kInfinity;
          }
          double largest = 0;
          for (Index i = 0; i < left.size(); ++i) {
            if (rows.targets[left.first + i] != rows.targets[right.first + i]) return kInfinity;
            largest = greater(largest, fabs(rows.weights[left.first + i] / rows.weights[right.first + i] - 1));
          }
          return largest;
        };
        const auto worst_match = [&](Index from, Index in) {
          double worst = 0;
          for (const Id choice : rows.choices_of(from)) {
            Range<Id> others = rows.choices_of(in);
            while (others.size() != 0 && item[others.first] != item[choice]) ++others.first;
            worst = greater(worst, others.size() == 0 ? kInfinity : difference(from, choice, in, others.first));
          }
          return worst;
        };
        return greater(worst_match(state, representative[block[state]]),
                       worst_match(representative[block[state]], state));
      });
}

/// Fills in the quotient's rows: the representatives' choices, without repeats.
void take_choices(Executor& exec, const ChoicesView& rows, Span<const Word> item, Quotient& quotient) {
  const auto representative = quotient.representatives.view();
  Set kept_choices = Set::zeros(exec, item.size);
  const Buffer<Index> first_choice =
      offsets_of(exec, representative.size, [=, kept = kept_choices.view()] SQUALL_DEVICE(Index block) {
        const Range<Id> choices = rows.choices_of(representative[block]);
        Index count = 0;
        for (const Id choice : choices) {
          Id first = choices.first;
          while (item[first] != item[choice]) ++first;
          count += kept[choice] = first == choice;
        }
        return count;
      });
  quotient.origin = members(exec, kept_choices);
  const auto origin = quotient.origin.view();
  Choices& result = quotient.choices;
  result.states = static_cast<Id>(representative.size);
  if (origin.size != representative.size) {
    result.first_choice = narrowed(exec, first_choice);
  }
  result.first_entry =
      offsets_of(exec, origin.size, [=] SQUALL_DEVICE(Index i) { return rows.entries_of(origin[i]).size(); });
  result.targets = Buffer<Id>(exec, result.first_entry.total());
  result.weights = Buffer<double>(exec, result.targets.size());
  for_each(exec, origin.size,
           [=, first = result.first_entry.view(), targets = result.targets.view(),
            weights = result.weights.plain().view()] SQUALL_DEVICE(Index i) {
             Index to = first[i];
             for (const Index entry : rows.entries_of(origin[i])) {
               targets[to] = rows.targets[entry];
               weights[to++] = rows.weights[entry];
             }
           });
}

}  // namespace

std::optional<Quotient> markov_quotient(Executor& exec, const StateSpace& space, const Observations& observations,
                                        Word seed) {
  const ChoicesView model = space.choices.view();
  Buffer<Residue> weights(exec, model.weights.size);
  exec.for_shares(space.choices.choices(), ExactWeights{model, space.rates, weights.view()});
  const Buffer<Observed> all_observed = list_observed(exec, observations);
  const auto observed = all_observed.view();
  Buffer<Word> hashes(exec, space.choices.choices());
  for_each(exec, model.states, [=, out = hashes.view()] SQUALL_DEVICE(Index state) {
    for (const Id choice : model.choices_of(state)) {
      Word hash = seed;
      for (Index i = 0; i < observed.size; ++i)
        hash = mix_bits(mix_bits(hash) + bits_of(observed[i].of(state, choice)));
      out[choice] = hash;
    }
  });
  const Signatures signatures{model, weights.view(), hashes.view(), seed};
  Quotient quotient = number_blocks(exec, refine(exec, Graph(exec, space.choices), signatures));

  const auto block = quotient.block_of_state.view();
  const Buffer<Word> items = tabulate<Word>(
      exec, hashes.size(), [=] SQUALL_DEVICE(Index choice) { return signatures.item_of_choice(choice, block); });
  const Choices lumped = lump(exec, space, block);
  // Equal fractions give doubles that differ by rounding alone. Whatever is seen goes into the quotient's error, so
  // that bounds computed on the quotient hold for the model.
  const double mismatch = largest_mismatch(exec, lumped.view(), items.view(), observed, quotient);
  if (!(mismatch <= 4 * lumped.error)) return std::nullopt;
  take_choices(exec, lumped.view(), items.view(), quotient);
  quotient.choices.error = lumped.error + mismatch + 2 * kRounding;
  return quotient;
}

}  // namespace squall::kernels::SQUALL_BACKEND
