// Small files, written here, for the reader's edge cases and errors.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "mesh/check/quality.h"
#include "mesh/geometry/geometry.h"
#include "mesh_checks.h"
#include "space/space.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

using testing::HasSubstr;
using Lines = std::vector<std::string>;

std::string section(const std::string& name, const Lines& lines) {
  std::string text = "$" + name + "\n" + std::to_string(lines.size()) + "\n";
  for (const std::string& line : lines) text += line + "\n";
  return text + "$End" + name + "\n";
}

const std::string format = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n";

/// The first element is on line 9 + nodes.size().
std::string version_2(const Lines& nodes, const Lines& elements) {
  return format + section("Nodes", nodes) + section("Elements", elements);
}

const Lines square{"1 0 0 0", "2 1 0 0", "3 1 1 0", "4 0 1 0"};

Lines square_and(const Lines& more) {
  Lines nodes = square;
  nodes.insert(nodes.end(), more.begin(), more.end());
  return nodes;
}

class ParallelFile : public testing::Test {
 protected:
  MeshSource source(const std::string& text) const { return file_source(folder_.write("a.msh", text)); }
  std::string error_of(const std::string& text) const { return input_error_of(source(text)); }

  /// On the root; elsewhere it returns `wanted`.
  std::string notices_of(const std::string& text, const std::string& wanted) const {
    testing::internal::CaptureStderr();
    load(source(text));
    const std::string notices = testing::internal::GetCapturedStderr();
    return Communicator::world().is_root() ? notices : wanted;
  }

  ScratchFolder folder_;
};

TEST_F(ParallelFile, TakesSectionsAndNumbersInAnyOrder) {
  const Lines nodes{"9000000000000 +0 1 5", "7 0 0 5", "3 99 99 99", "12 2.0E0 0 5", "5 2 1 5"};
  const Lines elements{"4 2 2 1 1 7 12 5", "9 2 2 2 1 12 5 7", "6 2 0 7 9000000000000 5", "1 15 0 3", "2 1 1 3 5 7"};
  MeshSource scaled = source("\xEF\xBB\xBF" + section("Elements", elements) + section("Other", {"$Nodes"}) +
                             section("Nodes", nodes) + format + section("PhysicalNames", {"1 3 \"c\xF4t\xE9 1\"\r"}));
  scaled.scale = 1e-9;
  const Mesh mesh = load(scaled);
  expect_sound(mesh);
  EXPECT_EQ(mesh.space_dimension, 2);
  EXPECT_EQ(global_cell_count(mesh), 2);
  EXPECT_EQ(bounding_box(mesh).upper, (Point{2e-9, 1e-9, 0}));
  EXPECT_DOUBLE_EQ(measure(mesh), 2e-18);
  EXPECT_EQ(group_named(mesh, "1", 2).members, group_named(mesh, "2", 2).members);
  EXPECT_DOUBLE_EQ(measure(mesh, group_named(mesh, "côté 1", 1)), std::sqrt(5) * 1e-9);
  EXPECT_DOUBLE_EQ(measure(mesh, group_named(mesh, "boundary", 1)), 6e-9);
}

TEST_F(ParallelFile, TurnsEveryShapeRightSideOut) {
  const Lines nodes = square_and({"5 0 0 -1", "6 1 0 -1", "7 1 1 -1", "8 0 1 -1"});
  const std::vector<std::pair<std::string, double>> cells{{"1 1 0 2 1", 1},           {"1 3 0 4 3 2 1", 1},
                                                          {"1 4 0 1 2 4 5", 1.0 / 6}, {"1 5 0 1 2 3 4 5 6 7 8", 1},
                                                          {"1 6 0 1 2 3 5 6 7", 0.5}, {"1 7 0 1 2 3 4 6", 1.0 / 3}};
  for (const auto& [cell, volume] : cells) {
    const Mesh mesh = load(source(version_2(nodes, {cell})));
    expect_sound(mesh);
    EXPECT_NEAR(measure(mesh), volume, 1e-14) << cell;
  }
}

TEST_F(ParallelFile, MeasuresAStronglyCurvedLine) {
  const Mesh parabola = load(source(version_2({"1 -1 1 0", "2 1 1 0", "3 0 0 0"}, {"1 8 0 1 2 3"})));
  EXPECT_NEAR(measure(parabola), std::sqrt(5) + std::asinh(2) / 2, 1e-12);
}

TEST_F(ParallelFile, LetsThreeSheetsMeetAlongAnEdge) {
  const Mesh mesh = load(source(
      version_2(square_and({"5 0 0 1", "6 1 1 1"}), {"1 2 0 1 2 3", "2 2 0 1 3 4", "3 2 0 1 3 5", "4 2 0 3 5 6"})));
  expect_sound(mesh);
  EXPECT_NEAR(measure(mesh), 1 + std::sqrt(2), 1e-14);
  EXPECT_EQ(global_size(mesh, group_named(mesh, "boundary", 1)), 7);
}

TEST_F(ParallelFile, NamesItsWorstCell) {
  const WorstCell worst =
      worst_cell(load(source(version_2(square_and({"5 0.5 -0.8660254037844386 0", "6 3 0 0", "7 3 1 0"}),
                                       {"11 3 0 1 2 3 4", "12 3 0 2 6 7 3", "13 2 0 1 2 5"}))));
  EXPECT_NEAR(worst.quality, 0.8, 1e-14);
  EXPECT_EQ(worst.source_id, 12);
  EXPECT_EQ(worst.source_line, 17);
}

TEST_F(ParallelFile, JoinsOneCellAcrossItsPeriod) {
  MeshSource strip = source(version_2(square, {"1 3 0 1 2 3 4"}) + section("Periodic", {"1 2 1\n2\n2 1\n3 4"}));
  strip.periodic = true;
  for (strip.refine = 0; strip.refine <= 3; ++strip.refine) {
    const Mesh mesh = load(strip);
    expect_sound(mesh);
    EXPECT_EQ(make_space(mesh, 3).global_count, (3 << strip.refine) * ((3 << strip.refine) + 1));
    EXPECT_NEAR(measure(mesh, group_named(mesh, "boundary", 1)), 2, 1e-14);
  }
}

TEST_F(ParallelFile, RefusesPeriodsThatAreMissingOrDoNotMatch) {
  const auto periodic_error = [&](const std::string& ending) {
    MeshSource periodic = source(version_2(square, {"1 3 0 1 2 3 4"}) + ending);
    periodic.periodic = true;
    return input_error_of(periodic);
  };
  EXPECT_THAT(periodic_error(""), testing::ContainsRegex("^case.yaml:2: error: .*has no .Periodic section"));
  EXPECT_THAT(periodic_error(section("Periodic", {"1 2 1\n0"})),
              HasSubstr("a.msh:17: error: $Periodic lists no nodes"));
  EXPECT_THAT(periodic_error(section("Periodic", {"1 2 1\n2\n2 1\n3 3"})),
              HasSubstr("a.msh:17: error: a periodic face of element 1 has no outer face opposite it"));
}

TEST_F(ParallelFile, GivesNoticeOfWhatItLeavesAside) {
  const auto expect_notice = [&](const std::string& text, const std::string& wanted) {
    EXPECT_THAT(notices_of(text, wanted), HasSubstr(wanted));
  };
  const std::string plain = version_2(square, {"1 3 0 1 2 3 4"});
  EXPECT_EQ(notices_of(plain, ""), "");
  expect_notice(plain + section("Periodic", {"1 2 1\n2\n2 1\n3 4"}), "$Periodic is ignored");
  expect_notice(version_2(square, {"1 3 0 1 2 3 4", "2 1 1 8 1 3"}), "group '8' has elements that are no");
}

TEST_F(ParallelFile, JoinsCurvedCellsWhoseNodesDifferALittle) {
  MeshSource joined = source(version_2(square_and({"5 0.5 0 0", "6 1 0.5 0", "7 0.45 0.55 0", "8 0 0.0001 0",
                                                   "9 0.9999 1 0", "10 0.5 1 0", "11 0 0.5 0", "12 0.44995 0.55008 0"}),
                                       {"1 9 0 1 2 3 5 6 7", "2 9 0 8 9 4 12 10 11"}));
  EXPECT_THAT(input_error_of(joined), HasSubstr("without sharing nodes"));
  joined.seams = Seams::join;
  const Mesh mesh = load(joined);
  expect_sound(mesh);
  EXPECT_NEAR(measure(mesh), 1, 1e-7);
  EXPECT_EQ(global_size(mesh, group_named(mesh, "boundary", 1)), 4);
}

TEST_F(ParallelFile, RefusesBadCellsAtTheirLine) {
  EXPECT_THAT(error_of(version_2(square, {"7 3 0 1 3 2 4"})),
              HasSubstr("a.msh:13: error: element 7, a quad at (0, 0, 0), is tangled"));
  EXPECT_THAT(error_of(version_2(square_and({"5 0.2 0.2 0"}), {"7 3 0 1 2 5 4"})), HasSubstr("is tangled"));
  EXPECT_THAT(error_of(version_2(square_and({"5 0.3 0.3 0"}), {"6 2 0 1 2 3", "7 2 0 1 5 3"})),
              HasSubstr("a.msh:15: error: element 7, a tri at (0, 0, 0), is degenerate"));
  EXPECT_THAT(error_of(version_2(square, {"7 4 0 1 2 3 4"})), HasSubstr("is degenerate"));
  EXPECT_THAT(error_of(version_2(square, {"7 3 0 1 2 3 3"})), HasSubstr("it has node 3 twice"));
  EXPECT_THAT(error_of(version_2(square_and({"5 0.5 0.7 0", "6 0.5 0.5 0", "7 0 0.5 0"}), {"7 9 0 1 2 4 5 6 7"})),
              HasSubstr("is tangled"));
  EXPECT_THAT(error_of(version_2(square_and({"5 1 1 1", "6 0 1 1", "7 0 0 1", "8 1 0 1"}), {"7 5 0 1 2 3 4 5 6 7 8"})),
              HasSubstr("element 7, a hex"));
}

TEST_F(ParallelFile, RefusesCellsThatDoNotFitTogether) {
  EXPECT_THAT(error_of(version_2(square, {"1 2 0 1 2 3", "2 2 0 1 2 4"})), HasSubstr("lie on the same side"));
  EXPECT_THAT(error_of(version_2(square_and({"5 0 -1 0"}), {"1 2 0 1 2 3", "2 2 0 1 2 4", "3 2 0 1 2 5"})),
              HasSubstr("all have the same face"));
  EXPECT_THAT(error_of(version_2(square_and({"5 0 0 1", "6 0 0 -1"}), {"1 7 0 1 2 3 4 5", "2 4 0 1 2 3 6"})),
              HasSubstr("a.msh:16: error: a triangular face of element 2 lies on a quadrilateral face of element 1"));
}

TEST_F(ParallelFile, RefusesBadFilesAtTheirLine) {
  EXPECT_THAT(input_error_of(file_source(folder_.path() / "none.msh")),
              testing::ContainsRegex("^case.yaml:2: error: cannot read the mesh file .*none.msh"));
  EXPECT_THAT(input_error_of(file_source(folder_.path())), HasSubstr("cannot read the mesh file"));
  EXPECT_THAT(error_of(""), HasSubstr("a.msh:1: error: the mesh file is empty"));
  EXPECT_THAT(error_of("solid cube\n"), HasSubstr("a.msh:1: error: this is not a Gmsh mesh"));
  EXPECT_THAT(error_of("$MeshFormat\n4 0 8\n$EndMeshFormat\n"), HasSubstr("a.msh:2: error: version 4 of"));
  EXPECT_THAT(error_of(format + "$Nodes\n1000000000000000000\n"), HasSubstr("a.msh:5: error: $Nodes claims 1000"));
  EXPECT_THAT(error_of(format + "$Nodes\n-1\n"), HasSubstr("claims -1 nodes"));
  EXPECT_THAT(error_of(version_2({"1 0,5 0 0"}, {})), HasSubstr("a.msh:6: error: expected a number, but found '0,5'"));
  EXPECT_THAT(error_of(version_2({"1 nan 0 0"}, {})), HasSubstr("a.msh:6: error: a node lies at (nan"));
  EXPECT_THAT(error_of(version_2(square, {"1 2 0 1 2 9"})), HasSubstr("a.msh:13: error: element 1 has node 9"));
  EXPECT_THAT(error_of(version_2(square, {"1 2 0 1 2", "2 2 0 1 3 4"})),
              HasSubstr("a.msh:13: error: element 1 has fewer"));
  EXPECT_THAT(error_of(version_2(square, {"1 2 0 1 2 3 4"})),
              HasSubstr("a.msh:13: error: expected the end of the line"));
  EXPECT_THAT(error_of(version_2(square, {"1 999 0 1"})), HasSubstr("a.msh:13: error: Gmsh's element type 999"));
  EXPECT_THAT(error_of(version_2(square, {"1 15 0 1"})), HasSubstr("the mesh has no cells"));
  EXPECT_THAT(error_of(version_2(square_and({"2 5 5 0"}), {"1 2 0 1 2 3"})), HasSubstr("node 2 is given twice"));
}

using File = ParallelFile;

TEST_F(File, WithRandomTyposIsReadOrRefused) {
  const std::string text =
      "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$PhysicalNames\n1\n1 1 \"a\"\n$EndPhysicalNames\n"
      "$Entities\n0 1 1 0\n1 0 0 0 1 1 0 1 1 0\n1 0 0 0 1 1 0 1 2 0\n$EndEntities\n"
      "$Nodes\n1 4 1 4\n2 1 0 4\n1\n2\n3\n4\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n$EndNodes\n"
      "$Elements\n2 3 1 3\n1 1 1 1\n1 1 2\n2 1 2 2\n2 1 2 3\n3 1 3 4\n$EndElements\n"
      "$Periodic\n1\n1 2 1\n0\n2\n2 1\n3 4\n$EndPeriodic\n";
  std::mt19937 random(7);
  int read = 0;
  testing::internal::CaptureStderr();
  for (int trial = 0; trial < 3000; ++trial) {
    std::string changed = text;
    for (int typo = 0; typo <= trial % 3; ++typo) changed[random() % text.size()] = "0123459- \n$e"[random() % 12];
    MeshSource periodic = source(changed);
    periodic.periodic = true;
    try {
      EXPECT_GT(measure(load(periodic)), 0) << changed;
      ++read;
    } catch (const Error& error) {
      EXPECT_EQ(error.status(), ExitStatus::bad_input) << error.what() << changed;
    }
  }
  testing::internal::GetCapturedStderr();
  EXPECT_GT(read, 100);
}

TEST_F(ParallelFile, TetrahedraKeepTheirQualityUnderRefinement) {
  MeshSource skewed = source(version_2({"1 0 0 0", "2 1 0.1 0", "3 0.7 0.9 0", "4 0.9 0.2 0.5"}, {"1 4 0 1 2 3 4"}));
  skewed.refine = 1;
  const double at_first = worst_cell(load(skewed)).quality;
  skewed.refine = 4;
  const Mesh mesh = load(skewed);
  EXPECT_EQ(global_cell_count(mesh), 4096);
  EXPECT_NEAR(worst_cell(mesh).quality, at_first, 1e-12);
}

}  // namespace
}  // namespace lobatto::test
