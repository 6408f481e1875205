#include "tests/support/random_query.hpp"

#include <fmt/format.h>

#include "tests/support/exact_oracle.hpp"

namespace squall::test {
namespace {

std::vector<SolvedQuery> random_until_queries(Random& random, const RandomModel& model) {
  constexpr int kAttempts = 12;
  constexpr std::size_t kEnough = 3;
  const auto& space = model.space;
  std::vector<SolvedQuery> queries;
  for (int attempt = 0; attempt < kAttempts && queries.size() < kEnough; ++attempt) {
    const auto goal = random_region(random, model);
    const auto stay = negation(random_region(random, model));
    const bool eventually = random.one_in(3);
    const auto optimum = random.one_in(2) ? Optimum::Min : Optimum::Max;
    const auto allowed = eventually ? StateSet(space.states.size(), true) : space.satisfying(stay);
    const auto exact = until_oracle(space.choices, allowed, space.satisfying(goal), optimum).front();
    if (attempt > 0 && (exact <= Rational(0) || exact >= Rational(1))) continue;

    const char* suffix = optimum == Optimum::Min ? "min" : "max";
    queries.push_back({fmt::format("P{}=? [ {} {} ]", model.description.type == ModelType::Mdp ? suffix : "",
                                   eventually ? "F" : stay.text + " U", goal.text),
                       exact});
  }
  return queries;
}

}  // namespace

RandomProblem random_until_problem(Random& random, const ModelShape& shape) {
  while (true) {
    const auto model = random_model(random, shape);
    const auto queries = random_until_queries(random, model);
    if (queries.size() > 1) return {model, queries};
  }
}

}  // namespace squall::test
