// The equations behind a query: x[row] = the best, over the row's choices, of constant + sum of weight * x[target].
#pragma once

#include "kernels/executor/executor.hpp"
#include "kernels/matrix/choices.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Where the numbers of a System come from.
struct Provenance {
  Buffer<Id> states{};  ///< The unknown states in the order of their rows, those of one row side by side.
  // Where what each of these brings starts:
  Buffer<Index> first_choice{};
  Buffer<Index> first_entry{};
};

struct System {
  /// Rows take the place of states. The weights of a choice are probabilities, and with its `leak` they sum to 1.
  /// `rows.error` covers the constants and leaks too.
  Choices rows;
  Reals constant;
  /// The probability of stepping to a state whose value is known.
  Reals leak;
  /// The model's choice behind each choice, or kNone for one that stays in an end component. Only if asked for.
  Buffer<Id> origin;
  Buffer<Id> row_of_state;  ///< kNone for a state whose value is known.
  /// Where each layer's rows start, with one more element; and the layer's number.
  Buffer<Id> first_row;
  Buffer<Id> layer_number;
  /// If the recipe has depths: where each band starts, with one more element. A band is a layer's rows of one depth.
  Buffer<Id> band_start{};
  Provenance provenance{};  ///< Kept only if the recipe is refillable.
};

enum class Loops {
  /// A choice is repeated until it leaves its row, and a choice that never does is dropped.
  Remove,
  Keep,
  /// Weights are rates, and a loop tops each row up to `Recipe::uniform_rate`.
  Uniformise,
};

/// How to derive a System from a model. An empty span means that there is no such thing.
struct Recipe {
  Span<const Flag> unknown{};
  /// The states outside `unknown` with value 1; the others have value 0.
  Span<const Flag> one{};
  /// In place of `one`: the states outside `unknown` have these lower bounds as their values.
  Span<const Bounds> known{};
  /// For each choice: what a step earns, or with `rates` a unit of time.
  Span<const double> reward{};
  bool rates = false;
  Span<const Flag> blocked{};
  /// The end components that become one row each, as in EndComponents::component. Block their own choices.
  Span<const Id> merged{};
  /// By the lowest state of a merged component: the value of staying in it for ever.
  Span<const double> stay{};
  /// Rows are ordered by this, and otherwise keep their order or reverse it.
  Span<const Id> layer{};
  /// If given, the rows of a layer go from the deepest to the shallowest.
  Span<const Id> depth{};
  bool reversed = false;
  Loops loops = Loops::Remove;
  double uniform_rate = 0;
  bool with_origin = false;
  bool refillable = false;
};

System make_system(Executor& exec, const Choices& model, const Recipe& recipe);

/// Works the numbers out again, after the model's weights or the recipe's rewards have changed.
void refill_system(Executor& exec, const Choices& model, const Recipe& recipe, System& system);

}  // namespace squall::kernels::SQUALL_BACKEND
