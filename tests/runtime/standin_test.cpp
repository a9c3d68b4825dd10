// The stand-in must catch what it promises to, or the tests that rest on it prove little.
#include <gmock/gmock.h>

#include <cmath>

#include "backends/array.h"
#include "base/error.h"
#include "runtime/bodies.h"
#include "runtime/gpu_fixture.h"

namespace lobatto {
namespace {

using test::ScaleAndCount;
using test::Variable;
using testing::HasSubstr;

class Standin : public test::GpuFixture {
 protected:
  void SetUp() override {
    GpuFixture::SetUp();
    if (!gpu || !on_standin()) GTEST_SKIP() << "the HIP stand-in is not the GPU here";
  }
};
using ParallelStandin = Standin;
using StandinDeathTest = Standin;

TEST_F(ParallelStandin, RanksTakeDevicesInTurn) {
  const Variable devices("HIP_STANDIN_DEVICES", "2");
  const auto world = Communicator::world();
  EXPECT_EQ(open_gpu(Vendor::hip, world)->name(), "HIP stand-in " + std::to_string(world.rank() % 2));
}

TEST_F(ParallelStandin, OneRankWithoutADeviceIsAnErrorOnAll) {
  const auto world = Communicator::world();
  const bool last = world.rank() == world.size() - 1;
  const Variable devices("HIP_STANDIN_DEVICES", last ? "0" : "1");
  EXPECT_EQ(gpu_absence(Vendor::hip).empty(), !last);
  EXPECT_THAT([&] { open_gpu(Vendor::hip, world); }, testing::ThrowsMessage<Error>(HasSubstr("finds no GPU")));
}

TEST_F(Standin, DescribesAGfx90a) {
  EXPECT_EQ(gpu->info().architecture, "gfx90a");
  EXPECT_EQ(gpu->info().warp_size, 64);
  EXPECT_EQ(gpu->info().max_threads, 1024);
  EXPECT_EQ(gpu->info().max_shared_bytes, 65536);
}

TEST_F(Standin, FreshMemoryIsNaN) {
  EXPECT_TRUE(std::isnan(Array<float>(*gpu, 3).download()[2]));
  EXPECT_TRUE(std::isnan(Array<double>(*gpu, 3).download()[2]));
}

TEST_F(Standin, WorkWaitsUntilItIsWaitedFor) {
  const PinnedArray<double> x(*gpu, 1);
  *x.data() = 5;
  gpu->for_each(1, ScaleAndCount<double>{{}, x.data(), 2});
  EXPECT_EQ(*x.data(), 5);
  gpu->synchronize();
  EXPECT_EQ(*x.data(), 10);
}

TEST_F(Standin, AMissingBarrierShowsWhicheverNeighbourIsRead) {
  const GpuKernel racing = kernel(R"(
    LOBATTO_KERNEL(64) k(double* x, int offset) {
      double* row = shared_memory<double>();
      row[thread_index()] = 1;
      if (thread_index() == 8) x[block_index()] = row[8 + offset];
    })",
                                  64, 64 * 8);
  Array<double> x(*gpu, 16);
  const double* data = x.data();
  for (const int offset : {-1, 1}) {
    gpu->launch(racing, 16, {&data, &offset});
    EXPECT_THAT(x.download(), testing::Contains(testing::IsNan())) << offset;
  }
}

TEST_F(Standin, FailsWhereItIsTold) {
  const std::string source = "LOBATTO_KERNEL(1) k() { /* marked */ }";
  const auto fails_to_compile = [&] {
    const Variable chosen("HIP_STANDIN_FAIL_COMPILE", "other|marked");
    EXPECT_THROW(kernel(source, 1), KernelFailure);
    SetUp();
  };
  fails_to_compile();
  {
    const GpuKernel loaded = kernel(source, 1);
    gpu->launch(loaded, 1, {});
    const Variable chosen("HIP_STANDIN_FAIL_LAUNCH", "marked");
    EXPECT_THROW(gpu->launch(loaded, 1, {}), KernelFailure);
  }
  SetUp();
  fails_to_compile();  // though it is in the cache by now
}

TEST_F(StandinDeathTest, TrapsStrayAccess) {
  GTEST_FLAG_SET(death_test_style, "fast");
  auto x = Array<double>::zeros(*gpu, 4);
  EXPECT_DEATH(*static_cast<volatile double*>(x.data()) = 1, "the host touched device memory");
  const auto overrun = [&] {
    gpu->for_each(5, ScaleAndCount<double>{{}, x.data(), 2});
    gpu->synchronize();
  };
  EXPECT_DEATH(overrun(), "ScaleAndCount went out of bounds");
}

}  // namespace
}  // namespace lobatto
