#include <gtest/gtest.h>

#include "base/communicator.h"
#include "base/environment.h"
#include "base/log.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const lobatto::Environment environment;
  const auto world = lobatto::Communicator::world();
  lobatto::log::set_quiet(true);
  GTEST_FLAG_SET(brief, GTEST_FLAG_GET(brief) || !world.is_root());
  return world.max(RUN_ALL_TESTS());
}
