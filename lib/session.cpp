#include "lib/session.hpp"

#include "lib/model_contents.hpp"

namespace squall {
namespace {

// Starting CUDA takes as long as the CPU needs for a model of about this size, and a GPU gains nothing on narrow
// levels.
constexpr kernels::Index kGpuStates = 200'000;
constexpr kernels::Index kGpuLevelWidth = 512;

}  // namespace

Session::Session(const Model& model, const Options& options, const parser::ExpressionPtr& stop)
    : options_(options), monitor_(options.progress) {
  if (!(options.precision > 0 && options.precision < 1))
    throw InvalidInput("error: the precision must lie between 0 and 1");
  monitor_.enter("compile");
  lowered_ = std::make_shared<const lowering::LoweredModel>(model.contents().parsed, stop);
}

void Session::count() {
  explore([&](const kernels::Outgrown& outgrown) { found_ = engine_->count(lowered_->program(), outgrown); });
}

void Session::build() {
  explore([&](const kernels::Outgrown& outgrown) {
    space_ = &engine_->build(lowered_->program(), outgrown);
    found_ = *space_;
  });
}

void Session::explore(const std::function<void(const kernels::Outgrown&)>& work) {
  const auto gpu_obstacle = [&] {
    monitor_.enter("start gpu");
    return kernels::gpu::obstacle();
  };
  const auto outgrown = [&, tried = false](kernels::Index states, kernels::Index width) mutable {
    if (tried || states < kGpuStates || width < kGpuLevelWidth) return false;
    tried = true;
    if (!gpu_obstacle()) return true;
    monitor_.enter("explore");
    return false;
  };
  try {
    if (options_.device != Device::Gpu) {
      try {
        engine_ = kernels::cpu::make_engine(monitor_, options_.threads);
        return work(options_.device == Device::Auto ? kernels::Outgrown(outgrown) : kernels::Outgrown());
      } catch (const kernels::OutgrewCpu&) {
        engine_.reset();
      }
    } else if (const auto obstacle = gpu_obstacle()) {
      throw InvalidInput("error: the GPU was asked for, but none can be used: " + *obstacle);
    }
    device_ = Device::Gpu;
    engine_ = kernels::gpu::make_engine(monitor_, options_.threads);
    work({});
  } catch (const kernels::StateFault& fault) {
    lowered_->report(fault);
  }
}

void Session::fill(Report& report) {
  if (engine_) engine_->enter_stage("");
  const parser::ModelType type = lowered_->model().type;
  report.device = device_;
  report.model = {type == parser::ModelType::Dtmc   ? "dtmc"
                  : type == parser::ModelType::Ctmc ? "ctmc"
                                                    : "mdp",
                  found_.size.states, found_.size.choices, found_.size.transitions, found_.size.deadlocks};
  report.seconds = monitor_.seconds();
  if (found_.inexact_command != kernels::kNone) {
    report.warnings.push_back(parser::describe(
        lowered_->location_of(found_.inexact_command),
        "the probabilities of this command do not sum to exactly 1; they are scaled so that they do", "warning"));
  }
}

bool gpu_available() { return !kernels::gpu::obstacle(); }

}  // namespace squall
