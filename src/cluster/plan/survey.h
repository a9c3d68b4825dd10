#pragma once

#include <array>

#include "cluster/plan/census.h"
#include "problem/binding/case_mesh.h"

namespace lobatto {

/// What a case's unrefined mesh tells of the refined one.
struct Survey {
  Census census;
  int space_dimension = 0;
  int geometry_order = 1;
  std::array<double, 3> geometry_shares{};  ///< of the cells, by GeometryClass; general where coefficients vary
  double program_bytes = 0;       ///< what a rank holds before it has a mesh, which depends on the machine and its MPI
  double operator_points = 0;     ///< of files: those that the operator keeps
  double load_points = 0;         ///< and those that only give a load
  bool schwarz = false;           ///< whether multigrid would smooth with Schwarz's method
  bool uses_newton = false;       ///< for heat: some term depends on T or t
  bool materials_change = false;  ///< and that is so of a material's
  bool symmetric = true;          ///< if not, GMRES solves
  MeshNotes mesh_notes{};
};

/// Checks all of a case against its unrefined mesh, or against a box with fewer cells in place of a large one.
/// Collective; so are its errors.
Survey survey_case(const Case& input, const Communicator& communicator);

}  // namespace lobatto
