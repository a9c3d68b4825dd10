#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>

#include "fuzz/targets.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

/// The inputs that fuzzing starts from, and those that it has found faults with; each whole, cut and damaged.
TEST(Fuzz, ReadersAcceptOrRefuseEveryStoredInput) {
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / "tests/fuzz/inputs")) {
    if (!entry.is_regular_file()) continue;
    SCOPED_TRACE(entry.path().string());
    std::ifstream file(entry.path(), std::ios::binary);
    const std::string whole{std::istreambuf_iterator<char>(file), {}};
    const std::string target = entry.path().parent_path().filename();
    EXPECT_EQ(run_fuzz_target(target, whole), !entry.path().filename().string().starts_with("bad-"));
    std::mt19937 random(1);
    for (int trial = 0; trial < 10; ++trial, ++count) {
      std::string damaged = whole;
      damaged[random() % whole.size()] = whole[random() % whole.size()];
      EXPECT_NO_THROW(run_fuzz_target(target, damaged)) << trial;
      EXPECT_NO_THROW(run_fuzz_target(target, whole.substr(0, random() % whole.size()))) << trial;
    }
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace lobatto::test
