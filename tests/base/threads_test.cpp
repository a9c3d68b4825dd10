#include "base/threads.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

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

}  // namespace
}  // namespace lobatto
