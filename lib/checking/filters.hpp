#pragma once

#include "lib/checking/evaluator.hpp"

namespace squall::checking {

/// Whether the formula is a filter that lists values.
bool is_print(const parser::Expression& formula);

/// The states that a filter selects. Throws InvalidInput if there are none, or several where it needs one.
States filtered_states(Evaluator& evaluator, const parser::Expression& filter);

/// The value of `filter(...)` in each of the `states`.
Values evaluate_filter(Evaluator& evaluator, const parser::Expression& filter, const States& states);

/// Applies an operation that takes any number of operands.
Bounds fold(parser::Op op, std::span<const Bounds> values);

}  // namespace squall::checking
