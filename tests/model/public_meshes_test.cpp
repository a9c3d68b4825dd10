#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "fixture.h"
#include "mesh/geometry/vectors.h"
#include "mesh/load/load_mesh.h"
#include "mesh/search/locate.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

/// A vertex, or a point on an edge, on a face or inside, of a cell of the whole mesh.
Point random_point(const Mesh& whole, std::mt19937& random) {
  const CellBlock& block = whole.blocks[random() % whole.blocks.size()];
  const ReferenceCell& reference = reference_cell(block.shape);
  const std::vector<SubEntity>& entities = reference.entities[random() % (whole.dimension + 1)];
  Point sum{};
  double total = 0;
  for (const int vertex : entities[random() % entities.size()].vertices) {
    const auto weight = static_cast<double>(1 + random() % 100);
    sum = plus_scaled(sum, weight, reference.vertices[vertex]);
    total += weight;
  }
  const Point at = plus_scaled({}, 1 / total, sum);
  const auto cell = static_cast<int>(random() % block.count);
  return GeometryMap(block.shape, block.order, {&at, 1}).position(block.coordinates_of(cell), 0);
}

std::int64_t source_id_at(const Mesh& mesh, const Location& location) {
  const bool has_it = mesh.communicator.rank() == location.rank;
  return mesh.communicator.sum(has_it ? mesh.blocks[location.block].source_ids[location.cell] : 0);
}

void check_points(const std::filesystem::path& file) {
  MeshSource source;
  source.file = file;
  const Mesh whole = load_mesh(source, Communicator::self());
  const Mesh mesh = load_mesh(source, Communicator::world());
  int order = 1;
  for (const CellBlock& block : mesh.blocks) order = std::max(order, block.order);
  HeatCase input = plain_case(order);
  input.boundaries = {};
  input.materials[0].reaction = formula("1");
  const Posed posed(mesh, input, "x + 2 * y + 3 * z");
  const BoundingBox box = bounding_box(mesh);
  const double size = length_of(difference(box.upper, box.lower));

  std::mt19937 random(5);
  for (int trial = 0; trial < 20; ++trial) {
    const Point at = random_point(whole, random);
    const std::optional<Location> found = locate(mesh, at);
    ASSERT_TRUE(found);
    EXPECT_EQ(found->distance, 0);
    EXPECT_EQ(source_id_at(mesh, *found), source_id_at(whole, locate(whole, at).value()));
    const std::vector<double> coordinates(at.begin(), at.begin() + mesh.space_dimension);
    EXPECT_NEAR(posed.report(ReportKind::probe, "temperature", {}, coordinates).values.at(0), dot(at, {1, 2, 3}),
                1e-9 * size);
  }
}

TEST(ParallelPublicMeshes, PointsAreFoundInTheSameCellOnAnyRankCount) {
  if (!std::filesystem::exists(shared_meshes())) GTEST_SKIP() << "the public meshes are absent";
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(shared_meshes()))
    if (entry.path().extension() == ".msh") files.push_back(entry.path());
  std::sort(files.begin(), files.end());
  ASSERT_FALSE(files.empty());
  for (const std::filesystem::path& file : files) {
    SCOPED_TRACE(file.filename().string());
    check_points(file);
  }
}

}  // namespace
}  // namespace lobatto::test
