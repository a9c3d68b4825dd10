#include "mesh_checks.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "mesh/check/quality.h"
#include "mesh/geometry/geometry.h"
#include "mesh/groups.h"
#include "mesh/load/load_mesh.h"
#include "mesh/topology/distributed_topology.h"
#include "space/space.h"

namespace lobatto::test {
namespace {

/// Every rank's vertices, found without the help of partition_boundary_count.
std::vector<int> ranks_with_each_vertex(const Mesh& mesh) {
  std::int64_t last = 0;
  for (const std::int64_t vertex : mesh.global_vertices) last = std::max(last, vertex);
  std::vector<int> counts(mesh.communicator.max(last) + 1);
  for (const std::int64_t vertex : mesh.global_vertices) ++counts[vertex];
  mesh.communicator.reduce(std::span<int>(counts), MPI_SUM);
  return counts;
}

void expect_partition_boundary_first(const Mesh& mesh) {
  std::vector<int> ranks = ranks_with_each_vertex(mesh);
  for (const PeriodicEntity& periodic : mesh.periodic)
    ranks[mesh.global_vertices[corners_of(mesh, periodic.dimension, periodic.entity)[0]]] = 2;
  int misplaced = 0;
  for (const CellBlock& block : mesh.blocks) {
    for (int cell = 0; cell < block.count; ++cell) {
      bool is_on_partition_boundary = false;
      for (const std::int32_t vertex : block.vertices_of(cell))
        is_on_partition_boundary |= ranks[mesh.global_vertices[vertex]] > 1;
      misplaced += is_on_partition_boundary != (cell < block.partition_boundary_count);
    }
  }
  EXPECT_EQ(misplaced, 0);
}

void expect_conforming(Mesh mesh) {
  mesh.periodic.clear();
  const Space space = make_space(mesh, 3);
  const std::vector<Point> points = node_coordinates(space);
  double gap = 0;
  for (std::size_t b = 0; b < mesh.blocks.size(); ++b) {
    const CellBlock& block = mesh.blocks[b];
    const GeometryMap map(block.shape, block.order, lagrange_element(block.shape, 3).nodes());
    for (int cell = 0; cell < block.count; ++cell) {
      for (int node = 0; node < map.size(); ++node) {
        const Point off = difference(map.position(block.coordinates_of(cell), node),
                                     points[space.cell_nodes[b][cell * map.size() + node]]);
        gap = std::max(gap, std::sqrt(dot(off, off)));
      }
    }
  }
  std::vector<double> highest;
  for (const Point& point : points) highest.insert(highest.end(), point.begin(), point.end());
  combine_shared(space, std::span<double>(highest), Combine::max, 3);
  for (std::size_t i = 0; i < highest.size(); ++i) gap = std::max(gap, highest[i] - points[i / 3][i % 3]);
  const BoundingBox box = bounding_box(mesh);
  EXPECT_LE(gap, 1e-13 * std::sqrt(dot(box.lower, box.lower) + dot(box.upper, box.upper)));
}

/// That of the faces with one cell. A hanging vertex would add to it.
double outer_measure(const Mesh& mesh) {
  Mail<Entity> faces;
  DistributedTopology(mesh).for_each_face([&](std::span<const IncidentCell> sides) {
    if (sides.size() == 1) faces[sides[0].rank].push_back(sides[0].entity);
  });
  return mesh.communicator.sum(local_measure(mesh, mesh.dimension - 1, deliver(mesh.communicator, std::move(faces))));
}

}  // namespace

MeshSource box_source(std::vector<int> cells, Shape shape) {
  MeshSource source = file_source("");
  source.box = Box{.cells = std::move(cells), .shape = shape};
  return source;
}

MeshSource file_source(const std::filesystem::path& file) {
  MeshSource source;
  source.place = {"case.yaml", 2};
  source.file = file;
  return source;
}

Mesh load(const MeshSource& source) { return load_mesh(source, Communicator::world()); }

std::string input_error_of(const MeshSource& source) {
  return refusal([&] { load(source); });
}

const Group& group_named(const Mesh& mesh, std::string_view name, int dimension) {
  return *find_groups(mesh, name, {}, dimension)[0];
}

std::int64_t global_size(const Mesh& mesh, const Group& group) {
  return mesh.communicator.sum(static_cast<std::int64_t>(group.members.size()));
}

void expect_sound(const Mesh& mesh) {
  EXPECT_FALSE(first_invalid_cell(mesh));
  for (const Group& group : mesh.groups)
    EXPECT_EQ(std::adjacent_find(group.members.begin(), group.members.end(), std::greater_equal<>()),
              group.members.end());
  expect_partition_boundary_first(mesh);
  expect_conforming(mesh);
}

CellTable scattered_marks(const Mesh& mesh, int seed, int one_in) {
  CellTable marks;
  for (const CellBlock& block : mesh.blocks) {
    const Point centre = reference_centre(block.shape);
    const GeometryMap map(block.shape, block.order, std::span(&centre, 1));
    std::vector<int>& halvings = marks.emplace_back();
    for (int cell = 0; cell < block.count; ++cell) {
      const double wave = std::sin(seed + dot(map.position(block.coordinates_of(cell), 0), {91.7, 57.3, 33.1}));
      const int draw = static_cast<int>(1e4 * (1 + wave)) % (8 * one_in);
      halvings.push_back(draw == 0 ? 2 : draw < 8 ? 1 : 0);
    }
  }
  return marks;
}

void expect_conforming_refinement(const Mesh& coarse, const Mesh& fine) {
  expect_sound(fine);
  EXPECT_GT(global_cell_count(fine), global_cell_count(coarse));
  EXPECT_NEAR(measure(fine), measure(coarse), 1e-9);
  EXPECT_NEAR(outer_measure(fine), outer_measure(coarse), 1e-9);
  for (std::size_t group = 0; group < coarse.groups.size(); ++group)
    EXPECT_NEAR(measure(fine, fine.groups.at(group)), measure(coarse, coarse.groups[group]), 1e-9);
}

}  // namespace lobatto::test
