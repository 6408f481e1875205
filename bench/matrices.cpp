#include "bench/matrices.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "bench/jobs.hpp"
#include "bench/registration.hpp"
#include "lib/linear/eigen.hpp"

namespace squall::bench {
namespace {

using Vector = std::vector<double>;

constexpr int kBatch = 50;
constexpr int kTimedBatches = 2;

/// A matrix and an input, with what a plain loop makes of them.
struct Case {
  explicit Case(SparseMatrix made) : matrix(std::move(made)), input(matrix.rows()) {
    std::ranges::generate(
        input, [random = std::mt19937_64(2)]() mutable { return std::uniform_real_distribution(0.5, 1.0)(random); });
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      double total = 0;
      double size = 0;
      for (auto entry = matrix.first_entry[row]; entry < matrix.first_entry[row + 1]; ++entry) {
        total += matrix.values[entry] * input[matrix.columns[entry]];
        size += std::abs(matrix.values[entry]);
      }
      product.push_back(total);
      // Two sweeps from 0 give 2 b - A b.
      two_sweeps.push_back(2 * input[row] - total);
      tolerance.push_back(1e-12 * (size + 1));
    }
  }

  [[nodiscard]] bool agree(const Vector& found, const Vector& expected) const {
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      if (!(std::abs(found[row] - expected[row]) <= tolerance[row])) return false;
    }
    return true;
  }

  SparseMatrix matrix;
  Vector input;
  Vector product;
  Vector two_sweeps;
  Vector tolerance;
};

const Case& case_named(const std::string& name, const std::function<SparseMatrix()>& make) {
  static std::string last_name;
  static std::unique_ptr<Case> last;
  if (!last || name != last_name) {
    last.reset();
    last = std::make_unique<Case>(make());
  }
  last_name = name;
  return *last;
}

void time_job(benchmark::State& state, const Case& on, Job& job, const Vector& after_two) {
  job.repeat(2);
  if (!on.agree(job.result(), after_two)) return state.SkipWithError("the result is wrong");
  while (state.KeepRunningBatch(kBatch)) job.repeat(kBatch);
  state.counters["rows"] = static_cast<double>(on.matrix.rows());
  state.counters["entries"] = static_cast<double>(on.matrix.values.size());
}

}  // namespace

void register_matrix(const std::string& name, const std::function<SparseMatrix()>& make, Device device) {
  const std::string place = fmt::format("{}/{}", device == Device::Gpu ? "gpu" : "cpu", name);
  const auto add = [&](std::string_view work, std::string_view variant, const auto& time) {
    register_timed(fmt::format("{}/{}/{}", work, place, variant), [=](benchmark::State& state) {
      time(state, case_named(place, make));
    })->Iterations(kTimedBatches * kBatch);
  };

  auto* product = cpu::product;
  auto* sweeps = cpu::sweeps;
#ifdef SQUALL_WITH_CUDA
  if (device == Device::Gpu) std::tie(product, sweeps) = std::pair(&gpu::product, &gpu::sweeps);
#endif
  for (const auto& [variant, storage] : {std::pair{"squall-csr", Storage::Csr},
                                         {"squall-16", Storage::Segments16},
                                         {"squall-32", Storage::Segments32},
                                         {"cusparse-csr", Storage::CusparseCsr},
                                         {"cusparse-csr2", Storage::CusparseCsr2},
                                         {"cusparse-ell", Storage::CusparseSlicedEll},
                                         {"eigen", Storage::Eigen}}) {
    if (device == Device::Gpu ? storage == Storage::Eigen : needs_gpu(storage)) continue;
    add("product", variant, [=, storage = storage](benchmark::State& state, const Case& on) {
      time_job(state, on, *product(on.matrix, on.input, storage, linear::eigen_library(0)), on.product);
    });
  }
  for (const auto& [variant, checker] : {std::pair{"device", Checker::Device}, {"host", Checker::Host}}) {
    add("termination", variant, [=, checker = checker](benchmark::State& state, const Case& on) {
      time_job(state, on, *sweeps(on.matrix, on.input, checker), on.two_sweeps);
    });
  }
}

}  // namespace squall::bench
