#pragma once

#include <string>
#include <vector>

#include "tests/support/random_model.hpp"

namespace squall::test {

struct SolvedQuery {
  std::string formula;
  Rational exact;  ///< In the initial state.
};

struct RandomProblem {
  RandomModel model;
  std::vector<SolvedQuery> queries;
};

/// A model with `F` and `U` queries, minimum and maximum ones on an MDP. Most random goals are reached surely or
/// never, so only the first query is arbitrary; at least one follows whose probability lies strictly between.
RandomProblem random_until_problem(Random& random, const ModelShape& shape);

}  // namespace squall::test
