// Each way to take a matrix-vector product, behind one interface so that all are timed and checked alike.
#pragma once

#include <memory>
#include <squall/options.hpp>

#include "bench/generated_matrix.hpp"

namespace squall::bench {

class Product {
 public:
  virtual ~Product() = default;
  /// Returns when all are done.
  virtual void multiply(int times) = 0;
  virtual std::vector<double> result() = 0;
};

namespace cpu {
std::unique_ptr<Product> squall_product(const Matrix& matrix, Layout layout);
}  // namespace cpu

namespace gpu {
std::unique_ptr<Product> squall_product(const Matrix& matrix, Layout layout);
}  // namespace gpu

std::unique_ptr<Product> eigen_product(const Matrix& matrix);
std::unique_ptr<Product> cusparse_product(const Matrix& matrix, bool sliced_ell);

}  // namespace squall::bench
