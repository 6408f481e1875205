#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <climits>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <squall/error.hpp>
#include <string>

#include "kernels/engine.hpp"
#include "kernels/executor/cuda_executor.cuh"

namespace squall::kernels::gpu {
namespace {

/// Blocks from this size on come straight from the driver, which maps them faster than a growing pool does.
constexpr std::size_t kLargeBlock = std::size_t{512} << 20;

__global__ void do_nothing() {}

/// CUB calls are made twice: to ask for the size of their scratch memory, and to work.
template <class Call>
void with_scratch(Memory& memory, const Call& call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  Buffer<char> scratch(memory, bytes + 1);
  check(call(scratch.view().data, bytes));
}

}  // namespace

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // So that a later call does not report it again.
  if (status == cudaErrorMemoryAllocation) throw OutOfGpuMemory("error: out of GPU memory; try --device cpu");
  throw GaveUp(std::string("error: the GPU failed: ") + cudaGetErrorString(status));
}

std::optional<std::string> obstacle() {
  // Asking about a kernel starts CUDA, and also fails if this build has no code for the card.
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, do_nothing);
  cudaGetLastError();
  if (status == cudaSuccess) return std::nullopt;
  if (status == cudaErrorInsufficientDriver) return "there is no NVIDIA driver, or it is older than this build's CUDA";
  return cudaGetErrorString(status);
}

Executor::Executor(Monitor& monitor, int /*threads*/) : monitor_(monitor) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  check(cudaGetDevice(&properties.location.id));
  check(cudaDeviceGetAttribute(&processors_, cudaDevAttrMultiProcessorCount, properties.location.id));
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  check(cudaMemPoolCreate(&pool_, &properties));
  std::uint64_t keep_all = ~std::uint64_t{0};
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep_all));
}

Executor::~Executor() {
  cudaStreamSynchronize(stream_);
  cudaMemPoolDestroy(pool_);
  cudaStreamDestroy(stream_);
}

void* Executor::allocate(std::size_t bytes) {
  void* block = nullptr;
  const std::size_t padded = divide_up(bytes, 16) * 16;
  const auto attempt = [&] {
    return bytes < kLargeBlock ? cudaMallocFromPoolAsync(&block, padded, pool_, stream_) : cudaMalloc(&block, padded);
  };
  if (attempt() != cudaSuccess) {  // The pool may be holding the room.
    cudaGetLastError();
    wait();
    check(cudaMemPoolTrimTo(pool_, 0));
    const cudaError_t status = attempt();
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      monitor_.run_out_of_memory(Device::Gpu);
    }
    check(status);
  }
  monitor_.account(static_cast<std::ptrdiff_t>(bytes));
  return block;
}

void Executor::release(void* block, std::size_t bytes) noexcept {
  monitor_.account(-static_cast<std::ptrdiff_t>(bytes));
  if (bytes < kLargeBlock) {
    cudaFreeAsync(block, stream_);
  } else {
    cudaStreamSynchronize(stream_);
    cudaFree(block);
  }
}

std::size_t Executor::free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

void Executor::set_bytes(void* block, int byte, std::size_t bytes) {
  check(cudaMemsetAsync(block, byte, bytes, stream_));
}

void Executor::copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_));
}

void Executor::download(void* to_host, const void* from, std::size_t bytes) {
  copy(to_host, from, bytes);
  wait();
}

void Executor::wait() { check(cudaStreamSynchronize(stream_)); }

void Executor::list_flagged(Span<const Flag> flags, Span<Id> out) {
  if (CUB_VERSION < 200800 && flags.size > INT_MAX)  // Its counts are ints.
    throw GaveUp("error: 2^31 choices or more need a build with CUDA 13, or --device cpu");
  with_scratch(*this, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Flagged(scratch, bytes, thrust::counting_iterator<Id>(0), flags.data, out.data,
                                      thrust::discard_iterator<>(), flags.size, stream_);
  });
}

void Executor::exclusive_scan(Span<Index> values) {
  with_scratch(*this, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data, values.data, values.size, stream_);
  });
}

void Executor::sort_pairs(Buffer<Word>& keys, Buffer<Id>& values, int bits) {
  if (keys.size() < 2 || bits == 0) return;
  Buffer<Word> other_keys(*this, keys.size());
  Buffer<Id> other_values(*this, keys.size());
  cub::DoubleBuffer<Word> both_keys(keys.view().data, other_keys.view().data);
  cub::DoubleBuffer<Id> both_values(values.view().data, other_values.view().data);
  with_scratch(*this, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, keys.size(), 0, bits, stream_);
  });
  if (both_keys.selector != 0) keys.swap(other_keys);
  if (both_values.selector != 0) values.swap(other_values);
}

}  // namespace squall::kernels::gpu
