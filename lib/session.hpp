#pragma once

#include <squall/squall.hpp>

#include "kernels/engine.hpp"
#include "lib/lowering/lowered_model.hpp"

namespace squall {

/// One call's work on one model: it lowers the model, picks the device, explores, and keeps the times.
class Session {
 public:
  /// Throws InvalidInput for bad options. `stop` is as for LoweredModel.
  Session(const Model& model, const Options& options, const parser::ExpressionPtr& stop = {});

  void count();
  void build();

  // Valid after build().
  [[nodiscard]] kernels::Engine& engine() { return *engine_; }
  [[nodiscard]] const kernels::StateSpace& space() const { return *space_; }
  [[nodiscard]] const std::shared_ptr<const lowering::LoweredModel>& lowered() const { return lowered_; }

  /// The records of the `states`, where `array` has `each` elements for every state.
  template <class T>
  std::vector<T> gather(const kernels::Buffer<T>& array, const std::vector<kernels::Id>& states, std::size_t each = 1) {
    std::vector<T> records(states.size() * each);
    engine_->gather(records.data(), array.view().data, each * sizeof(T), states);
    return records;
  }

  void fill(Report& report);

 private:
  void explore(const std::function<void(const kernels::Outgrown&)>& work);

  const Options& options_;
  kernels::Monitor monitor_;
  std::shared_ptr<const lowering::LoweredModel> lowered_;
  Device device_ = Device::Cpu;
  std::unique_ptr<kernels::Engine> engine_;
  const kernels::StateSpace* space_ = nullptr;
  kernels::Exploration found_;
};

}  // namespace squall
