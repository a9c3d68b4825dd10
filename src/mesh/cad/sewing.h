#pragma once

#include <optional>
#include <string>

#include "mesh/cad/gmsh_process.h"

namespace lobatto::cad {

/// IGES files, and some others, have only the faces of their solids. This makes a solid of each closed set of the faces
/// that `import_command` has read, and returns the factor by which the model has been scaled. If there is no such set,
/// it returns nothing, and the model is as it was. It throws if only some are closed.
std::optional<double> sew_faces(GmshProcess& gmsh, const std::string& import_command);

}  // namespace lobatto::cad
