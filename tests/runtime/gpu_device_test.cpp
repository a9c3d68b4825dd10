#include "backends/gpu/gpu_device.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "backends/array.h"
#include "base/error.h"
#include "runtime/bodies.h"
#include "runtime/gpu_fixture.h"
#include "support/threads.h"

namespace lobatto {
namespace {

using test::Moments;
using test::ScaleAndCount;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

using ParallelGpu = test::GpuFixture;

/// Each block reverses 1000 numbers by way of the far end of its shared memory.
constexpr const char* reversal = R"(
LOBATTO_KERNEL(1000) k(double* x, int room) {
  double* row = shared_memory<double>() + room - 1000;
  x += 1000 * block_index();
  row[thread_index()] = x[thread_index()];
  barrier();
  x[thread_index()] = row[999 - thread_index()];
})";

TEST_F(ParallelGpu, CopiesAndCountsItsMemory) {
  const std::vector<int> values{3, 1, 4};
  {
    Array<int> first(*gpu, values), second(*gpu, 3), empty(*gpu, 0);
    second.copy_from(first);
    first.zero();
    empty.zero();
    EXPECT_THAT(first.download(), ElementsAre(0, 0, 0));
    EXPECT_EQ(second.download(), values);
  }
  const Array<int> later(*gpu, 1);
  EXPECT_EQ(gpu->peak_bytes(), 24);
}

TEST_F(ParallelGpu, ExhaustedMemoryIsAResourceError) {
  EXPECT_THAT([&] { Array<char>(*gpu, Index{1} << 45); },
              testing::Throws<Error>(testing::Property(&Error::status, ExitStatus::out_of_resources)));
  EXPECT_THAT(Array<int>::zeros(*gpu, 1).download(), ElementsAre(0));
}

TEST_F(ParallelGpu, LargeArraysArriveWhole) {
  for (const int count : {1 << 20, (3 << 20) + 5}) {  // one piece of the relay, and a few and a bit
    std::vector<int> values(count);
    std::iota(values.begin(), values.end(), count);
    std::vector<Array<int>> uploaded;
    test::on_one_and_several_threads([&] { uploaded.emplace_back(*gpu, values); });
    test::on_one_and_several_threads([&] {
      for (const Array<int>& array : uploaded) EXPECT_TRUE(array.download() == values);
    });
  }
}

TEST_F(ParallelGpu, LoopsVisitEachIndexOnce) {
  for (const Index count : {0, 1, 255, 257, 70001, 2200001}) {
    Array<float> x(*gpu, std::vector<float>(count, 1));
    gpu->for_each(count, ScaleAndCount<float>{{}, x.data(), 2});
    std::vector<float> expected(count);
    std::iota(expected.begin(), expected.end(), 2.F);
    EXPECT_TRUE(x.download() == expected) << count;
  }
}

TEST_F(ParallelGpu, SumsAreExactOnIntegers) {
  for (const Index count : {0, 1, 256, 257, 70001, 2200001}) {
    std::vector<double> values(count);
    for (Index i = 0; i < count; ++i) values[i] = static_cast<double>(i % 1000);
    const Array<double> x(*gpu, values);
    EXPECT_THAT(gpu->sum(count, Moments{{}, x.data()}),
                ElementsAre(count, std::accumulate(values.begin(), values.end(), 0.0),
                            std::inner_product(values.begin(), values.end(), values.begin(), 0.0)));
  }
}

TEST_F(ParallelGpu, SumsRepeatToTheLastBit) {
  std::mt19937 random(1);
  std::vector<double> values(30011);
  for (double& value : values) value = std::exp(std::normal_distribution()(random));
  const Array<double> x(*gpu, values);
  const auto first = gpu->sum(x.size(), Moments{{}, x.data()});
  for (int repeat = 0; repeat < 5; ++repeat) EXPECT_EQ(gpu->sum(x.size(), Moments{{}, x.data()}), first);
}

TEST_F(ParallelGpu, LoopsReachPinnedMemory) {
  const PinnedArray<double> x(*gpu, 2);
  x.data()[0] = x.data()[1] = 5;
  gpu->for_each(2, ScaleAndCount<double>{{}, x.data(), 2});
  gpu->mark();
  gpu->wait_for_mark();
  EXPECT_THAT(std::span(x.data(), 2), ElementsAre(10, 11));
}

TEST_F(ParallelGpu, ConcurrentWorkComesAfterEarlierAndBeforeLater) {
  constexpr Index parts = 6, size = 1000;
  Array<double> x(*gpu, parts * size), totals(*gpu, parts * Moments::sums);
  std::set<int> slots;
  x.zero();
  gpu->concurrently(parts, [&](int part) {
    slots.insert(gpu->stream_slot());
    gpu->for_each(size, ScaleAndCount<double>{{}, x.data() + part * size, 1});
    gpu->sum_into(size, Moments{{}, x.data() + part * size}, totals.data() + Index{part} * Moments::sums);
  });
  EXPECT_EQ(slots.size(), GpuDevice::stream_slots);
  EXPECT_EQ(gpu->stream_slot(), 0);
  const auto sums = totals.download();
  for (Index part = 0; part < parts; ++part) EXPECT_EQ(sums[part * Moments::sums + 1], 499500) << part;
}

TEST_F(ParallelGpu, AKernelMayUseAllTheSharedMemory) {
  const int bytes = gpu->info().max_shared_bytes, room = bytes / 8;
  std::vector<double> values(2000);
  std::iota(values.begin(), values.end(), 0);
  Array<double> x(*gpu, values);
  const double* data = x.data();
  gpu->launch(kernel(reversal, 1000, bytes), 2, {&data, &room});
  std::reverse(values.begin(), values.begin() + 1000);
  std::reverse(values.begin() + 1000, values.end());
  EXPECT_EQ(x.download(), values);
}

TEST_F(ParallelGpu, AKernelThatCannotRunSaysWhy) {
  const int too_much = gpu->info().max_shared_bytes + 8;
  EXPECT_THAT([&] { kernel(reversal, 1000, too_much); }, ThrowsMessage<KernelFailure>(HasSubstr("shared memory")));
  EXPECT_THAT([&] { kernel(reversal, 1025); }, ThrowsMessage<KernelFailure>(HasSubstr("1025 threads")));
  EXPECT_THAT([&] { kernel("int x = nonsense;", 1); }, ThrowsMessage<KernelFailure>(HasSubstr("nonsense")));
  EXPECT_THROW(kernel("LOBATTO_KERNEL(1) other() {}", 1), KernelFailure);
}

}  // namespace
}  // namespace lobatto
