#pragma once

#include "kernels/analysis/unknowns.hpp"

namespace squall::kernels::SQUALL_BACKEND {

Answer answer_question(const Analysis& analysis);

}  // namespace squall::kernels::SQUALL_BACKEND
