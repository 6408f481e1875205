// The solvers' own Bellman step, in a loop that stays on the device as theirs do.
#include "bench/product.hpp"

#include "kernels/matrix/bellman.hpp"

namespace squall::bench::SQUALL_BACKEND {
namespace {

using namespace kernels;
using namespace kernels::SQUALL_BACKEND;

struct Repeat {
  using State = Index;
  static constexpr Index kGrain = kSweepGrain;

  SegmentsView matrix;
  const double* x;
  double* y;

  [[nodiscard]] SQUALL_DEVICE Index width(const State& left) const {
    return left == 0 ? 0 : sweep_width(matrix, {0, matrix.rows});
  }
  SQUALL_DEVICE void round(State& /*left*/, Share share) const {
    bellman_sweep(matrix, Previous<double>{x}, false, {0, matrix.rows}, share,
                  [out = y](Id row, double value) { out[row] = value; });
  }
  SQUALL_DEVICE static void advance(State& left) { --left; }
};

class SquallProduct final : public Product {
 public:
  SquallProduct(const Matrix& matrix, Layout layout) : exec_(monitor_, 0), y_(exec_, matrix.rows()) {
    system_.rows.states = matrix.rows();
    system_.rows.first_entry = {exec_, std::vector<Index>(matrix.first_entry.begin(), matrix.first_entry.end())};
    system_.rows.targets = {exec_, std::vector<Id>(matrix.columns.begin(), matrix.columns.end())};
    system_.rows.weights = {exec_, matrix.values};
    system_.constant = Buffer<double>::zeros(exec_, matrix.rows());
    segments_ = make_segments(exec_, system_, layout);
    std::vector<double> x = input_vector(matrix.rows());
    x.push_back(1);
    x_ = {exec_, x};
  }

  void multiply(int times) override { exec_.run(Repeat{segments_.view, x_.view().data, y_.view().data}, times); }
  std::vector<double> result() override { return y_.to_host(); }

 private:
  Monitor monitor_;
  Executor exec_;
  System system_;
  Segments segments_;
  Buffer<double> x_;
  Buffer<double> y_;
};

}  // namespace

std::unique_ptr<Product> squall_product(const Matrix& matrix, Layout layout) {
  return std::make_unique<SquallProduct>(matrix, layout);
}

}  // namespace squall::bench::SQUALL_BACKEND
