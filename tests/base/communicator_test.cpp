#include "base/communicator.h"

#include <gmock/gmock.h>

#include <new>

#include "base/error.h"

namespace lobatto {
namespace {

Error shared_error(const std::function<void()>& work) {
  try {
    Communicator::world().together(work);
  } catch (const Error& error) {
    return error;
  }
  return {ExitStatus::done, {}, "", ""};
}

TEST(ParallelCommunicator, OneRanksErrorReachesAll) {
  const auto world = Communicator::world();
  const Error error = shared_error([&] {
    if (world.rank() == world.size() - 1) throw input_error({"case.yaml", 7}, "it is wrong", "Mend it.");
  });
  EXPECT_EQ(error.status(), ExitStatus::bad_input);
  EXPECT_STREQ(error.what(), "case.yaml:7: error: it is wrong\n  Mend it.");
}

TEST(ParallelCommunicator, ExhaustedMemoryIsAResourceError) {
  EXPECT_EQ(shared_error([] { throw std::bad_alloc(); }).status(), ExitStatus::out_of_resources);
}

TEST(ParallelCommunicator, OffsetsSumOverTheLowerRanks) {
  const auto world = Communicator::world();
  EXPECT_EQ(world.offset(2), 2 * world.rank());
}

}  // namespace
}  // namespace lobatto
