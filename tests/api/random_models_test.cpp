// Seeded random models, against the sequential oracles.

#include <fmt/format.h>

#include <cmath>

#include "tests/support/bounds.hpp"
#include "tests/support/device_test.hpp"
#include "tests/support/graph_oracle.hpp"
#include "tests/support/random_query.hpp"

namespace squall::test {
namespace {

/// Calls `test(random, shape)` for DTMCs and MDPs, narrow and wide, and stops at the first seed that fails.
template <class Test>
void for_each_seed(int usual_count, ModelShape shape, const Test& test) {
  for (int seed = 0; seed < case_count(usual_count) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    shape.type = seed % 2 == 0 ? ModelType::Dtmc : ModelType::Mdp;
    shape.wide = seed % 3 == 2;
    test(random, shape);
  }
}

template <class Test>
void for_random_problems(int usual_count, const ModelShape& shape, const Test& test) {
  for_each_seed(usual_count, shape, [&](Random& random, const ModelShape& varied) {
    const auto problem = random_until_problem(random, varied);
    SCOPED_TRACE(problem.model.text);
    EXPECT_NO_THROW(test(problem));
  });
}

void expect_size(const ModelSize& found, const ModelSize& expected) {
  EXPECT_EQ(found.type, expected.type);
  EXPECT_EQ(found.states, expected.states);
  EXPECT_EQ(found.choices, expected.choices);
  EXPECT_EQ(found.transitions, expected.transitions);
  EXPECT_EQ(found.deadlocks, expected.deadlocks);
}

void expect_structure(const RandomModel& model, const Options& options) {
  const auto parsed = parse_model(model.text);
  const auto explored = explore(parsed, options);
  EXPECT_EQ(explored.device, options.device);
  expect_size(explored.model, model.space.size);
  const auto decomposed = decompose(parsed, options);
  expect_size(decomposed.model, model.space.size);
  EXPECT_EQ(decomposed.sccs, scc_oracle(model.space.choices).size());
  EXPECT_EQ(decomposed.bottom_sccs, bottom_scc_oracle(model.space.choices).size());
  EXPECT_EQ(decomposed.mecs, mec_oracle(model.space.choices).size());
}

void expect_random_structures(int usual_count, const ModelShape& shape, const Options& options) {
  for_each_seed(usual_count, shape, [&](Random& random, const ModelShape& varied) {
    const auto model = random_model(random, varied);
    SCOPED_TRACE(model.text);
    EXPECT_NO_THROW(expect_structure(model, options));
  });
}

/// With `given_up`, an MDP may miss the precision. Such queries are counted there, and any bounds must still hold.
void expect_answers(const RandomProblem& problem, const Options& options, int* given_up = nullptr) {
  const auto& [model, solved] = problem;
  Query query;
  for (const auto& entry : solved) query.formulas.push_back(entry.formula);
  const auto results = check(parse_model(model.text), query, options).results;
  ASSERT_EQ(results.size(), solved.size());
  for (std::size_t index = 0; index < solved.size(); ++index) {
    const Result& result = results[index];
    const Rational& exact = solved[index].exact;
    if (given_up != nullptr && model.description.type == ModelType::Mdp && result.error &&
        result.error->failure() == Failure::GaveUp) {
      ++*given_up;
      EXPECT_TRUE(std::isnan(result.lower) || hold({result.lower, result.upper}, Exact{exact}));
    } else {
      EXPECT_TRUE(encloses(result, exact, options.precision));
    }
  }
}

SQUALL_DEVICE_SUITE(RandomModels);

TEST_P(RandomModels, SmallStateSpacesMatchTheOracles) {
  expect_random_structures(240, {.max_states = 100, .several_initial_states = true}, options());
}

TEST_P(RandomModels, LargerStateSpacesMatchTheOracles) {
  expect_random_structures(18, {.min_states = 500, .max_states = 3000, .several_initial_states = true}, options());
}

TEST_P(RandomModels, BoundsHoldTheExactValueAtEachPrecision) {
  for_random_problems(60, {.min_states = 4, .max_states = 30}, [](const RandomProblem& problem) {
    auto chosen = options();
    for (const double precision : {1e-2, 1e-6, 1e-10}) {
      chosen.precision = precision;
      expect_answers(problem, chosen);
    }
  });
}

TEST_P(RandomModels, BoundsHoldTheExactValueForEachMethodAndLayout) {
  // More states than one segment holds.
  for_random_problems(18, {.min_states = 36, .max_states = 72}, [](const RandomProblem& problem) {
    auto chosen = options();
    for (const auto method : {Method::Auto, Method::Jacobi, Method::GaussSeidel}) {
      for (const auto layout : {Layout::Auto, Layout::Csr, Layout::Segments16, Layout::Segments32}) {
        SCOPED_TRACE(fmt::format("method {}, layout {}", static_cast<int>(method), static_cast<int>(layout)));
        chosen.method = method;
        chosen.layout = layout;
        expect_answers(problem, chosen);
      }
    }
  });
}

TEST_P(RandomModels, BoundsHoldTheExactValueOfStiffModels) {
  int given_up = 0;
  for_random_problems(40, {.min_states = 4, .max_states = 20, .stiff = true},
                      [&](const RandomProblem& problem) { expect_answers(problem, options(), &given_up); });
  EXPECT_LE(given_up, case_count(40) / 1000);
  RecordProperty("given_up", given_up);
}

TEST_P(RandomModels, ThresholdsNearTheExactValueAreDecided) {
  for_random_problems(20, {.min_states = 4, .max_states = 20}, [](const RandomProblem& problem) {
    const auto parsed = parse_model(problem.model.text);
    for (const auto& [formula, exact] : problem.queries) {
      // A threshold speaks of every strategy: an upper one of the maximum, a lower one of the minimum.
      const bool upper = formula.starts_with("Pmax");
      for (const double factor : {0.999, 1.001}) {
        const double threshold = exact.convert_to<double>() * factor;
        if (threshold <= 0 || threshold >= 1) continue;
        const auto bounded =
            fmt::format("P{}{:.20f} {}", upper ? "<=" : ">=", threshold, formula.substr(formula.find('[')));
        EXPECT_EQ(check(parsed, bounded, options()).truth, upper == (factor > 1)) << bounded;
      }
    }
  });
}

}  // namespace
}  // namespace squall::test
