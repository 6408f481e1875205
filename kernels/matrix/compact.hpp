// Stores large arrays in fewer bytes where that loses nothing. They can no longer be written after this.
#pragma once

#include "kernels/executor/executor.hpp"
#include "kernels/matrix/choices.hpp"

namespace squall::kernels::SQUALL_BACKEND {

void compact(Executor& exec, Reals& reals);
void compact(Executor& exec, Offsets& offsets);
void compact(Executor& exec, Choices& rows);

/// Offsets whose total fits an Id.
Buffer<Id> narrowed(Executor& exec, const Buffer<Index>& offsets);

// Plain copies.
Buffer<Index> expanded(Executor& exec, const Offsets& offsets);
Buffer<double> expanded(Executor& exec, const Reals& reals);

}  // namespace squall::kernels::SQUALL_BACKEND
