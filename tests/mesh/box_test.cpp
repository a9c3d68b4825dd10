#include <gmock/gmock.h>

#include <cmath>

#include "mesh/check/quality.h"
#include "mesh/geometry/geometry.h"
#include "mesh/groups.h"
#include "mesh_checks.h"
#include "space/space.h"

namespace lobatto::test {
namespace {

using testing::HasSubstr;

class ParallelBox : public testing::TestWithParam<Shape> {};

TEST_P(ParallelBox, FillsItsBoundsAndNamesItsSides) {
  const int dimension = dimension_of(GetParam());
  MeshSource source = box_source({6, 2, 4}, GetParam());
  source.box->cells.resize(dimension);
  source.box->lower = {-1, 0, 2};
  source.box->upper = {1, 3, 7};
  source.box->kershaw = dimension > 1 ? 0.3 : 1;
  source.box->warp = 0.02;
  source.scale = 2;
  const Mesh mesh = load(source);
  expect_sound(mesh);
  const std::array<double, 3> sides{4, 6, 10};
  const double volume = std::array{4.0, 24.0, 240.0}[dimension - 1];
  EXPECT_NEAR(measure(mesh), volume, 1e-13 * volume);
  EXPECT_EQ(make_space(mesh, 2).global_count, (std::array{13, 13 * 5, 13 * 5 * 9}[dimension - 1]));
  double surface = 0;
  for (int side = 0; side < 2 * dimension; ++side) {
    const int axis = side / 2;
    const Group& group = group_named(mesh, "xyz"[axis] + std::string(side % 2 ? "max" : "min"), dimension - 1);
    EXPECT_NEAR(measure(mesh, group), volume / sides[axis], 1e-12);
    surface += volume / sides[axis];
    for (const Entity& face : group.members)
      for (const Point& point : entity_coordinates(mesh, dimension - 1, face))
        EXPECT_EQ(point[axis], 2 * (side % 2 ? source.box->upper : source.box->lower)[axis]);
  }
  EXPECT_NEAR(measure(mesh, group_named(mesh, "boundary", dimension - 1)), surface, 1e-11);
}

TEST_P(ParallelBox, MayHaveFewerCellsThanRanks) {
  const Mesh mesh = load(box_source(std::vector<int>(dimension_of(GetParam()), 1), GetParam()));
  expect_sound(mesh);
  EXPECT_NEAR(measure(mesh), 1, 1e-14);
}

TEST_P(ParallelBox, RefinedIsAsGoodAsMadeFine) {
  const int dimension = dimension_of(GetParam());
  MeshSource source = box_source(std::vector<int>(dimension, 2), GetParam());
  source.refine = 2;
  const Mesh refined = load(source), fine = load(box_source(std::vector<int>(dimension, 8), GetParam()));
  expect_sound(refined);
  EXPECT_EQ(make_space(refined, 3).global_count, make_space(fine, 3).global_count);
  EXPECT_NEAR(worst_cell(refined).quality, worst_cell(fine).quality, 1e-12);
  for (std::size_t group = 0; group < fine.groups.size(); ++group) {
    EXPECT_EQ(global_size(refined, refined.groups[group]), global_size(fine, fine.groups[group]));
    EXPECT_NEAR(measure(refined, refined.groups[group]), measure(fine, fine.groups[group]), 1e-13);
  }
  source.refine = 30;
  EXPECT_THAT(input_error_of(source), HasSubstr("case.yaml:2: error: one rank would hold"));
}

INSTANTIATE_TEST_SUITE_P(Shapes, ParallelBox,
                         testing::Values(Shape::line, Shape::triangle, Shape::quadrilateral, Shape::tetrahedron,
                                         Shape::hexahedron));

TEST(ParallelPartition, IsBalancedAndCompact) {
  const Mesh mesh = load(box_source({48, 48}, Shape::quadrilateral));
  EXPECT_NEAR(mesh.blocks[0].count * mesh.communicator.size(), 48 * 48, 0.06 * 48 * 48);
  EXPECT_LE(mesh.blocks[0].partition_boundary_count, 3 * 48);
}

TEST(Box, KershawMapHasThePublishedValues) {
  MeshSource source = box_source({60, 4, 4}, Shape::hexahedron);
  source.box->kershaw = 0.3;
  const CellBlock block = load(source).blocks[0];
  const auto moved = [&](int x, int y) {
    const auto cell = std::find(block.source_ids.begin(), block.source_ids.end(), 1 + x + 60 * (y + 4 * y));
    const Point point = block.coordinates_of(static_cast<int>(cell - block.source_ids.begin()))[0];
    EXPECT_EQ(point[1], point[2]);
    return point[1];
  };
  EXPECT_NEAR(moved(6, 2), 0.15, 1e-14);
  EXPECT_NEAR(moved(15, 1), 0.25, 1e-14);
  EXPECT_NEAR(moved(24, 3), 0.855, 1e-14);
  EXPECT_NEAR(moved(54, 1), 0.425, 1e-14);
}

TEST(Box, WarpShiftsEveryCoordinate) {
  MeshSource source = box_source({2, 2, 2}, Shape::hexahedron);
  source.box->warp = 0.1;
  EXPECT_THAT(load(source).blocks[0].coordinates_of(0)[7], testing::Each(testing::DoubleEq(0.6)));
}

TEST(Box, KeepsItsDigitsFarFromTheOrigin) {
  MeshSource source = box_source({4, 4, 4}, Shape::hexahedron);
  source.box->lower = {1e9, 1e9, 1e9};
  source.box->upper = {1e9 + 1, 1e9 + 1, 1e9 + 1};
  const Mesh mesh = load(source);
  EXPECT_NEAR(measure(mesh), 1, 1e-14);
  EXPECT_NEAR(worst_cell(mesh).quality, 1, 1e-14);
}

TEST(ParallelBoxErrors, NameTheCaseFileAndTheCause) {
  const auto error_with = [](const std::function<void(Box&)>& change) {
    MeshSource source = box_source({6, 4, 3}, Shape::hexahedron);
    change(*source.box);
    return input_error_of(source);
  };
  EXPECT_THAT(error_with([](Box& box) { box.kershaw = 0.3; }),
              HasSubstr("case.yaml:2: error: a Kershaw box cannot have 3 cells along z"));
  EXPECT_THAT(error_with([](Box& box) { box.kershaw = 0; }), HasSubstr("kershaw is 0"));
  EXPECT_THAT(error_with([](Box& box) { box.warp = 0.5; }), HasSubstr("tangles the box"));
  EXPECT_THAT(error_with([](Box& box) { box.cells[1] = 0; }), HasSubstr("each at least 1"));
  EXPECT_THAT(error_with([](Box& box) { box.upper[1] = 0; }), HasSubstr("from 0 to 0 along y"));
  EXPECT_THAT(error_with([](Box& box) { box.shape = Shape::quadrilateral; }), HasSubstr("made of 'quad'"));
  EXPECT_THAT(error_with([](Box& box) { box.cells.assign(3, 2000000000); }), HasSubstr("32-bit"));
}

TEST(Groups, AreFoundByNameThenByTag) {
  Mesh mesh;
  mesh.groups = {{"2", 1, 2, false, {{0, 1, 0}, {0, 3, 0}}},
                 {"wall", 2, 2, false, {{0, 0, 0}, {0, 3, 0}}},
                 {"wall", 1, 3, false, {}},
                 {"", 7, 2, false, {}},
                 {"wall", 8, 2, false, {{0, 2, 0}, {0, 3, 0}}}};
  const Group* groups = mesh.groups.data();
  EXPECT_THAT(find_groups(mesh, "2", {}, 2), testing::ElementsAre(groups));
  EXPECT_THAT(find_groups(mesh, "1", {}, 2), testing::ElementsAre(groups));
  EXPECT_THAT(find_groups(mesh, "wall", {}, 0, 3), testing::ElementsAre(groups + 2));
  EXPECT_THAT(members_of(find_groups(mesh, "wall", {}, 2)),
              testing::ElementsAre(Entity{0, 0, 0}, Entity{0, 2, 0}, Entity{0, 3, 0}));
  const auto error_for = [&](const char* name, int dimension) {
    return refusal([&] { find_groups(mesh, name, {"case.yaml", 9}, dimension); });
  };
  EXPECT_EQ(error_for("wal", 2),
            "case.yaml:9: error: the mesh has no group 'wal'\n"
            "  Did you mean 'wall'? Its groups of surfaces are: 2, wall, 7, wall.");
  EXPECT_THAT(error_for("7", 3), HasSubstr("holds surfaces, and volumes are needed"));
  EXPECT_THAT(error_for("", 2), HasSubstr("no group ''"));
}

TEST(Groups, OfAllInstancesAreFoundByTheirEnding) {
  Mesh mesh;
  for (const char* name : {"B.Left", "Top.Left", "TopLeft", "A.Left", "A.Left2", "A.Top", "Top"})
    mesh.groups.push_back({name, 0, 2, false, {}});
  const Group* groups = mesh.groups.data();
  EXPECT_THAT(matching_groups(mesh, "Left", 0, 3), testing::ElementsAre(groups, groups + 1, groups + 3));
  EXPECT_THAT(matching_groups(mesh, "Top", 0, 3), testing::ElementsAre(groups + 6));
  EXPECT_THAT(matching_groups(mesh, "eft", 0, 3), testing::IsEmpty());
  EXPECT_THAT(matching_groups(mesh, "Left", 0, 1), testing::IsEmpty());
}

}  // namespace
}  // namespace lobatto::test
