#include "base/threads.h"

#include <gtest/gtest.h>
#include <sched.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/buckets.h"
#include "base/large_vector.h"
#include "support/threads.h"
#include "support/variable.h"

namespace lobatto {
namespace {

TEST(Threads, RangesCoverEachIndexOnce) {
  for (const int count : {0, 1, 6, 7, 8, 1000}) {
    std::vector<int> visits(count);
    for_each_range(count, 7, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) visits[i] += begin % 7 == 0 && end - begin <= 7 ? 1 : 2;
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST(Threads, TheLowestFailureIsPassedOn) {
  for (int trial = 0; trial < 20; ++trial) {
    std::string message;
    try {
      for_each_index(100000, 10, [](std::int64_t i) {
        if (i >= 49995) throw std::runtime_error(std::to_string(i));
      });
    } catch (const std::runtime_error& failure) {
      message = failure.what();
    }
    EXPECT_EQ(message, "49995");
  }
}

TEST(Threads, ListsComeInTheOrderOfAPlainLoop) {
  constexpr int count = 700001;
  std::vector<int> expected;
  for (int i = 0; i < count; ++i)
    if (i % 7 != 3) expected.push_back(i);
  test::on_one_and_several_threads([&] {
    EXPECT_EQ(indices_where(count, [](int i) { return i % 7 != 3; }), expected);
    EXPECT_EQ(tabulated<int>(std::ssize(expected), 1000, [&](std::int64_t i) { return expected[i]; }), expected);
    EXPECT_EQ(large_vector(count, 2.5), std::vector(count, 2.5));
    EXPECT_TRUE(indices_where(0, [](int) { return true; }).empty());
  });
}

TEST(Threads, BucketsListTheirIndicesInOrder) {
  constexpr int keys = 1009, count = 300007;
  const auto keys_of = [](int index, const auto& put) {
    for (int copy = 0; copy < index % 3; ++copy) put((index * 31 + copy) % (keys - 5));
  };
  std::vector<std::vector<int>> expected(keys);
  for (int index = 0; index < count; ++index) keys_of(index, [&](int key) { expected[key].push_back(index); });
  test::on_one_and_several_threads([&] {
    const Buckets buckets = sort_into_buckets(keys, count, keys_of);
    ASSERT_EQ(std::ssize(buckets.offsets), keys + 1);
    for (int key = 0; key < keys; ++key) ASSERT_TRUE(std::ranges::equal(buckets[key], expected[key])) << key;
  });
}

/// The ranks of the tests all run on one node.
TEST(ParallelThreads, RanksShareTheCoresThatTheyHaveInCommon) {
  const Communicator world = Communicator::world();
  cpu_set_t all;
  sched_getaffinity(0, sizeof all, &all);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &all)) cores.push_back(core);
  world.broadcast(cores);
  const auto threads_on = [&](std::span<const int> some) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    for (const int core : some) CPU_SET(core, &mask);
    sched_setaffinity(0, sizeof mask, &mask);
    share_cores(world);
    return thread_count();
  };
  {
    const test::Variable ours("LOBATTO_THREADS", ""), usual("OMP_NUM_THREADS", "");
    const int count = static_cast<int>(cores.size());
    EXPECT_EQ(threads_on(cores), std::max(1, count / world.size()));
    // The others crowd on the first core, and the root has the rest to itself.
    const int rest = world.size() == 1 ? count : std::max(1, count - 1);
    EXPECT_EQ(threads_on(std::span(cores).first(world.is_root() ? count : 1)), world.is_root() ? rest : 1);
    const test::Variable asked("OMP_NUM_THREADS", "3");
    EXPECT_EQ(threads_on(cores), 3);
    const test::Variable asked_of_us("LOBATTO_THREADS", "2");
    EXPECT_EQ(threads_on(cores), 2);
  }
  sched_setaffinity(0, sizeof all, &all);
  share_cores(world);
}

}  // namespace
}  // namespace lobatto
