#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

struct Box {
  std::vector<int> cells;  ///< along each of its 1 to 3 directions
  Point lower{0, 0, 0};
  Point upper{1, 1, 1};
  Shape shape = Shape::hexahedron;
  double kershaw = 1;  ///< 1 leaves the box as it is
  double warp = 0;     ///< shifts every coordinate of a vertex of the unit box by warp sin(pi x) sin(pi y) sin(pi z)
};

/// What becomes of parts that touch without sharing nodes.
enum class Seams { join, apart };

struct Meshing;

/// Where a mesh comes from: a file or a box.
struct MeshSource {
  Place place;  ///< of the case's entry, for errors about it
  std::filesystem::path file;
  std::optional<Box> box;
  double scale = 1;
  int refine = 0;
  std::optional<bool> periodic = std::nullopt;  ///< absent if the case does not say
  std::optional<Seams> seams = std::nullopt;
  std::optional<Place> axisymmetric = std::nullopt;  ///< where the case says so, if it does
  bool is_only_inspected = false;              ///< what would make a solution wrong then gets a notice, and is no error
  std::shared_ptr<Meshing> meshing = nullptr;  ///< only if the file is a geometry, which Gmsh meshes
};

}  // namespace lobatto
