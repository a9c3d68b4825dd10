// What runs on threads, against plain loops, on meshes large enough to be cut into many ranges.
#include "support/threads.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "mesh/topology/node_numbers.h"
#include "mesh/topology/topology.h"
#include "scrambled_mesh.h"
#include "space/first_entries.h"
#include "space/parts.h"

namespace lobatto::test {
namespace {

std::vector<Grid> large_grids() {
  return {{{1301, 1, 1}, {Shape::line}},
          {{47, 53, 1}, {Shape::triangle, Shape::quadrilateral}},
          {{13, 11, 12}, {Shape::tetrahedron}},
          {{13, 11, 12}, {Shape::hexahedron}},
          mixed_grid()};
}

/// A node is known by the vertices that it lies between, each with its weight.
using NodeName = std::map<std::int32_t, std::int64_t>;

NodeName name_of_node(std::span<const std::int32_t> vertices, const double* weights) {
  NodeName name;
  for (const std::int32_t vertex : vertices)
    if (const std::int64_t weight = std::llround(*weights++ * 1e6 * 9 * 7); weight != 0) name[vertex] = weight;
  return name;
}

NodeNumbers numbers_in_one_pass(const Mesh& mesh, const std::vector<NodeLayout>& layouts, int degree) {
  NodeNumbers numbers;
  for (std::size_t block = 0; block < layouts.size(); ++block)
    numbers.count += mesh.blocks[block].count * static_cast<int>(layouts[block].interior.size());
  std::map<NodeName, std::int32_t> known;
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    const CellBlock& block = mesh.blocks[index];
    const NodeLayout& layout = layouts[index];
    const auto weights =
        lagrange_element(block.shape, 1).tabulate(lagrange_element(block.shape, degree).nodes()).values;
    std::vector<std::int32_t>& table = numbers.of_cells.emplace_back();
    for (int cell = 0; cell < block.count; ++cell) {
      std::vector<std::int32_t> row(layout.node_count);
      for (const int node : layout.interior) row[node] = numbers.interior_count++;
      for (const EntityNodes& entity : layout.entities) {
        std::vector<int> nodes(entity.nodes.begin(), entity.nodes.begin() + entity.count);
        std::ranges::sort(nodes);
        for (const std::size_t node : nodes) {
          const NodeName name = name_of_node(block.vertices_of(cell), &weights[node * layout.vertex_count]);
          const auto [entry, is_new] = known.try_emplace(name, numbers.count);
          numbers.count += is_new ? 1 : 0;
          row[node] = entry->second;
        }
      }
      table.insert(table.end(), row.begin(), row.end());
    }
  }
  return numbers;
}

TEST(ParallelThreads, NodesAreNumberedAsInOnePass) {
  for (const Grid& grid : large_grids())
    for (const int degree : {1, 2, 4}) {
      const Mesh mesh = scrambled_mesh(grid, Communicator::world().size(), degree);
      std::vector<NodeLayout> layouts;
      for (const CellBlock& block : mesh.blocks) layouts.push_back(node_layout(block.shape, degree));
      const NodeNumbers expected = numbers_in_one_pass(mesh, layouts, degree);
      on_one_and_several_threads([&] {
        const NodeNumbers numbers = number_nodes(mesh, layouts, degree);
        EXPECT_EQ(numbers.count, expected.count);
        EXPECT_EQ(numbers.interior_count, expected.interior_count);
        EXPECT_TRUE(numbers.of_cells == expected.of_cells) << name_of(grid.shapes[0]) << ", degree " << degree;
      });
    }
}

TEST(ParallelThreads, FacesComeByTheirCorners) {
  for (const Grid& grid : large_grids()) {
    const Mesh mesh = scrambled_mesh(grid, Communicator::world().size(), 5);
    std::map<Corners, std::vector<Entity>> faces;
    for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
      const auto count = std::ssize(reference_cell(mesh.blocks[block].shape).entities[mesh.dimension - 1]);
      for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
        for (Entity face{block, cell, 0}; face.index < count; ++face.index)
          faces[sorted(corners_of(mesh, mesh.dimension - 1, face))].push_back(face);
    }
    const auto skip = [](const Entity& one, const Entity& other) { return (one.cell + other.cell) % 3 != 0; };
    std::vector<std::vector<Entity>> expected;
    for (const auto& [corners, sides] : faces)
      if (sides.size() != 2 || !skip(sides[0], sides[1])) expected.push_back(sides);
    on_one_and_several_threads([&] {
      std::vector<std::vector<Entity>> visited;
      Topology(mesh).for_each_face([&](auto sides) { visited.emplace_back(sides.begin(), sides.end()); }, skip);
      EXPECT_TRUE(visited == expected) << name_of(grid.shapes[0]);
    });
  }
}

TEST(ParallelThreads, CellsThatMeetAtCornersAreOnePartAndManyPieces) {
  Mesh mesh = scrambled_mesh({{201, 199, 1}, {Shape::triangle, Shape::quadrilateral}}, Communicator::world().size(), 6);
  std::erase_if(mesh.blocks, [](const CellBlock& block) { return block.shape == Shape::triangle; });  // a chessboard
  const int squares = mesh.communicator.sum(mesh.blocks[0].count);
  on_one_and_several_threads([&] {
    EXPECT_EQ(connected_parts(mesh).count, 1);
    EXPECT_EQ(connected_parts(mesh, Joining::faces).count, squares);
  });
}

TEST(Threads, EachNodeHasOneFirstEntry) {
  constexpr int nodes = 90001, count = 150001;
  const auto node_of = [](std::int64_t entry) { return static_cast<int>(entry * entry % 100003) - 5; };
  std::vector<char> expected(2 * std::size_t{count}), is_met(nodes);
  const auto second_node_of = [&](std::int64_t entry) { return node_of(entry) / 2; };
  for (int entry = 0; entry < 2 * count; ++entry)
    if (const int node = entry < count ? node_of(entry) : second_node_of(entry - count); node >= 0 && node < nodes)
      expected[entry] = std::exchange(is_met[node], 1) == 0 ? 1 : 0;
  on_one_and_several_threads([&] {
    std::vector<char> visits(expected.size());
    FirstEntries firsts(nodes);
    firsts.for_each(count, node_of, [&](std::int64_t entry) { ++visits[entry]; });
    firsts.for_each(count, second_node_of, [&](std::int64_t entry) { ++visits[count + entry]; });
    EXPECT_TRUE(visits == expected);
  });
}

}  // namespace
}  // namespace lobatto::test
