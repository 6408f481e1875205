#pragma once

#include <gtest/gtest.h>

#include <squall/squall.hpp>
#include <string>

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

}  // namespace squall::test

/// Declares a suite for TEST_P, whose tests are named Suite.Test/Cpu and Suite.Test/Gpu.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define SQUALL_DEVICE_SUITE(Suite)                                                                 \
  class Suite : public ::squall::test::DeviceTest {};                                              \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(::squall::Device::Cpu, ::squall::Device::Gpu), \
                           ::squall::test::DeviceTest::suffix)
// NOLINTEND(bugprone-macro-parentheses)
