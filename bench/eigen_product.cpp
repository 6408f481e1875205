#include <Eigen/SparseCore>

#include "bench/product.hpp"

namespace squall::bench {
namespace {

/// Eigen spreads a row-major product over the OpenMP threads.
class EigenProduct final : public Product {
 public:
  explicit EigenProduct(const Matrix& matrix)
      : matrix_(matrix.rows(), matrix.rows(), std::ssize(matrix.values), matrix.first_entry.data(),
                matrix.columns.data(), matrix.values.data()),
        x_(input_vector(matrix.rows())),
        y_(x_.size()) {}

  void multiply(int times) override {
    Eigen::Map<Eigen::VectorXd> y(y_.data(), std::ssize(y_));
    for (int i = 0; i < times; ++i)
      y.noalias() = matrix_ * Eigen::Map<const Eigen::VectorXd>(x_.data(), std::ssize(x_));
  }
  std::vector<double> result() override { return y_; }

 private:
  Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>> matrix_;
  std::vector<double> x_;
  std::vector<double> y_;
};

}  // namespace

std::unique_ptr<Product> eigen_product(const Matrix& matrix) { return std::make_unique<EigenProduct>(matrix); }

}  // namespace squall::bench
