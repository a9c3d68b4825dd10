#pragma once

#include <optional>
#include <vector>

#include "mesh/cad/entities.h"
#include "mesh/cad/geometry_file.h"
#include "mesh/mesh_source.h"

namespace lobatto::cad {

/// A geometry that Gmsh has read, with all its physical groups. Lengths are those of Gmsh's model.
/// Its option Mesh.MeshSizeFromCurvature is negative, unless a script has set it.
struct Model {
  Body body;
  std::vector<GeometryEntity> entities{};  ///< those that have been made groups
  std::optional<LengthUnit> unit{};
  double to_file_units = 1;  ///< the factor from the model's lengths to the mesh's
  double measure = 0;        ///< of the body; 0 if Gmsh cannot tell
  int own_order = 0;         ///< that a script asks for, or 0
  bool is_meshed = false;    ///< a script has meshed it, wholly or in part
};

/// Runs a .geo file. Its cells get groups if they have none, and so do their sides if nothing has.
Model open_script(GmshProcess& gmsh, const MeshSource& source, const Meshing& meshing);

/// Reads a STEP, IGES or BREP file, sews loose faces into solids, and glues the solids that touch.
Model open_cad_file(GmshProcess& gmsh, const MeshSource& source, Format format);

}  // namespace lobatto::cad
