#include <gmock/gmock.h>

#include <array>
#include <random>

#include "base/file_contents.h"
#include "io/checkpoint/parallel_write.h"
#include "io/rank_order.h"
#include "support/expectations.h"
#include "support/files.h"

namespace lobatto {
namespace {

constexpr std::size_t domain = 1 << 22;

std::string seeded_bytes(std::size_t count, unsigned seed) {
  std::minstd_rand random(seed + 1);
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

/// `sizes` is [section][rank], for 3 ranks. Fewer ranks leave the rest out.
void expect_sections_joined(const std::vector<std::array<std::size_t, 3>>& sizes) {
  const auto world = Communicator::world();
  std::string whole;
  std::vector<std::string> own(sizes.size());
  for (std::size_t section = 0; section < sizes.size(); ++section)
    for (int rank = 0; rank < std::min(3, world.size()); ++rank) {
      const std::string bytes = seeded_bytes(sizes[section][rank], 3 * section + rank);
      whole += bytes;
      if (rank == world.rank()) own[section] = bytes;
    }
  const test::ScratchFolder scratch;
  EXPECT_EQ(write_in_parallel(scratch.path() / "file", world, std::vector<std::string_view>(own.begin(), own.end())),
            world.size() > 1 && whole.size() > domain ? Writers::several : Writers::root);
  EXPECT_TRUE(contents_of(scratch.path() / "file") == whole);
}

TEST(ParallelWrite, JoinsSectionsInTheOrderOfTheRanks) {
  expect_sections_joined({{5, 0, 0}, {0, 0, 0}, {7, 3'000'000, 11}});
  expect_sections_joined({{1, domain - 2, 1}});
  expect_sections_joined({{1, domain - 1, 1}});
  expect_sections_joined({{65, 0, 0}, {0, 2 * domain + 9, 0}, {0, 0, 0}, {13, 1, 1000}});
  expect_sections_joined({{domain, domain, domain}});
}

TEST(ParallelAppend, AFailureOnAnyRankIsThrownOnAll) {
  const auto world = Communicator::world();
  const test::ScratchFolder scratch;
  const std::string bytes(1 << 21, 'x');
  const auto failing_on_the_last = [&](const AppendBytes& append) {
    append(bytes);
    if (world.rank() == world.size() - 1) throw input_error({}, "no more rows", "Add some.");
  };
  EXPECT_THAT(test::error_of([&] { append_in_rank_order(scratch.path() / "file", world, failing_on_the_last); }),
              testing::HasSubstr("no more rows"));
  const auto plain = [&](const AppendBytes& append) { append(bytes); };
  EXPECT_THAT([&] { append_in_rank_order("/dev/full", world, plain); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("No space left")));
  EXPECT_EQ(append_in_rank_order(scratch.path() / "file", world, plain), 2 * world.size() * std::ssize(bytes));
}

}  // namespace
}  // namespace lobatto
