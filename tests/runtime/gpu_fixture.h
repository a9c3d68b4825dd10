#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>

#include "backends/gpu/gpu_device.h"
#include "support/files.h"
#include "support/variable.h"

namespace lobatto::test {

/// An NVIDIA GPU if there is one, or else whatever answers to HIP.
inline Vendor vendor_at_hand() { return gpu_absence(Vendor::cuda).empty() ? Vendor::cuda : Vendor::hip; }

/// A suite's GPU. It has a cache of its own, since keys do not cover bodies.h.
class GpuFixture : public testing::Test {
 protected:
  static void SetUpTestSuite() { surroundings.emplace(); }
  static void TearDownTestSuite() { surroundings.reset(); }

  void SetUp() override {
    if (const std::string absence = gpu_absence(vendor_at_hand()); !absence.empty()) GTEST_SKIP() << absence;
    gpu = open_gpu(vendor_at_hand(), Communicator::world());
    gpu->compiler().finish();
  }

  bool on_standin() const { return gpu->name().starts_with("HIP stand-in"); }

  /// `definition` defines the kernel k.
  GpuKernel kernel(const std::string& definition, int threads, int shared_bytes = 0) const {
    const auto build =
        gpu->compiler().request("#include \"kernels/gpu/launch.h\"\nusing namespace lobatto::kernels;\n" + definition);
    gpu->compiler().finish();
    return gpu->load(*build, "k", threads, shared_bytes);
  }

  std::unique_ptr<GpuDevice> gpu;

 private:
  struct Surroundings {
    ScratchFolder cache;
    Variable cache_variable{"LOBATTO_CACHE_DIR", cache.path()};
  };
  static std::optional<Surroundings> surroundings;
};

inline std::optional<GpuFixture::Surroundings> GpuFixture::surroundings;

}  // namespace lobatto::test
