#include <gtest/gtest.h>

#include <fstream>

#include "base/text.h"
#include "mesh/geometry/geometry.h"
#include "mesh/groups.h"
#include "mesh_checks.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

/// An entry is "2D:9 'interior' = 1" or "2D:1 to 2D:22 = 1 each"; the name and measure may be missing.
void expect_group(const Mesh& mesh, const std::string& entry) {
  const std::size_t first_colon = entry.find(':'), quote = entry.find('\''), equals = entry.find('=');
  if (first_colon == std::string::npos) return;
  const int dimension = entry[first_colon - 2] - '0';
  for (int tag = std::stoi(entry.substr(first_colon + 1)); tag <= std::stoi(entry.substr(entry.rfind(':') + 1));
       ++tag) {
    const Group& group = group_named(mesh, std::to_string(tag), dimension);
    EXPECT_EQ(group.name, quote == std::string::npos ? "" : entry.substr(quote + 1, entry.rfind('\'') - quote - 1));
    if (equals == std::string::npos) continue;
    const double expected = std::stod(entry.substr(equals + 1));
    EXPECT_NEAR(measure(mesh, group), expected, 1e-9 * expected) << entry;  // the table has 10 digits
  }
}

TEST(ParallelSharedMeshes, HaveTheirListedCellsAndMeasuresBeforeAndAfterRefinement) {
  std::ifstream table(shared_meshes() / "SOURCES.tsv");
  if (!table) GTEST_SKIP() << shared_meshes() << " is absent";
  int checked = 0;
  for (std::string line; std::getline(table, line);) {
    const std::vector<std::string> row = split(line, '\t');
    if (!row[0].ends_with(".msh")) continue;
    std::int64_t cells = 0;
    for (const std::string& kind : split(split(row[6], ';')[0], ',')) cells += std::stoi(kind);
    MeshSource source = file_source(shared_meshes() / row[0]);
    for (source.refine = 0; source.refine <= 1; ++source.refine) {
      SCOPED_TRACE(row[0] + (source.refine ? ", refined" : ""));
      const Mesh mesh = load(source);
      expect_sound(mesh);
      if (source.refine == 0) {
        EXPECT_EQ(global_cell_count(mesh), cells);
      }
      EXPECT_EQ(mesh.blocks[0].order, std::stoi(row[7]));
      EXPECT_NEAR(measure(mesh), std::stod(row[10]), 1e-10 * std::stod(row[10]));
      for (const std::string& entry : split(row[8], ';')) expect_group(mesh, entry);
    }
    ++checked;
  }
  EXPECT_GE(checked, 16);
}

TEST(ParallelSharedMeshes, LoseTheirPeriodicSidesFromTheBoundary) {
  if (!exists(shared_meshes())) GTEST_SKIP() << shared_meshes() << " is absent";
  const auto boundary_of = [](const char* name) {
    MeshSource source = file_source(shared_meshes() / name);
    source.periodic = true;
    source.refine = 1;
    const Mesh mesh = load(source);
    expect_sound(mesh);
    return measure(mesh, group_named(mesh, "boundary", mesh.dimension - 1));
  };
  EXPECT_NEAR(boundary_of("periodic-annulus-sector.msh"), 1.04719994 + 2.094395723, 1e-8);
  EXPECT_NEAR(boundary_of("periodic-torus-sector.msh"), 13.1627634, 1e-7);
}

TEST(ParallelSharedMeshes, KeepTheirQuirks) {
  if (!exists(shared_meshes())) GTEST_SKIP() << shared_meshes() << " is absent";
  const auto shared = [](const char* name) { return load(file_source(shared_meshes() / name)); };
  const Mesh squares = shared("oriented_squares.msh");
  EXPECT_TRUE(group_named(squares, "poly_exterior", 1).has_inner_faces);
  EXPECT_NEAR(measure(squares, group_named(squares, "boundary", 1)), 4, 1e-13);
  const Mesh sphere = shared("surfacesphere_bin.msh");
  EXPECT_EQ(sphere.space_dimension, 3);
  EXPECT_EQ(global_size(sphere, group_named(sphere, "boundary", 1)), 0);
  const Mesh cube = shared("gmsh-3d-binary-64.msh");
  EXPECT_EQ(find_groups(cube, "boundary", {}, 2).size(), 1U);
}

}  // namespace
}  // namespace lobatto::test
