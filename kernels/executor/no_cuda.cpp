// The GPU back end of a build without CUDA.
#include <squall/error.hpp>

#include "kernels/engine.hpp"

namespace squall::kernels::gpu {

std::optional<std::string> obstacle() { return "this build has no CUDA support"; }

std::unique_ptr<Engine> make_engine(Monitor& /*monitor*/, int /*threads*/) {
  throw InvalidInput(obstacle().value_or(""));
}

}  // namespace squall::kernels::gpu
