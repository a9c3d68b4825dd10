#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/point.h"

namespace lobatto {

/// A solid, face, edge or vertex of a geometry.
struct GeometryEntity {
  int dimension = 0;
  int number = 0;
  std::string kind{};                ///< such as "plane" or "cylinder"; empty if Gmsh does not tell
  std::vector<std::string> names{};  ///< those that the file gives it
  double measure = 0;                ///< 0 in a .geo file
  Point centre{};                    ///< the centroid, if it has a measure
  Point lower{}, upper{};
};

/// What Gmsh has made of a geometry. The ranks after the first have only the first two members.
struct MeshedGeometry {
  std::string description;  ///< for the log
  int refinements = 0;      ///< the levels of MeshSource::refine that the mesh has already
  std::string unit{};       ///< of the coordinates; empty if the file names none
  std::string mesh_file{};  ///< its contents
  /// Those that have become groups, if the source is only inspected. None if a .geo file has physical groups.
  std::vector<GeometryEntity> entities{};
};

/// How a geometry is to be meshed, and what came of it the last time that it was loaded.
struct Meshing {
  std::optional<double> size{};      ///< of the largest cell, in the file's units
  int degree = 0;                    ///< the highest that the case names
  bool degree_may_rise = true;       ///< some stage names none
  std::optional<double> accuracy{};  ///< the finest that the case asks for
  /// If the case has a solid: the lowest degree that one is solved at, or 0 if none is named. A degree below the cells'
  /// order cannot follow a rigid rotation, which then gives false stresses.
  std::optional<int> solid_degree{};
  /// Each step gives half as many cells again around a circle, and mostly one more order, when the mesh is loaded
  /// again.
  int closeness = 0;

  std::shared_ptr<const MeshedGeometry> result{};
};

/// Whether the file is a .geo, STEP, IGES or BREP file, by its extension.
bool is_geometry(const std::filesystem::path& file);

/// Those that a .geo file includes or merges, as far as it spells their names out. None for another file.
std::vector<std::filesystem::path> files_included_by(const std::filesystem::path& file);

/// "vertex", "edge", "face" or "solid". With an underscore and a number, it names a group.
const char* entity_word(int dimension);

}  // namespace lobatto
