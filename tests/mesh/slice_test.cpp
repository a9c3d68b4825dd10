// A mesh is the same, and so are its faults, however many ranks read or make it.
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "mesh/generate/box_share.h"
#include "mesh/geometry/geometry.h"
#include "mesh/load/load_mesh.h"
#include "mesh/topology/number_index.h"
#include "mesh_checks.h"
#include "space/parts.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

TEST(GridShares, AreEvenAndCoverTheGridOnce) {
  std::mt19937 random(3);
  const auto up_to = [&](int most) { return 1 + static_cast<int>(random() % most); };
  for (int trial = 0; trial < 100; ++trial) {
    const Brick::Index sizes{up_to(9), up_to(9), up_to(5), up_to(3)};
    const int ranks = up_to(40), total = sizes[0] * sizes[1] * sizes[2] * sizes[3];
    std::vector<int> covered(total);
    for (int rank = 0; rank < ranks; ++rank) {
      int count = 0;
      for (const Brick& brick : share_of_grid(sizes, rank, ranks)) {
        for (int i = 0; i < total; ++i) {
          const int cube = i / sizes[3];
          if (!brick.contains({cube % sizes[0], cube / sizes[0] % sizes[1], cube / sizes[0] / sizes[1], i % sizes[3]}))
            continue;
          ++covered[i];
          ++count;
        }
      }
      EXPECT_EQ(count, total / ranks + (rank < total % ranks ? 1 : 0));
    }
    EXPECT_THAT(covered, testing::Each(1));
  }
}

TEST(GridShares, StayCompactOnAMillionRanks) {
  for (const int rank : {0, 123456, 999982}) {
    const std::vector<Brick> share = share_of_grid({10007, 9001, 11003, 1}, rank, 999983);
    EXPECT_LT(hull_of(share).count(), 1.2 * 10007 * 9001 * 11003 / 999983);
    EXPECT_LT(share.size(), 200U);
  }
}

TEST(NumberIndexes, KeepNumbersOfAnySizeApart) {
  NumberIndex index;
  const auto number = [](std::int64_t i) { return i % 2 == 0 ? -i : i << 40; };
  for (int pass = 0; pass < 2; ++pass)
    for (int i = 0; i < 5000; ++i) ASSERT_EQ(index.add(number(i)), i);
  EXPECT_EQ(index.find(number(4999)), 4999);
  EXPECT_EQ(index.find(7), -1);
}

/// The error, or else what the mesh has.
std::string outcome_of(const MeshSource& source, const Communicator& communicator) {
  try {
    const Mesh mesh = load_mesh(source, communicator);
    std::string text =
        std::to_string(global_cell_count(mesh)) + " cells in " + std::to_string(connected_parts(mesh).count);
    for (const Group& group : mesh.groups) text += ", " + std::to_string(global_size(mesh, group));
    return text + "; " + std::to_string(communicator.sum(static_cast<int>(mesh.periodic.size())));
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), ExitStatus::bad_input) << error.what();
    return error.what();
  }
}

TEST(ParallelSlices, MeetTheSameTyposAsOneRank) {
  if (!exists(shared_meshes())) GTEST_SKIP() << shared_meshes() << " is absent";
  const ScratchFolder folder;
  std::mt19937 random(11);
  int refused = 0;
  testing::internal::CaptureStderr();
  for (const char* name :
       {"tagged_gmsh4.msh", "periodic-annulus-sector.msh", "pyr_tet.msh", "square_bin_physnames.msh"}) {
    std::ifstream file(shared_meshes() / name, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    for (int trial = 0; trial < 25; ++trial) {
      std::string changed = text;
      for (int typo = 0; typo < trial % 3; ++typo) changed[random() % text.size()] = "0123459- \n"[random() % 10];
      MeshSource source = file_source(folder.write(name, changed));
      source.periodic = name[1] == 'e';
      const std::string alone = outcome_of(source, Communicator::self());
      EXPECT_EQ(outcome_of(source, Communicator::world()), alone) << name << trial;
      refused += alone.find("error") != std::string::npos ? 1 : 0;
    }
  }
  testing::internal::GetCapturedStderr();
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(20), testing::Lt(70)));
}

}  // namespace
}  // namespace lobatto::test
