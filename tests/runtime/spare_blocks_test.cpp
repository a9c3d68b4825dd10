#include "backends/gpu/spare_blocks.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <vector>

namespace lobatto {
namespace {

TEST(SpareBlocks, EachIsGivenOutOrReleasedOnce) {
  std::array<char, 4> blocks{};
  std::vector<void*> released;
  {
    SpareBlocks spare([&](void* memory) { released.push_back(memory); });
    for (std::size_t i = 0; i < blocks.size(); ++i) spare.keep(&blocks[i], 10 * (i + 1));
    EXPECT_EQ(spare.take(19), nullptr);
    EXPECT_EQ(spare.take(20), &blocks[1]);
    EXPECT_EQ(spare.take(20), nullptr);
    spare.trim_to(69);
    EXPECT_THAT(released, testing::ElementsAre(blocks.data(), &blocks[2]));
  }
  EXPECT_THAT(released, testing::ElementsAre(blocks.data(), &blocks[2], &blocks[3]));
}

}  // namespace
}  // namespace lobatto
