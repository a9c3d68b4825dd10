#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "mesh/check/quality.h"
#include "mesh/geometry/vectors.h"
#include "mesh/load/load_mesh.h"
#include "mesh_checks.h"

namespace lobatto::test {
namespace {

/// Warped, so that the cells have many shapes.
std::vector<MeshSource> simplex_boxes() {
  std::vector sources{box_source({40}, Shape::line), box_source({5, 4}, Shape::triangle),
                      box_source({3, 2, 2}, Shape::tetrahedron)};
  for (MeshSource& source : sources) source.box->warp = 0.12;
  return sources;
}

/// Two components of degree 3.
CarriedField cubic_field(const Mesh& mesh) {
  const CellBlock& block = mesh.blocks[0];
  const GeometryMap map(block.shape, block.order, lagrange_element(block.shape, 3).nodes());
  CarriedField field{3, 2, CellData(1)};
  for (int cell = 0; cell < block.count; ++cell)
    for (int node = 0; node < map.size(); ++node) {
      const auto [x, y, z] = map.position(block.coordinates_of(cell), node);
      field.values[0].insert(field.values[0].end(), {x * x * (x - y) + z, x * y * z - y * y});
    }
  return field;
}

/// A sum that any other set of cells would change.
double fingerprint(const Mesh& mesh) {
  double sum = 0;
  for (const Point& node : mesh.blocks[0].coordinates) sum += std::sin(dot(node, {3, 5, 7}));
  return mesh.communicator.sum(sum);
}

TEST(ParallelBisection, ConformsAndCarriesFieldsAlikeOnAnyNumberOfRanks) {
  for (const MeshSource& source : simplex_boxes()) {
    AdaptedMesh spread{load(source)}, whole{load_mesh(source, Communicator::self())};
    std::vector fields{cubic_field(spread.mesh)};
    for (int pass = 0; pass < 3; ++pass) {
      const int one_in = 8 << pass * (spread.mesh.dimension - 1);
      AdaptedMesh fine = refine_marked(spread, scattered_marks(spread.mesh, pass, one_in), fields);
      expect_conforming_refinement(spread.mesh, fine.mesh);
      spread = std::move(fine);
      whole = refine_marked(whole, scattered_marks(whole.mesh, pass, one_in));
      EXPECT_EQ(global_cell_count(spread.mesh), global_cell_count(whole.mesh));
      EXPECT_NEAR(fingerprint(spread.mesh), fingerprint(whole.mesh), 1e-7);
    }
    EXPECT_THAT(fields[0].values[0],
                testing::Pointwise(testing::DoubleNear(1e-13), cubic_field(spread.mesh).values[0]));
  }
}

TEST(ParallelBisection, HalvingEveryCellNeedsNoMoreCuts) {
  for (const MeshSource& source : simplex_boxes()) {
    const AdaptedMesh coarse{load(source)};
    const AdaptedMesh fine = refine_marked(coarse, {std::vector(coarse.mesh.blocks[0].count, 2)});
    EXPECT_EQ(global_cell_count(fine.mesh), global_cell_count(coarse.mesh) << 2 * coarse.mesh.dimension);
  }
}

TEST(ParallelBisection, ThirtyLevelsAtACornerKeepTheQualityAndTheBalance) {
  for (const MeshSource& source : simplex_boxes()) {
    const Mesh coarse = load(source);
    AdaptedMesh adapted{coarse};
    double early_quality = 1;
    std::vector<std::int64_t> counts;
    for (int level = 0; level < 30; ++level) {
      const CellBlock& block = adapted.mesh.blocks[0];
      CellTable marks(1);
      for (int cell = 0; cell < block.count; ++cell)
        marks[0].push_back(std::ranges::count(block.coordinates_of(cell), Point{}) > 0 ? 1 : 0);
      adapted = refine_marked(adapted, marks);
      counts.push_back(global_cell_count(adapted.mesh));
      if (level < 4) early_quality = std::min(early_quality, worst_cell(adapted.mesh).quality);
    }
    const Mesh& fine = adapted.mesh;
    expect_conforming_refinement(coarse, fine);
    EXPECT_GT(worst_cell(fine).quality, early_quality - 1e-6);
    EXPECT_GT(early_quality, 0.5 * worst_cell(coarse).quality);
    EXPECT_EQ(counts[29] - counts[23], counts[11] - counts[5]);  // each level costs the same
    EXPECT_LE(local_cell_count(fine), 1.2 * global_cell_count(fine) / fine.communicator.size() + 1);
    double nearest = 1;
    for (const Point& node : fine.blocks[0].coordinates)
      if (node != Point{}) nearest = std::min(nearest, length_of(node));
    EXPECT_LT(fine.communicator.min(nearest), std::ldexp(1.0, -30));
  }
}

TEST(ParallelBisection, MidSideNodesOfAGroupBecomeVertices) {
  AdaptedMesh coarse{load(box_source({3, 2}, Shape::triangle))};
  Group middles = group_named(coarse.mesh, "ymax", 1);
  middles.origin.holds_middles = true;
  coarse.mesh.groups = {middles};
  const Mesh fine = refine_marked(coarse, {std::vector(coarse.mesh.blocks[0].count, 0)}).mesh;
  EXPECT_EQ(fine.groups[0].dimension, 0);
  EXPECT_EQ(global_size(fine, fine.groups[0]), 3);
  for (const Entity& vertex : fine.groups[0].members)
    EXPECT_NEAR(std::fmod(3 * entity_coordinates(fine, 0, vertex)[0][0], 1), 0.5, 1e-14);
}

}  // namespace
}  // namespace lobatto::test
