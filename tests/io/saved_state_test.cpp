#include "results/restart/saved_state.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/file_contents.h"
#include "basis/element.h"
#include "basis/quadrature.h"
#include "mesh/geometry/vectors.h"
#include "mesh/load/load_mesh.h"
#include "support/expectations.h"
#include "support/files.h"

namespace lobatto {
namespace {

/// A Gmsh file of a row of hexahedra, each with a prism at its side, a pyramid on top, and a tetrahedron on that.
std::string mixed_mesh_text() {
  std::map<Point, std::size_t> nodes;
  std::string elements;
  int count = 0;
  const auto add = [&](int type, const std::vector<Point>& corners) {
    elements += fmt::format("{} {} 2 1 1", ++count, type);
    for (const Point& corner : corners)
      elements += fmt::format(" {}", nodes.emplace(corner, nodes.size() + 1).first->second);
    elements += '\n';
  };
  for (const double y : {0, 1, 2, 3}) {
    const double far = y + 1;
    const Point apex{0.5, y + 0.5, 1.6};
    add(5, {{0, y, 0}, {1, y, 0}, {1, far, 0}, {0, far, 0}, {0, y, 1}, {1, y, 1}, {1, far, 1}, {0, far, 1}});
    add(6, {{1, y, 0}, {1, y, 1}, {2, y, 0}, {1, far, 0}, {1, far, 1}, {2, far, 0}});
    add(7, {{0, y, 1}, {1, y, 1}, {1, far, 1}, {0, far, 1}, apex});
    add(4, {{0, far, 1}, {0, y, 1}, apex, {-0.3, y + 0.5, 1.7}});
  }
  std::string text = fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n", nodes.size());
  for (const auto& [at, number] : nodes) text += fmt::format("{} {} {} {}\n", number, at[0], at[1], at[2]);
  return text + fmt::format("$EndNodes\n$Elements\n{}\n{}$EndElements\n", count, elements);
}

/// No symmetry of a cell leaves it the same, so it shows points that have changed places.
double seeded_value(const Point& at, int seed) { return std::sin(seed + 1.1 * at[0] + 2.3 * at[1] + 3.7 * at[2]); }

/// The values at a rule's points in those cells of each block that `has_values` accepts.
State::CellArray seeded_cell_array(const std::string& name, const Mesh& mesh, int degree, int components,
                                   const std::function<bool(const Point&)>& has_values) {
  State::CellArray array{name};
  for (int index = 0; index < std::ssize(mesh.blocks); ++index) {
    const CellBlock& block = mesh.blocks[index];
    const Quadrature rule = quadrature_of_degree(block.shape, degree);
    const std::vector<double> basis = lagrange_element(block.shape, block.order).tabulate(rule.points).values;
    State::CellValues part{.block = index, .width = rule.size() * components};
    for (int cell = 0; cell < block.count; ++cell) {
      if (!has_values(block.coordinates_of(cell)[0])) continue;
      part.cells.push_back(cell);
      for (auto weight = basis.begin(); weight != basis.end();) {
        Point at{};
        for (const Point& node : block.coordinates_of(cell)) at = plus_scaled(at, *weight++, node);
        for (int component = 0; component < components; ++component) part.values.push_back(seeded_value(at, component));
      }
    }
    array.parts.push_back(std::move(part));
  }
  return array;
}

constexpr int nodal_components = 2;

/// Only one end of the mesh has damage, so some ranks have none.
State seeded_state(const Space& space) {
  State state{.numbers = {{"load", 0.25}}, .arrays = {{"displacement"}, {"velocity"}}};
  for (const Point& at : node_coordinates(space))
    for (int k = 0; k < 2 * nodal_components; ++k)
      state.arrays[k / nodal_components].values.push_back(seeded_value(at, k));
  state.cell_arrays = {seeded_cell_array("plastic strain", *space.mesh, 4, 6, [](const Point&) { return true; }),
                       seeded_cell_array("damage", *space.mesh, 2, 1, [](const Point& at) { return at[1] < 1.3; })};
  return state;
}

State without_values(State state) {
  state.numbers.clear();
  for (State::NodalArray& array : state.arrays) array.values.clear();
  for (State::CellArray& array : state.cell_arrays)
    for (State::CellValues& part : array.parts) part.values.clear();
  return state;
}

/// Runs `work` on the first `ranks` ranks, with their partition of the mesh.
void on_partition(const MeshSource& source, int ranks, const std::function<void(const Space&)>& work) {
  const auto world = Communicator::world();
  MPI_Comm first = MPI_COMM_NULL;
  MPI_Comm_split(world.handle(), world.rank() < ranks ? 0 : MPI_UNDEFINED, 0, &first);
  if (first != MPI_COMM_NULL) {
    // The other ranks are waiting, so no exception may leave.
    EXPECT_NO_THROW(work(make_space(load_mesh(source, Communicator(first)), 2)));
    MPI_Comm_free(&first);
  }
  world.barrier();
}

void expect_restored(const std::filesystem::path& file, const Space& space) {
  const State expected = seeded_state(space);
  const State found = SavedState(space, nodal_components)
                          .read(CheckpointFile(file, space.mesh->communicator), without_values(expected));
  EXPECT_EQ(found.numbers, expected.numbers);
  for (std::size_t i = 0; i < 2; ++i) {
    // Which cell gives a shared node its coordinates depends on the partition.
    EXPECT_THAT(found.arrays[i].values, testing::Pointwise(testing::DoubleNear(1e-13), expected.arrays[i].values));
    for (std::size_t part = 0; part < space.mesh->blocks.size(); ++part)
      EXPECT_TRUE(found.cell_arrays[i].parts[part].values == expected.cell_arrays[i].parts[part].values);
  }
}

/// Writes on each number of ranks, and reads on each. Returns the size of the file.
std::uintmax_t expect_any_ranks_go_on(const MeshSource& source) {
  const test::ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "state.bin";
  const int most = Communicator::world().size();
  for (int writers = 1; writers <= most; ++writers) {
    on_partition(source, writers,
                 [&](const Space& space) { SavedState(space, nodal_components).write(file, seeded_state(space), {}); });
    for (int readers = 1; readers <= most; ++readers) {
      SCOPED_TRACE(fmt::format("from {} ranks to {}", writers, readers));
      on_partition(source, readers, [&](const Space& space) { expect_restored(file, space); });
    }
  }
  return std::filesystem::file_size(file);
}

class ParallelSavedState : public testing::Test {
 protected:
  ParallelSavedState() { mixed.file = scratch.write("mixed.msh", mixed_mesh_text()); }

  test::ScratchFolder scratch;
  MeshSource mixed;
};

TEST_F(ParallelSavedState, PointsOfAMixedMeshKeepTheirValuesOnAnyRanks) {
  const State::CellArray strain =
      seeded_cell_array("", load_mesh(mixed, Communicator::world()), 4, 6, [](auto&) { return true; });
  ASSERT_EQ(strain.parts.size(), 4U);
  ASSERT_TRUE(std::ranges::any_of(strain.parts, [&](auto& part) { return part.width != strain.parts[0].width; }));
  expect_any_ranks_go_on(mixed);
  mixed.refine = 1;
  expect_any_ranks_go_on(mixed);
}

TEST_F(ParallelSavedState, SoDoThoseOfCurvedCellsAndOfABoxThatIsBornPartitioned) {
  MeshSource curved, box;
  curved.file = test::source_folder() / "tests/released/0.1.0/curved/disc.msh";
  curved.refine = 1;
  expect_any_ranks_go_on(curved);
  box.box = Box{.cells = {3, 4, 2}, .shape = Shape::tetrahedron, .warp = 0.05};
  expect_any_ranks_go_on(box);
  box.box = Box{.cells = {15, 15, 14}};
  EXPECT_GT(expect_any_ranks_go_on(box), 1U << 22);  // large enough for MPI-IO
}

TEST_F(ParallelSavedState, WhatDoesNotFitIsRefused) {
  using testing::HasSubstr;
  const auto world = Communicator::world();
  const std::filesystem::path file = scratch.path() / "state.bin";
  Mesh mesh = load_mesh(mixed, world);
  const Space space = make_space(mesh, 2);
  const SavedState saved(space, nodal_components);
  const State state = seeded_state(space);
  saved.write(file, state, {});
  const auto refusal_after = [&](const std::function<void(State&)>& change) {
    State asked = without_values(state);
    change(asked);
    return test::error_of([&] { saved.read(CheckpointFile(file, world), asked); });
  };
  EXPECT_EQ(refusal_after([](State&) {}), "no error");
  EXPECT_THAT(refusal_after([](State& asked) { std::swap(asked.arrays[0], asked.arrays[1]); }),
              HasSubstr("other vectors"));
  EXPECT_THAT(refusal_after([](State& asked) { asked.cell_arrays[1].name = "slip"; }), HasSubstr("lacks 'slip'"));
  EXPECT_THAT(refusal_after([](State& asked) { ++asked.cell_arrays[0].parts[0].width; }),
              HasSubstr("lacks 'plastic strain' with"));
  const auto damage_everywhere = [&](State& asked) {
    asked.cell_arrays[1] = seeded_cell_array("damage", mesh, 2, 1, [](const Point&) { return true; });
  };
  EXPECT_THAT(refusal_after(damage_everywhere), HasSubstr("lacks some of the rows of 'damage"));

  std::string bytes = contents_of(file);
  bytes.back() ^= 1;
  scratch.write("state.bin", bytes);
  EXPECT_THAT(refusal_after([](State&) {}), HasSubstr("checksum of its values"));

  State twice = state;
  twice.cell_arrays[0].parts.push_back(state.cell_arrays[0].parts[0]);
  saved.write(file, twice, {});
  EXPECT_THAT(refusal_after([](State&) {}), HasSubstr("has some twice"));

  saved.write(file, state, {});
  for (CellBlock& block : mesh.blocks)
    if (block.count > 0) std::swap(block.coordinates[0], block.coordinates[1]);
  EXPECT_THAT(refusal_after([](State&) {}), HasSubstr("lacks some of the rows of 'plastic strain"));
}

}  // namespace
}  // namespace lobatto
