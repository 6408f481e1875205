#pragma once

#include <gtest/gtest.h>

#include <array>
#include <squall/squall.hpp>
#include <string>
#include <vector>

#include "tests/support/random.hpp"

namespace squall::test {

/// A test that runs once on each device, and is skipped on the GPU where there is none.
class DeviceTest : public testing::TestWithParam<Device> {
 public:
  static std::string suffix(const testing::TestParamInfo<Device>& info) {
    return info.param == Device::Gpu ? "Gpu" : "Cpu";
  }

 protected:
  void SetUp() override {
    if (GetParam() == Device::Gpu && !gpu_available()) GTEST_SKIP() << "no GPU";
  }

  [[nodiscard]] static Options options() { return {.device = GetParam()}; }
  /// As the command spells it.
  [[nodiscard]] static std::string device_name() { return GetParam() == Device::Gpu ? "gpu" : "cpu"; }
};

/// Each method with each layout. If there are to be fewer cases, each still comes once.
inline std::vector<Options> with_each_method_and_layout(Options options) {
  constexpr std::array kMethods{Method::Auto, Method::Jacobi, Method::GaussSeidel};
  constexpr std::array kLayouts{Layout::Segments32, Layout::Csr, Layout::Segments16};
  std::vector<Options> all;
  for (int i = 0; i < model_size(9, 3); ++i) {
    options.method = kMethods.at(i % 3);
    options.layout = kLayouts.at((i + i / 3) % 3);
    all.push_back(options);
  }
  return all;
}

}  // namespace squall::test

/// Declares a suite for TEST_P, whose tests are named Suite.Test/Cpu and Suite.Test/Gpu.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define SQUALL_DEVICE_SUITE(Suite)                                                                 \
  class Suite : public ::squall::test::DeviceTest {};                                              \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(::squall::Device::Cpu, ::squall::Device::Gpu), \
                           ::squall::test::DeviceTest::suffix)
// NOLINTEND(bugprone-macro-parentheses)
