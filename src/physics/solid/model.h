#pragma once

#include <memory>
#include <vector>

#include "model/binding/fixed_nodes.h"
#include "model/binding/materials.h"
#include "model/points/case_points.h"
#include "physics/solid/case.h"

namespace lobatto {

/// What the case leaves out is 0.
struct SolidMaterial {
  Expression young;
  Expression poisson;
  Expression density;
  std::vector<Expression> body_force;  ///< one for each of the mesh's dimensions
  Expression expansion;
  Expression temperature;
  Expression reference_temperature;

  double thermal_strain(const Point& at) const { return expansion(at) * (temperature(at) - reference_temperature(at)); }
};

/// The force per area on some faces: traction - pressure n - spring u, with n the outward normal.
struct SurfaceLoad {
  int dimension = 0;                 ///< of the faces; a total force may act on edges or vertices in their place
  std::vector<Entity> faces;         ///< this rank's, ascending; each once over all ranks
  std::vector<Expression> traction;  ///< one for each dimension; a total force is already spread
  Expression pressure;
  Expression spring;
};

/// Holds the displacement along one direction: an axis, or the normal of a symmetry plane.
struct Support : FixedValue {
  Point direction{};  ///< of length 1
  int entry = 0;      ///< of the case's boundaries
};

/// A spring to the ground at one point of one of this rank's cells.
struct Tether {
  Entity cell;
  Point at{};
};

/// A solid case bound to its mesh, whatever its law. The lists are the same on every rank, but for `tethers`.
struct SolidModel {
  const Mesh* mesh = nullptr;
  bool plane_stress = false;
  double smoothing_effort = 1;
  std::vector<SolidMaterial> materials;  ///< one for each of the case's
  MaterialMap material_of;
  std::vector<SurfaceLoad> loads;
  std::vector<Support> supports;                     ///< in the order of their entries
  std::vector<std::shared_ptr<const Group>> planes;  ///< what the supports of symmetry planes point to
  CasePoints points;
  std::vector<Tether> tethers;  ///< for require_held alone

  int dimension() const { return mesh->dimension; }
};

/// Checks the case against the mesh: dimensions, groups, one material a cell, constant coefficients and flat symmetry
/// planes. A free body passes; see require_held. Collective; so are its errors.
SolidModel bind_solid_model(const SolidCase& input, const Mesh& mesh);

/// Evaluates every coefficient at the points of quadrature_with(shape, count) on its cells or faces, and throws an
/// Error that names the first that is out of range. Slow: it explains a fault that the device has met. Collective.
void check_coefficients(const SolidModel& model, int count);

}  // namespace lobatto
