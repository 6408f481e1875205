#pragma once

#include <string>
#include <vector>

namespace squall::bench {

/// A square matrix in compressed sparse rows, each summing to 1.
struct Matrix {
  std::vector<int> first_entry{0};
  std::vector<int> columns;
  std::vector<double> values;

  [[nodiscard]] int rows() const { return static_cast<int>(first_entry.size()) - 1; }
};

/// "lattice":   like a network of queues; near columns, and few distinct values.
/// "scattered": random columns, and few distinct values.
/// "distinct":  the lattice's columns, and a value of its own for each entry.
/// "skewed":    the lattice, with one row in 1,000 a hundred times as long.
inline const std::vector<std::string> kMatrixKinds{"lattice", "scattered", "distinct", "skewed"};

/// The reference holds until the next call.
const Matrix& generated_matrix(const std::string& kind, int rows);

/// The vector that every product is taken with.
std::vector<double> input_vector(int rows);

/// Whether `y` is the product with input_vector, up to rounding.
bool is_product(const Matrix& matrix, const std::vector<double>& y);

}  // namespace squall::bench
