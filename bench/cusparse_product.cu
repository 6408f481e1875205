#include <cusparse.h>

#include <algorithm>
#include <stdexcept>

#include "bench/product.hpp"
#include "kernels/executor/cuda_executor.cuh"

namespace squall::bench {
namespace {

using kernels::Buffer;

constexpr int kSliceRows = 32;
constexpr double kOne = 1;
constexpr double kZero = 0;

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

/// `first_entry` then holds where each slice starts. Padding has the column -1.
Matrix to_sliced_ell(const Matrix& matrix) {
  Matrix sliced;
  for (int first = 0; first < matrix.rows(); first += kSliceRows) {
    const int last = std::min(first + kSliceRows, matrix.rows());
    int longest = 0;
    for (int row = first; row < last; ++row)
      longest = std::max(longest, matrix.first_entry[row + 1] - matrix.first_entry[row]);
    const int start = sliced.first_entry.back();
    sliced.first_entry.push_back(start + longest * kSliceRows);
    sliced.columns.resize(sliced.first_entry.back(), -1);
    sliced.values.resize(sliced.first_entry.back(), 0);
    for (int row = first; row < last; ++row) {
      for (int entry = matrix.first_entry[row], slot = start + row - first; entry < matrix.first_entry[row + 1];
           ++entry, slot += kSliceRows) {
        sliced.columns[slot] = matrix.columns[entry];
        sliced.values[slot] = matrix.values[entry];
      }
    }
  }
  return sliced;
}

class CusparseProduct final : public Product {
 public:
  CusparseProduct(const Matrix& matrix, const Matrix& stored, bool sliced_ell)
      : exec_(monitor_, 0),
        offsets_(exec_, stored.first_entry),
        columns_(exec_, stored.columns),
        values_(exec_, stored.values),
        x_(exec_, input_vector(matrix.rows())),
        y_(exec_, matrix.rows()) {
    const int rows = matrix.rows();
    check(cusparseCreate(&handle_));
    check(sliced_ell
              ? cusparseCreateSlicedEll(&matrix_, rows, rows, std::ssize(matrix.values), std::ssize(stored.values),
                                        kSliceRows, offsets_.view().data, columns_.view().data, values_.view().data,
                                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F)
              : cusparseCreateCsr(&matrix_, rows, rows, std::ssize(matrix.values), offsets_.view().data,
                                  columns_.view().data, values_.view().data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    check(cusparseCreateDnVec(&in_, rows, x_.view().data, CUDA_R_64F));
    check(cusparseCreateDnVec(&out_, rows, y_.view().data, CUDA_R_64F));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    scratch_ = Buffer<char>(exec_, bytes + 1);
    exec_.wait();
    if (!sliced_ell) call(cusparseSpMV_preprocess, scratch_.view().data);
  }

  ~CusparseProduct() override {
    cusparseDestroyDnVec(out_);
    cusparseDestroyDnVec(in_);
    cusparseDestroySpMat(matrix_);
    cusparseDestroy(handle_);
  }

  void multiply(int times) override {
    for (int i = 0; i < times; ++i) call(cusparseSpMV, scratch_.view().data);
    kernels::gpu::check(cudaDeviceSynchronize());
  }
  std::vector<double> result() override { return y_.to_host(); }

 private:
  template <class Function, class Last>
  void call(Function function, Last last) {
    check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne, matrix_, in_, &kZero, out_, CUDA_R_64F,
                   CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  kernels::Monitor monitor_;
  kernels::gpu::Executor exec_;
  Buffer<int> offsets_;
  Buffer<int> columns_;
  Buffer<double> values_;
  Buffer<double> x_;
  Buffer<double> y_;
  Buffer<char> scratch_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t matrix_ = nullptr;
  cusparseDnVecDescr_t in_ = nullptr;
  cusparseDnVecDescr_t out_ = nullptr;
};

}  // namespace

std::unique_ptr<Product> cusparse_product(const Matrix& matrix, bool sliced_ell) {
  if (sliced_ell) return std::make_unique<CusparseProduct>(matrix, to_sliced_ell(matrix), true);
  return std::make_unique<CusparseProduct>(matrix, matrix, false);
}

}  // namespace squall::bench
