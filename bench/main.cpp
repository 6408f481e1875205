#include <benchmark/benchmark.h>

#include <functional>
#include <squall/squall.hpp>

#include "bench/product.hpp"
#include "bench/stages.hpp"

namespace squall::bench {
namespace {

using Maker = std::function<std::unique_ptr<Product>(const Matrix&)>;
using Makers = std::vector<std::pair<std::string, Maker>>;

void time_product(benchmark::State& state, const std::string& kind, int rows, const Maker& make) {
  constexpr int kBatch = 10;
  const Matrix& matrix = generated_matrix(kind, rows);
  const auto product = make(matrix);
  product->multiply(1);
  if (!is_product(matrix, product->result())) return state.SkipWithError("the product is wrong");
  while (state.KeepRunningBatch(kBatch)) product->multiply(kBatch);
  state.SetItemsProcessed(state.iterations() * std::ssize(matrix.values));
}

template <class Make>
void register_products(const std::string& device, int rows, const Make& squall_product, Makers makers) {
  for (const auto& [name, layout] :
       {std::pair{"csr", Layout::Csr}, {"16", Layout::Segments16}, {"32", Layout::Segments32}}) {
    makers.emplace_back(std::string("squall-") + name,
                        [=, layout = layout](const Matrix& matrix) { return squall_product(matrix, layout); });
  }
  for (const std::string& kind : kMatrixKinds) {
    for (const auto& [name, make] : makers) {
      std::string title = "product/";
      title.append(device).append("/").append(kind).append("/").append(name);
      benchmark::RegisterBenchmark(title.c_str(), time_product, kind, rows, make)
          ->Iterations(100)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace
}  // namespace squall::bench

int main(int argc, char** argv) {
  using namespace squall::bench;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  register_products("cpu", 2'000'000, &cpu::squall_product, {{"eigen", eigen_product}});
  register_stages(squall::Device::Cpu);
#ifdef SQUALL_BENCH_GPU
  if (squall::gpu_available()) {
    register_products("gpu", 10'000'000, &gpu::squall_product,
                      {{"cusparse-csr", [](const Matrix& matrix) { return cusparse_product(matrix, false); }},
                       {"cusparse-sell", [](const Matrix& matrix) { return cusparse_product(matrix, true); }}});
    register_stages(squall::Device::Gpu);
  }
#endif
  benchmark::RunSpecifiedBenchmarks();
}
