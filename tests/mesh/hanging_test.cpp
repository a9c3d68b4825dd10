#include "mesh/hanging.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "mesh/geometry/vectors.h"
#include "mesh/load/load_mesh.h"
#include "mesh/topology/distributed_topology.h"
#include "mesh_checks.h"
#include "space/hanging_nodes.h"
#include "space/parts.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

double tilt(const Point& at) { return dot(at, {1, -2, 3}); }

CarriedField tilted_field(const Mesh& mesh) {
  CarriedField field{1, 1, {}};
  for (const CellBlock& block : mesh.blocks) {
    std::vector<double>& values = field.values.emplace_back();
    for (const Point& vertex : block.coordinates) values.push_back(tilt(vertex));
  }
  return field;
}

/// Every face that only one cell has is an outer one, hangs, or is a master; and the last two have the same measure.
void expect_closed(const Mesh& mesh, double outer_measure) {
  const int dimension = mesh.dimension - 1;
  Mail<Entity> mail;
  DistributedTopology(mesh).for_each_face([&](std::span<const IncidentCell> sides) {
    if (sides.size() == 1) mail[sides[0].rank].push_back(sides[0].entity);
  });
  std::array<double, 3> measures{};
  for (const Entity& face : deliver(mesh.communicator, std::move(mail))) {
    const int kind = static_cast<int>(is_unmatched(mesh, face)) + (mesh.hanging->find_face(face) != nullptr ? 1 : 0);
    measures.at(kind) += local_measure(mesh, dimension, {&face, 1});
  }
  mesh.communicator.reduce(std::span<double>(measures), MPI_SUM);
  EXPECT_NEAR(measures[0], outer_measure, 1e-8);
  EXPECT_NEAR(measures[1], measures[2], 1e-8);
}

/// The masters do not hang, and give the hanging nodes a linear function's values.
void expect_exact_weights(const Mesh& mesh, int degree) {
  const Space space = make_space(mesh, degree);
  const HangingNodes hanging(space);
  std::vector<double> exact, values;
  for (const Point& at : node_coordinates(space)) {
    exact.push_back(tilt(at));
    values.push_back(hanging.hangs(static_cast<int>(values.size())) ? NAN : exact.back());
  }
  hanging.interpolate(values);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-12), exact));
}

void expect_scattered_refinement(const MeshSource& source) {
  const Mesh coarse = load(source);
  AdaptedMesh spread{coarse}, whole{load_mesh(source, Communicator::self())};
  std::vector fields{tilted_field(coarse)};
  for (int pass = 0; pass < 3; ++pass) {
    const int one_in = 4 << pass * coarse.dimension;
    spread = refine_marked(spread, scattered_marks(spread.mesh, pass, one_in), fields);
    whole = refine_marked(whole, scattered_marks(whole.mesh, pass, one_in));
    EXPECT_EQ(global_cell_count(spread.mesh), global_cell_count(whole.mesh));
  }
  const Mesh& fine = spread.mesh;
  ASSERT_NE(fine.hanging, nullptr);
  expect_sound(fine);
  expect_closed(fine, measure(coarse, group_named(coarse, "boundary", coarse.dimension - 1)));
  expect_exact_weights(fine, 2);
  EXPECT_EQ(connected_parts(fine, Joining::faces).count, 1);
  for (std::size_t group = 0; group < coarse.groups.size(); ++group)
    EXPECT_NEAR(measure(fine, fine.groups.at(group)), measure(coarse, coarse.groups[group]), 1e-8);
  const CarriedField expected = tilted_field(fine);
  for (std::size_t block = 0; block < fine.blocks.size(); ++block)
    EXPECT_THAT(fields[0].values[block], testing::Pointwise(testing::DoubleNear(1e-12), expected.values[block]));
}

TEST(ParallelHanging, BoxesStayClosedAndAlikeOnAnyNumberOfRanks) {
  expect_scattered_refinement(box_source({5, 3}, Shape::quadrilateral));
  expect_scattered_refinement(box_source({3, 2, 2}, Shape::hexahedron));
}

TEST(ParallelHanging, SoDoMixedMeshes) {
  if (!std::filesystem::exists(shared_meshes())) GTEST_SKIP() << "no public meshes";
  for (const char* name : {"hybrid_3d_cube.msh", "pyr_tet.msh"})
    expect_scattered_refinement(file_source(shared_meshes() / name));
}

}  // namespace
}  // namespace lobatto::test
