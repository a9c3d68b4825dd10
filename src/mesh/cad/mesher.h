#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mesh/cad/model.h"

namespace lobatto::cad {

struct CurvedMesh {
  std::filesystem::path file;      ///< in Gmsh's folder
  int refinements = 0;             ///< the levels of MeshSource::refine that it has
  std::vector<std::string> log{};  ///< of the first meshing, which names the kinds of the faces and edges
};

/// Meshes the model with valid cells, whose order suits the curvature and the case.
CurvedMesh make_curved_mesh(GmshProcess& gmsh, const Model& model, const MeshSource& source, const Meshing& meshing);

}  // namespace lobatto::cad
