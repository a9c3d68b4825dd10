// Meshes that Gmsh itself writes. These tests skip where it is not installed.
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <numbers>
#include <sstream>

#include "mesh/geometry/geometry.h"
#include "mesh/plex/distribute.h"
#include "mesh/plex/view.h"
#include "mesh_checks.h"
#include "space/space.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

/// [0, 2] x [0, 1] x [0, 2], with hexahedra and prisms below, and pyramids and tetrahedra above.
constexpr std::string_view all_shapes = R"(
Point(1) = {0, 0, 0, 0.7};
a[] = Extrude{0, 1, 0}{Point{1}; Layers{2};};
b[] = Extrude{1, 0, 0}{Curve{a[1]}; Layers{2}; Recombine;};
c[] = Extrude{1, 0, 0}{Curve{b[0]}; Layers{1};};
hexes[] = Extrude{0, 0, 1}{Surface{b[1]}; Layers{1}; Recombine;};
prisms[] = Extrude{0, 0, 1}{Surface{c[1]}; Layers{1}; Recombine;};
top[] = Extrude{0, 0, 1}{Surface{hexes[0], prisms[0]};};
Physical Volume("lower part") = {hexes[1], prisms[1]};
Physical Volume("all") = Volume{:};
Physical Surface("côté") = {b[1], c[1]};
Physical Surface("middle") = {hexes[0], prisms[0]};
Physical Curve("edge") = {a[1]};
Physical Point("corner") = {1};
Mesh 3;
)";

class ParallelGenerated : public testing::Test {
 protected:
  void SetUp() override {
    if (!gmsh("-version")) GTEST_SKIP() << "gmsh is not installed";
  }

  void generate(const std::string& script) const {
    folder_.write("script.geo", script);
    ASSERT_TRUE(gmsh("script.geo -"));
  }

  MeshSource source(const std::string& name, int refine = 0) const {
    MeshSource result = file_source(folder_.path() / (name + ".msh"));
    result.refine = refine;
    return result;
  }

  ScratchFolder folder_;

 private:
  /// Gmsh may use MPI too, and must not take itself for one of our ranks.
  bool gmsh(const std::string& arguments) const {
    const std::string command =
        "cd '" + folder_.path().string() + "' && env -i PATH=\"$PATH\" HOME=. gmsh " + arguments + " >log 2>&1";
    const auto world = Communicator::world();
    return world.all(!world.is_root() || std::system(command.c_str()) == 0);
  }
};

void expect_all_shapes(const Mesh& mesh) {
  expect_sound(mesh);
  EXPECT_EQ(mesh.blocks.size(), 4U);
  EXPECT_NEAR(measure(mesh), 4, 1e-11);
  const auto expect_group = [&](const char* name, int dimension, double expected) {
    EXPECT_NEAR(measure(mesh, group_named(mesh, name, dimension)), expected, 1e-11) << name;
    EXPECT_EQ(group_named(mesh, name, dimension).has_inner_faces, name == std::string("middle"));
  };
  expect_group("all", 3, 4);
  expect_group("lower part", 3, 2);
  expect_group("côté", 2, 2);
  expect_group("middle", 2, 2);
  expect_group("boundary", 2, 16);
  expect_group("edge", 1, 1);
  expect_group("corner", 0, 1);
}

/// On straight cells, a node that was taken for another lands in the wrong place.
void expect_straight(const Mesh& mesh, int order) {
  for (const CellBlock& block : mesh.blocks) {
    EXPECT_EQ(block.order, order);
    const Element& element = lagrange_element(block.shape, block.order);
    const GeometryMap straight(block.shape, 1, element.nodes());
    double gap = 0;
    for (int cell = 0; cell < block.count; ++cell) {
      std::vector<Point> corners;
      for (const Point& vertex : reference_cell(block.shape).vertices)
        corners.push_back(block.coordinates_of(cell)[node_at(element, vertex)]);
      for (int node = 0; node < element.size(); ++node)
        for (const double off : difference(straight.position(corners, node), block.coordinates_of(cell)[node]))
          gap = std::max(gap, std::abs(off));
    }
    EXPECT_LT(gap, 1e-9) << name_of(block.shape) << " of order " << order;
  }
}

TEST_F(ParallelGenerated, EveryFormatGivesTheSameMesh) {
  generate(std::string(all_shapes) + R"(
For i In {0:11}
  If (i == 8)
    PartitionMesh 3;
  EndIf
  Mesh.Binary = i % 2;
  Mesh.MshFileVersion = i % 4 < 2 ? 4.1 : 2.2;
  Mesh.SaveParametric = i >= 4 && i < 8;
  Save Sprintf("%g.msh", i);
EndFor
Mesh.MshFileVersion = 4.1; Mesh.PartitionSplitMeshFiles = 1; Save "split.msh";
)");
  EXPECT_THAT(input_error_of(source("split_2")), testing::HasSubstr("only one of the mesh's 3 partitions"));
  for (int variant = 0; variant < 12; ++variant) {
    SCOPED_TRACE(variant);
    expect_all_shapes(load(source(std::to_string(variant))));
  }
  expect_all_shapes(load(source("0", 2)));
}

TEST_F(ParallelGenerated, NodesAreInGmshsOrderOnEveryShape) {
  generate(std::string(all_shapes) + R"(
Mesh.SecondOrderLinear = 1;
For order In {2:5}
  SetOrder order;
  Save Sprintf("%g.msh", order);
EndFor
Mesh.SecondOrderIncomplete = 1;
SetOrder 1; SetOrder 2; Save "serendipity.msh";
SetOrder 1; SetOrder 3; Save "incomplete.msh";
)");
  for (int order = 2; order <= 5; ++order) expect_straight(load(source(std::to_string(order))), order);
  expect_straight(load(source("serendipity")), 2);
  expect_all_shapes(load(source("serendipity")));
  expect_all_shapes(load(source("3", 1)));
  EXPECT_THAT(input_error_of(source("incomplete")), testing::HasSubstr("is not supported"));
}

TEST_F(ParallelGenerated, CurvedSurfacesAndCurvesKeepTheirShapeUnderRefinement) {
  generate(R"(
Point(1) = {1, 0, 0, 0.25};
a[] = Extrude{0, 0, 1}{Point{1}; Layers{2};};
b[] = Extrude{{0, 0, 1}, {0, 0, 0}, Pi / 2}{Curve{a[1]}; Layers{4}; Recombine;};
c[] = Extrude{{0, 0, 1}, {0, 0, 0}, Pi / 2}{Curve{b[0]};};
Mesh 2; SetOrder 4; Save "shell.msh";
Physical Curve(1) = {b[2]};
Save "arc.msh";
)");
  const auto expect_curved = [&](const char* name, int dimension, double exact) {
    const Mesh coarse = load(source(name)), fine = load(source(name, 2));
    expect_sound(fine);
    EXPECT_EQ(fine.dimension, dimension);
    EXPECT_EQ(fine.space_dimension, dimension + 1);
    EXPECT_NEAR(measure(coarse), exact, 1e-6);
    EXPECT_NEAR(measure(fine), measure(coarse), 1e-11);
  };
  expect_curved("shell", 2, std::numbers::pi);
  expect_curved("arc", 1, std::numbers::pi / 2);
}

/// A cube that is periodic in every direction, with 1, 2 and 3 cells across.
constexpr std::string_view torus = R"(
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Periodic Surface{2} = {1} Translate{1, 0, 0};
Periodic Surface{4} = {3} Translate{0, 1, 0};
Periodic Surface{6} = {5} Translate{0, 0, 1};
Mesh.MeshSizeMin = 0.6;
Mesh 3;
Save "tets.msh";
Mesh.MshFileVersion = 2.2; Save "old tets.msh";
Delete Meshes;
Transfinite Surface{:}; Recombine Surface{:}; Transfinite Volume{1};
Transfinite Curve{9:12} = 2; Transfinite Curve{2, 4, 6, 8} = 3; Transfinite Curve{1, 3, 5, 7} = 4;
Mesh 3;
Mesh.MshFileVersion = 4.1; Mesh.Binary = 1; Save "hexes.msh";
)";

/// Joined nodes must lie a whole number of periods apart.
void expect_joined_across_periods(const Space& space) {
  const std::vector<Point> points = node_coordinates(space);
  const CellBlock& block = space.mesh->blocks[0];
  const GeometryMap map(block.shape, 1, lagrange_element(block.shape, space.degree).nodes());
  const auto wave = [](double x) { return std::sin(2 * std::numbers::pi * x + 1); };
  std::vector<double> highest;
  for (const Point& point : points) highest.insert(highest.end(), {wave(point[0]), wave(point[1]), wave(point[2])});
  combine_shared(space, std::span<double>(highest), Combine::max, 3);
  double gap = 0;
  for (int i = 0; i < block.count * map.size(); ++i)
    for (int axis = 0; axis < 3; ++axis)
      gap = std::max(gap, std::abs(wave(map.position(block.coordinates_of(i / map.size()), i % map.size())[axis]) -
                                   highest[3 * space.cell_nodes[0][i] + axis]));
  EXPECT_LT(gap, 1e-9);
}

TEST_F(ParallelGenerated, PeriodicSidesAreJoinedOnlyOnRequest) {
  generate(std::string(torus));
  EXPECT_EQ(make_space(load(source("hexes")), 1).global_count, 2 * 3 * 4);
  for (const std::string name : {"hexes", "tets", "old tets"}) {
    for (int refine = 0; refine <= 2; ++refine) {
      SCOPED_TRACE(name + std::to_string(refine));
      MeshSource periodic = source(name, refine);
      periodic.periodic = true;
      const Mesh mesh = load(periodic);
      expect_sound(mesh);
      EXPECT_EQ(global_size(mesh, group_named(mesh, "boundary", 2)), 0);
      const Space space = make_space(mesh, 4);
      expect_joined_across_periods(space);
      // A torus has V - E + F - C = 0, and tetrahedra that fill one have F = 2 C and so E = V + C.
      const std::int64_t cells = global_cell_count(mesh), vertices = make_space(mesh, 1).global_count;
      EXPECT_EQ(space.global_count, name == "hexes" ? 64 * cells : 4 * vertices + 10 * cells);
    }
  }
}

/// Each cell's nodes, as data that must stay with it.
CellData nodes_as_data(const Mesh& mesh) {
  CellData data;
  for (const CellBlock& block : mesh.blocks) {
    std::vector<double>& values = data.emplace_back();
    for (const Point& node : block.coordinates) values.insert(values.end(), node.begin(), node.end());
  }
  return data;
}

/// Weighs the cells by rank, so that many must move.
void rebalance_with_data(Mesh& mesh) {
  CellTable weights;
  for (const CellBlock& block : mesh.blocks) weights.emplace_back(block.count, mesh.communicator.is_root() ? 10 : 1);
  const std::int64_t before = local_cell_count(mesh);
  std::vector<CellData> data{nodes_as_data(mesh)};
  rebalance(mesh, data, weights);
  EXPECT_EQ(mesh.communicator.any(local_cell_count(mesh) != before), mesh.communicator.size() > 1);
  EXPECT_TRUE(data[0] == nodes_as_data(mesh));
}

TEST_F(ParallelGenerated, RebalancingKeepsMixedCellsOfHighOrderWithTheirGroups) {
  generate(std::string(all_shapes) + "SetOrder 3; Save \"cubic.msh\";\n");
  Mesh mesh = load(source("cubic", 1));
  rebalance_with_data(mesh);
  expect_all_shapes(mesh);
}

TEST_F(ParallelGenerated, RebalancingKeepsPeriodicSidesJoined) {
  generate(std::string(torus));
  MeshSource periodic = source("tets", 1);
  periodic.periodic = true;
  Mesh mesh = load(periodic);
  const std::int64_t nodes = make_space(mesh, 3).global_count;
  rebalance_with_data(mesh);
  expect_sound(mesh);
  const Space space = make_space(mesh, 3);
  EXPECT_EQ(space.global_count, nodes);
  expect_joined_across_periods(space);
}

TEST_F(ParallelGenerated, BisectionKeepsPeriodicSidesJoined) {
  generate(std::string(torus));
  MeshSource periodic = source("tets");
  periodic.periodic = true;
  AdaptedMesh adapted{load(periodic)};
  for (int pass = 0; pass < 3; ++pass) {
    AdaptedMesh fine = refine_marked(adapted, scattered_marks(adapted.mesh, pass, 20 << 2 * pass));
    expect_conforming_refinement(adapted.mesh, fine.mesh);
    const Space space = make_space(fine.mesh, 4);
    expect_joined_across_periods(space);
    EXPECT_EQ(space.global_count, 4 * make_space(fine.mesh, 1).global_count + 10 * global_cell_count(fine.mesh));
    adapted = std::move(fine);
  }
}

TEST_F(ParallelGenerated, BisectionKeepsCurvedCellsAndGroupsOfEveryDimension) {
  generate(R"(
SetFactory("OpenCASCADE");
Cylinder(1) = {0, 0, 0, 0, 0, 1, 1, Pi / 2};
Cylinder(2) = {0, 0, 1, 0, 0, 1, 1, Pi / 2};
BooleanFragments{Volume{1, 2}; Delete;}{}
Physical Point("corners") = Point{:};
Physical Curve("edges") = Curve{:};
Physical Surface("faces") = Surface{:};
Mesh.MeshSizeMin = 0.6; Mesh.ElementOrder = 3;
Mesh 2; Save "shell.msh";
Physical Volume("lower") = {1};
Physical Volume("upper") = {2};
Mesh 3; Save "solid.msh";
)");
  for (const char* name : {"shell", "solid"}) {
    SCOPED_TRACE(name);
    AdaptedMesh adapted{load(source(name))};
    for (int pass = 0; pass < 2; ++pass) {
      AdaptedMesh fine = refine_marked(adapted, scattered_marks(adapted.mesh, pass, 20 << 2 * pass));
      expect_conforming_refinement(adapted.mesh, fine.mesh);
      adapted = std::move(fine);
    }
  }
}

/// PETSc's measure of the labelled points of one depth that this rank owns, summed over the ranks.
double labelled_measure(DM dm, const char* name, int depth) {
  DMLabel label = nullptr;
  PetscSF shared = nullptr;
  PetscInt first = 0, end = 0, ghost_count = 0;
  const PetscInt* ghosts = nullptr;
  petsc::check(DMGetLabel(dm, name, &label));
  petsc::check(DMPlexGetDepthStratum(dm, depth, &first, &end));
  petsc::check(DMGetPointSF(dm, &shared));
  petsc::check(PetscSFGetGraph(shared, nullptr, &ghost_count, &ghosts, nullptr));
  double sum = 0;
  for (PetscInt point = first; point < end; ++point) {
    PetscInt value = 0;
    PetscReal size = 0;
    petsc::check(DMLabelGetValue(label, point, &value));
    if (value < 0 || std::count(ghosts, ghosts + std::max<PetscInt>(ghost_count, 0), point) > 0) continue;
    petsc::check(DMPlexComputeCellGeometryFVM(dm, point, &size, nullptr, nullptr));
    sum += size;
  }
  return Communicator::world().sum(sum);
}

TEST_F(ParallelGenerated, PetscAcceptsAndMeasuresTheInterpolatedPlex) {
  generate(std::string(all_shapes) + "SetOrder 2; Save \"mixed.msh\";\n");
  const plex::OwnedDM dm = plex::make_interpolated_plex(load(source("mixed")));
  petsc::check(DMPlexCheckFaces(dm.get(), 0));
  petsc::check(DMPlexCheckInterfaceCones(dm.get()));
  EXPECT_NEAR(labelled_measure(dm.get(), "all", 3), 4, 1e-11);
  EXPECT_NEAR(labelled_measure(dm.get(), "lower part", 3), 2, 1e-11);
  EXPECT_NEAR(labelled_measure(dm.get(), "middle", 2), 2, 1e-11);
  EXPECT_NEAR(labelled_measure(dm.get(), "boundary", 2), 16, 1e-11);
  EXPECT_NEAR(labelled_measure(dm.get(), "edge", 1), 1, 1e-11);
}

using Generated = ParallelGenerated;

TEST_F(Generated, AFileCutOffAtAnyByteIsRefused) {
  generate(R"(
Point(1) = {0, 0, 0};
a[] = Extrude{0, 1, 0}{Point{1}; Layers{1};};
b[] = Extrude{1, 0, 0}{Curve{a[1]}; Layers{1};};
Physical Surface("plate") = {b[1]};
Mesh 2;
For i In {0:3}
  Mesh.Binary = i % 2;
  Mesh.MshFileVersion = i < 2 ? 4.1 : 2.2;
  Save Sprintf("%g.msh", i);
EndFor
)");
  for (int variant = 0; variant < 4; ++variant) {
    std::ostringstream whole;
    whole << std::ifstream(source(std::to_string(variant)).file, std::ios::binary).rdbuf();
    const std::string text = whole.str();
    ASSERT_TRUE(text.ends_with("$EndElements\n"));
    for (std::size_t size = 1; size < text.size() - 1; ++size) {
      const std::string error = input_error_of(file_source(folder_.write("cut.msh", text.substr(0, size))));
      ASSERT_THAT(error, testing::ContainsRegex("cut.msh:[0-9]+: error: .*cut off")) << variant << " at " << size;
    }
  }
}

}  // namespace
}  // namespace lobatto::test
