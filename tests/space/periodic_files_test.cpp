#include <gtest/gtest.h>

#include <cmath>

#include "mesh/geometry/geometry.h"
#include "mesh/load/load_mesh.h"
#include "space/space.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

/// Unchanged by a turn of 60 degrees about the z axis, and by little else.
double sector_pattern(const Point& point) {
  return std::hypot(point[0], point[1]) + 0.7 * point[2] + std::sin(6 * std::atan2(point[1], point[0]));
}

/// The most that the pattern differs between the places that cells give to one node.
double largest_mismatch(const Space& space) {
  std::vector<double> highest;
  for (const Point& point : node_coordinates(space)) highest.push_back(sector_pattern(point));
  combine_shared<double>(space, highest, Combine::max);
  const CellBlock& block = space.mesh->blocks[0];
  const GeometryMap map(block.shape, block.order, lagrange_element(block.shape, space.degree).nodes());
  double mismatch = 0;
  auto node = space.cell_nodes[0].begin();
  for (int cell = 0; cell < block.count; ++cell)
    for (int i = 0; i < map.size(); ++i)
      mismatch =
          std::max(mismatch, std::abs(sector_pattern(map.position(block.coordinates_of(cell), i)) - highest[*node++]));
  return space.mesh->communicator.max(mismatch);
}

/// At degree 3, which is the files' order.
void expect_joined(const char* file, std::int64_t nodes_in_file, std::int64_t nodes_on_a_side) {
  MeshSource source;
  source.file = shared_meshes() / file;
  if (!std::filesystem::exists(source.file)) GTEST_SKIP() << source.file << " is absent";
  source.periodic = true;
  const Mesh mesh = load_mesh(source, Communicator::world());
  const Space space = make_space(mesh, 3);
  EXPECT_EQ(space.global_count, nodes_in_file - nodes_on_a_side);
  EXPECT_LT(largest_mismatch(space), 1e-8);
}

TEST(ParallelPeriodicFiles, JoinASectorOfAnAnnulus) { expect_joined("periodic-annulus-sector.msh", 136, 7); }

TEST(ParallelPeriodicFiles, JoinASectorOfATorus) { expect_joined("periodic-torus-sector.msh", 1210, 121); }

}  // namespace
}  // namespace lobatto::test
