#pragma once

#include "kernels/executor/executor.hpp"
#include "kernels/matrix/choices.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// Applies merge_row to each choice. Returns the most entries that one choice lost.
/// The rows must not be compact yet.
double merge_targets(Executor& exec, Choices& rows);

}  // namespace squall::kernels::SQUALL_BACKEND
