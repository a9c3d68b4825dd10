#pragma once

#include <array>

#include "cluster/plan/census.h"
#include "model/needs.h"
#include "run/case_mesh.h"

namespace lobatto {

/// What a case's unrefined mesh tells of the refined one.
struct Survey {
  Census census;
  MemoryNeeds needs;
  int geometry_order = 1;
  std::array<double, 3> geometry_shares{};  ///< of the cells, by GeometryClass; general where coefficients vary
  double program_bytes = 0;  ///< what a rank holds before it has a mesh, which depends on the machine and its MPI
  int averaged_numbers = 0;  ///< at each point of a field file, for the widest field that is averaged between cells
  MeshNotes mesh_notes{};
};

/// Checks all of a case against its unrefined mesh, or against a box with fewer cells in place of a large one.
/// Collective; so are its errors.
Survey survey_case(const Case& input, const Communicator& communicator);

}  // namespace lobatto
