#include <gmock/gmock.h>

#include <numeric>

#include "mesh/geometry/geometry.h"
#include "mesh/plex/distribute.h"
#include "mesh/plex/face_plex.h"
#include "mesh/topology/distributed_topology.h"
#include "mesh_checks.h"

namespace lobatto::test {
namespace {

/// The pairs of neighbours that PETSc finds in the mesh's DMPlex, as a count for each ordered pair of cells.
std::vector<int> adjacency_matrix(const Mesh& mesh, std::int64_t run_length) {
  const std::int64_t total = global_cell_count(mesh), first = std::min(total, run_length * mesh.communicator.rank());
  const plex::OwnedDM dm =
      plex::make_face_plex(mesh, {run_length}, static_cast<PetscInt>(std::min(run_length, total - first)));
  PetscInt rows = 0, *offsets = nullptr, *columns = nullptr;
  petsc::check(DMPlexCreatePartitionerGraph(dm.get(), 0, &rows, &offsets, &columns, nullptr));
  std::vector<int> matrix(total * total);
  for (PetscInt row = 0; row < rows; ++row)
    for (PetscInt entry = offsets[row]; entry < offsets[row + 1]; ++entry)
      ++matrix[(first + row) * total + columns[entry]];
  petsc::check(PetscFree(offsets));
  petsc::check(PetscFree(columns));
  mesh.communicator.reduce(std::span(matrix), MPI_SUM);
  return matrix;
}

/// With the DMPlex on every rank, and with the last ranks left empty.
void expect_symmetric_graph(const Mesh& mesh, int pairs) {
  const std::int64_t total = global_cell_count(mesh), even_share = (total - 1) / mesh.communicator.size() + 1;
  for (const std::int64_t run_length : {even_share, std::max(even_share, total - 1)}) {
    const std::vector<int> matrix = adjacency_matrix(mesh, run_length);
    EXPECT_EQ(std::accumulate(matrix.begin(), matrix.end(), 0), 2 * pairs);
    int unmatched = 0;
    for (std::int64_t entry = 0; entry < total * total; ++entry)
      unmatched += matrix[entry] != matrix[entry % total * total + entry / total];
    EXPECT_EQ(unmatched, 0);
  }
}

TEST(ParallelPlex, CellsThatShareAFaceAreNeighboursAcrossRanks) {
  expect_symmetric_graph(load(box_source({7}, Shape::line)), 6);
  expect_symmetric_graph(load(box_source({3, 2}, Shape::triangle)), 6 + 4 + 3);
  expect_symmetric_graph(load(box_source({4, 3, 2}, Shape::hexahedron)), 18 + 16 + 12);
}

TEST(ParallelPlex, LinesThatMeetAtOneVertexFormAChain) {
  Mesh star = load(box_source({9}, Shape::line));
  CellBlock& block = star.blocks[0];
  const std::int64_t first_tip = 1 + star.communicator.offset(block.count);
  star.global_vertices = {0};
  block.vertices.clear();
  for (int cell = 0; cell < block.count; ++cell) {
    star.global_vertices.push_back(first_tip + cell);
    block.vertices.insert(block.vertices.end(), {0, cell + 1});
  }
  expect_symmetric_graph(star, 8);
}

Point first_corner(const Mesh& mesh, int cell) { return mesh.blocks[0].coordinates_of(cell)[0]; }

/// Cells in the first quarter of the box weigh `heavy`, and the others 1.
CellTable uneven_weights(const Mesh& mesh, int heavy) {
  CellTable weights(1);
  for (int cell = 0; cell < mesh.blocks[0].count; ++cell)
    weights[0].push_back(first_corner(mesh, cell)[0] < 0.24 ? heavy : 1);
  return weights;
}

/// The largest sum of weights on a rank, over the mean.
double imbalance(const Mesh& mesh, const CellTable& weights) {
  const double own = std::accumulate(weights[0].begin(), weights[0].end(), 0.0);
  return mesh.communicator.max(own) * mesh.communicator.size() / mesh.communicator.sum(own);
}

std::int64_t faces_between_ranks(const Mesh& mesh) {
  std::int64_t count = 0;
  DistributedTopology(mesh).for_each_face(
      [&](std::span<const IncidentCell> sides) { count += sides.front().rank != sides.back().rank; });
  return mesh.communicator.sum(count);
}

/// The mesh is large enough for a DMPlex on three ranks, and the second weight for sums beyond 32 bits.
TEST(ParallelPlex, RebalancingEvensOutWeightsAndCarriesData) {
  for (const int heavy : {9, 1'000'000'000}) {
    Mesh mesh = load(box_source({240, 200}, Shape::quadrilateral));
    std::vector<CellData> data(2, CellData(1));  // the second has no values
    for (int cell = 0; cell < mesh.blocks[0].count; ++cell)
      data[0][0].insert(data[0][0].end(), {first_corner(mesh, cell)[0], first_corner(mesh, cell)[1]});
    const CellTable weights = uneven_weights(mesh, heavy);
    EXPECT_EQ(imbalance(mesh, weights) > 1.5, mesh.communicator.size() > 1);

    rebalance(mesh, data, weights);
    EXPECT_LT(imbalance(mesh, uneven_weights(mesh, heavy)), 1.05);
    EXPECT_LE(faces_between_ranks(mesh), 300 * (mesh.communicator.size() - 1));
    expect_sound(mesh);
    EXPECT_EQ(global_cell_count(mesh), 240 * 200);
    EXPECT_NEAR(measure(mesh, group_named(mesh, "xmin", 1)), 1, 1e-12);
    EXPECT_TRUE(data[1][0].empty());
    std::vector<double> expected;
    for (int cell = 0; cell < mesh.blocks[0].count; ++cell)
      expected.insert(expected.end(), {first_corner(mesh, cell)[0], first_corner(mesh, cell)[1]});
    EXPECT_TRUE(data[0][0] == expected);
  }
}

TEST(ParallelPlex, FewCellsGoOneToARank) {
  Mesh mesh = load(box_source({2, 1}, Shape::quadrilateral));
  std::vector<CellData> data(1, CellData(1));
  for (int cell = 0; cell < mesh.blocks[0].count; ++cell) data[0][0].push_back(first_corner(mesh, cell)[0]);
  rebalance(mesh, data);
  expect_sound(mesh);
  EXPECT_EQ(mesh.communicator.max(mesh.blocks[0].count), mesh.communicator.size() == 1 ? 2 : 1);
  EXPECT_EQ(std::ssize(data[0][0]), mesh.blocks[0].count);
  EXPECT_EQ(mesh.communicator.sum(std::accumulate(data[0][0].begin(), data[0][0].end(), 0.0)), 0.5);
}

TEST(ParallelPlex, DataOrWeightsThatDoNotFitOnOneRankAreRefusedOnAll) {
  Mesh mesh = load(box_source({12}, Shape::line));
  const int count = mesh.blocks[0].count, extra = mesh.communicator.is_root() ? 1 : 0;
  std::vector<CellData> data{{std::vector<double>(count + extra)}};
  EXPECT_THROW(rebalance(mesh, data), std::invalid_argument);
  EXPECT_THROW(rebalance(mesh, {}, {std::vector<int>(count, 1 - extra)}), std::invalid_argument);
}

}  // namespace
}  // namespace lobatto::test
