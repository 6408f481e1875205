// The matrix exponential by scaling and squaring. The diagonal is first shifted so that nothing is ever subtracted.
#include "tests/support/transient_oracle.hpp"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <cstddef>

namespace squall::test {
namespace {

using Real = boost::multiprecision::number<boost::multiprecision::cpp_bin_float<60>, boost::multiprecision::et_off>;
using Matrix = std::vector<std::vector<Real>>;

Real to_real(const Rational& number) { return Real(numerator(number)) / Real(denominator(number)); }

/// Drops the last digits, so that a value which a double holds exactly comes out as that.
Rational to_rational(const Real& number) {
  constexpr double kTiniest = 1e-300;
  if (number.is_zero()) return {};
  const auto high = number.convert_to<double>();
  if (high < kTiniest) return Rational(kTiniest);
  const auto low = (number - Real(high)).convert_to<double>();
  return Rational(high) + Rational(std::abs(low) < 1e-35 * high ? 0.0 : low);
}

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result(left.size(), std::vector<Real>(left.size()));
  for (std::size_t row = 0; row < left.size(); ++row) {
    for (std::size_t via = 0; via < left.size(); ++via) {
      for (std::size_t column = 0; column < left.size(); ++column) {
        if (!right[via][column].is_zero()) result[row][column] += left[row][via] * right[via][column];
      }
    }
  }
  return result;
}

void scale(Matrix& matrix, const Real& factor) {
  for (auto& row : matrix) {
    for (Real& entry : row) entry *= factor;
  }
}

/// By Horner's rule, for a matrix whose rows sum to less than 1/256.
Matrix exponential_series(const Matrix& matrix) {
  constexpr int kTerms = 24;
  Matrix sum(matrix.size(), std::vector<Real>(matrix.size()));
  for (int term = kTerms; term > 0; --term) {
    sum = product(sum, matrix);
    scale(sum, Real(1) / Real(term));
    for (std::size_t row = 0; row < sum.size(); ++row) sum[row][row] += Real(1);
  }
  return sum;
}

}  // namespace

Values transient_oracle(const std::vector<Distribution>& rates, const Values& at_end, const Values& reward_rates,
                        const Rational& time) {
  // One more state, which never changes, pays the rewards.
  const std::size_t payer = rates.size();
  const Values ones(payer, Rational(1));
  Rational shift(1);
  for (const auto& row : rates) shift += expectation(row, ones);
  Matrix matrix(payer + 1, std::vector<Real>(payer + 1));
  for (std::size_t state = 0; state < payer; ++state) {
    matrix[state][state] = to_real(shift - expectation(rates[state], ones));
    for (const auto& [target, rate] : rates[state]) matrix[state][target] += to_real(rate);
    matrix[state][payer] = to_real(reward_rates[state]);
  }
  matrix[payer][payer] = to_real(shift);

  int halvings = 0;
  Rational instant = time;
  for (; instant * shift > ratio(1, 256); ++halvings) instant /= Rational(2);
  scale(matrix, to_real(instant));
  matrix = exponential_series(matrix);
  scale(matrix, Real(1) / matrix[payer][payer]);  // Undoes the shift.
  for (; halvings > 0; --halvings) matrix = product(matrix, matrix);

  Values values;
  for (std::size_t state = 0; state < payer; ++state) {
    Real sum = matrix[state][payer];
    for (std::size_t target = 0; target < payer; ++target) sum += matrix[state][target] * to_real(at_end[target]);
    values.push_back(to_rational(sum));
  }
  return values;
}

}  // namespace squall::test
