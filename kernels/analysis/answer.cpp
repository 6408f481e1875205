#include "kernels/analysis/answer.hpp"

#include <squall/error.hpp>

#include "kernels/analysis/reachability.hpp"

namespace squall::kernels::SQUALL_BACKEND {

Answer answer_question(const Analysis& analysis) {
  const Question& question = analysis.question;
  if (question.quantity != Quantity::Until || question.to || question.from.value != 0) {
    throw Unsupported("only unbounded reachability can be checked yet");
  }
  return reachability(analysis);
}

}  // namespace squall::kernels::SQUALL_BACKEND
