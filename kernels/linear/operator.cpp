#include "kernels/linear/operator.hpp"

#include "kernels/linear/relax_rows.hpp"
#include "kernels/matrix/caller_rows.hpp"
#include "kernels/matrix/compact.hpp"
#include "kernels/matrix/merge_targets.hpp"

#ifdef __CUDACC__
#include "kernels/linear/cusparse.cuh"
#endif

namespace squall::kernels::SQUALL_BACKEND {
namespace {

struct Multiply {
  static constexpr bool kFewRegisters = true;

  SegmentsView matrix;
  const double* x;
  double* y;

  SQUALL_DEVICE void operator()(Share share) const {
    bellman_sweep(matrix, Previous<double>{x}, false, {0, matrix.rows}, share,
                  [out = y](Id row, double product) { out[row] = product; });
  }
};

/// Reads `next` where it is sure to be written: in an earlier part, or in the rows that this thread has just done.
struct Freshest {
  const double* x;
  const double* next;
  Id part_first;

  [[nodiscard]] SQUALL_DEVICE const double& at(Id column, Range<Id> own) const {
    const bool earlier = column < part_first;
    const bool mine = !kOnGpu && column - own.first < own.size();
    return (earlier | mine ? next : x)[column];
  }
};

struct RelaxByParts {
  struct State {
    double largest;
    Id first;
  };
  static constexpr Index kGrain = kSweepGrain;

  SegmentsView matrix;
  Relaxation step;
  Id least;

  [[nodiscard]] SQUALL_DEVICE Range<Id> part(const State& state) const {
    return part_from(state.first, {0, matrix.rows}, least);
  }
  [[nodiscard]] SQUALL_DEVICE Index width(const State& state) const { return sweep_width(matrix, part(state)); }
  SQUALL_DEVICE void round(State& state, Share share) const {
    relax_rows(matrix, Freshest{step.x, step.next, state.first}, step, part(state), share, state.largest);
  }
  SQUALL_DEVICE void advance(State& state) const { state.first = part(state).last; }
};

Index entries_left_in_system(Executor& exec, const SegmentsView& matrix) {
  return sum(exec, matrix.rows, [=] SQUALL_DEVICE(Index row) {
    return matrix.is_long(static_cast<Id>(row)) ? matrix.system.entries_of(row).size() : 0;
  });
}

class SegmentsOperator final : public Operator {
 public:
  SegmentsOperator(Executor& exec, const System& system, Layout layout)
      : exec_(exec), segments_(make_segments(exec, system, layout)), matrix_(segments_.view) {}

  [[nodiscard]] Index bytes() const override {
    return 8 * (matrix_.first_slot.size + matrix_.values.size) + 4 * (matrix_.long_rows.size + matrix_.columns.size) +
           2 * matrix_.codes.size +
           (matrix_.system.weights.codes == nullptr ? 12 : 6) * entries_left_in_system(exec_, matrix_);
  }
  void multiply(const double* x, double* y, int times) override {
    for (int i = 0; i < times; ++i) exec_.for_shares(width(), Multiply{matrix_, x, y}, kSweepGrain);
  }
  double relax(const Relaxation& step) override {
    auto largest = Buffer<double>::zeros(exec_, 1);
    exec_.for_shares(width(), RelaxAll{matrix_, step, largest.view()}, kSweepGrain);
    return largest.read(0);
  }
  double relax_in_order(const Relaxation& step) override {
    // One part would keep a GPU busiest on a small matrix, but that is Jacobi's method.
    const Id least = lesser(exec_.saturation(), matrix_.rows / kLeastParts + 1);
    return exec_.run(RelaxByParts{matrix_, step, least}, {0, 0}).largest;
  }

 private:
  static constexpr Id kLeastParts = 16;

  [[nodiscard]] Index width() const { return sweep_width(matrix_, {0, matrix_.rows}); }

  Executor& exec_;
  Segments segments_;
  const SegmentsView& matrix_;
};

Buffer<int> narrow_offsets(Executor& exec, const Choices& rows) {
  if (rows.targets.size() > std::numeric_limits<int>::max())
    throw Unsupported("error: cuSPARSE and Eigen are used with 32-bit offsets, too few for this matrix");
  return tabulate<int>(exec, rows.first_entry.size(),
                       [first = rows.first_entry.view()] SQUALL_DEVICE(Index row) { return first[row]; });
}

class LibraryOperator final : public Operator {
 public:
  LibraryOperator(Executor& exec, const Choices& rows, const LibraryMaker& make)
      : exec_(exec),
        first_entry_(narrow_offsets(exec, rows)),
        values_(expanded(exec, rows.weights)),
        scratch_(exec, rows.states) {
    exec.wait();
    library_ = make({static_cast<int>(rows.states), static_cast<int>(rows.targets.size()), first_entry_.view().data,
                     reinterpret_cast<const int*>(rows.targets.view().data), values_.view().data});
  }

  [[nodiscard]] Index bytes() const override { return library_->bytes(); }
  void multiply(const double* x, double* y, int times) override {
    exec_.wait();
    for (int i = 0; i < times; ++i) library_->multiply(x, y);
    library_->wait();
  }
  double relax(const Relaxation& step) override {
    const auto product = scratch_.view();
    multiply(step.x, product.data, 1);
    return maximum(exec_, product.size, [=] SQUALL_DEVICE(Index row) { return step(row, product[row]); });
  }
  /// next = x + (lower triangle)^-1 (b - A x).
  double relax_in_order(const Relaxation& step) override {
    const auto residual = scratch_.view();
    multiply(step.x, residual.data, 1);
    const double largest = maximum(exec_, residual.size, [=] SQUALL_DEVICE(Index row) {
      return magnitude(residual[row] = step.b[row] - residual[row]);
    });
    library_->solve_lower(residual.data, step.next);
    library_->wait();
    for_each(exec_, residual.size, [=] SQUALL_DEVICE(Index row) { step.next[row] += step.x[row]; });
    return largest;
  }

 private:
  Executor& exec_;
  Buffer<int> first_entry_;
  Buffer<double> values_;
  Buffer<double> scratch_;
  std::unique_ptr<Library> library_;
};

}  // namespace

System load_square(Executor& exec, const MatrixView& matrix) {
  System system;
  system.rows = load_rows(exec, matrix, matrix.rows());
  merge_targets(exec, system.rows);
  compact(exec, system.rows);
  system.constant = Buffer<double>::zeros(exec, system.rows.states);
  return system;
}

std::unique_ptr<Operator> make_operator(Executor& exec, const System& system, Storage storage,
                                        [[maybe_unused]] const LibraryMaker& eigen) {
  const auto ours = [&](Layout layout) { return std::make_unique<SegmentsOperator>(exec, system, layout); };
  if (storage == Storage::Auto) return ours(Layout::Auto);
  if (storage == Storage::Csr) return ours(Layout::Csr);
  if (storage == Storage::Segments16) return ours(Layout::Segments16);
  if (storage == Storage::Segments32) return ours(Layout::Segments32);
#ifdef __CUDACC__
  return std::make_unique<LibraryOperator>(exec, system.rows,
                                           [&](const NarrowRows& rows) { return make_cusparse(exec, rows, storage); });
#else
  if (storage != Storage::Eigen) throw InvalidInput("error: cuSPARSE runs only on the GPU");
  return std::make_unique<LibraryOperator>(exec, system.rows, eigen);
#endif
}

}  // namespace squall::kernels::SQUALL_BACKEND
