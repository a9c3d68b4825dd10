#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/binding/fixed_nodes.h"
#include "model/binding/materials.h"
#include "model/points/case_points.h"
#include "model/systems/load_level.h"
#include "physics/solid/acceleration.h"
#include "physics/solid/case.h"
#include "physics/solid/sliding_surface.h"

namespace lobatto {

class Ties;
struct Connections;
struct SolidModel;

/// A key that the case leaves out is 0.
struct SolidMaterial {
  Expression young;
  Expression poisson;
  Expression density;
  std::vector<Expression> body_force;  ///< one for each of the mesh's dimensions
  Expression expansion;
  Expression temperature;
  Expression reference_temperature;
  std::vector<Expression> orthotropy{};  ///< by kernels::OrthotropicColumn; empty if the material is isotropic
  std::optional<PlasticityEntry> plasticity = std::nullopt;
  /// See compressibility_of.
  std::function<double(const Point&)> compressibility = nullptr;
  bool compressibility_varies = false;

  double thermal_strain(const Point& at, double time) const {
    return expansion(at, time) * (temperature(at, time) - reference_temperature(at, time));
  }
};

/// The force per area on some faces: traction - pressure n - spring u, with n the outward normal.
struct SurfaceLoad {
  int dimension = 0;                 ///< that of `faces`, which for a total force may be edges or vertices
  std::vector<Entity> faces;         ///< this rank's, ascending; each once over all ranks
  std::vector<Expression> traction;  ///< one for each dimension; a total force is already divided by the area
  Expression pressure;
  Expression spring;
};

/// A pin's force per area on a bore: max(0, n . peak) (n + slant), where the normal n points into the body.
struct BearingLoad {
  std::vector<Entity> faces;
  Point peak{};
  Point slant{};  ///< small: it cancels the sideways force that an uneven mesh would get
  std::function<BearingLoad(const SolidModel&, double time)> at_time = nullptr;  ///< if it changes. Collective
};

/// Fixes the displacement along one direction: an axis, or the normal of a plane or of a curved surface.
struct Support : FixedValue {
  Point direction{};                                        ///< of length 1; or 0, on a curved surface
  int entry = 0;                                            ///< the index in the case's `boundaries`
  std::shared_ptr<const SlidingSurface> surface = nullptr;  ///< if it is curved
};

/// A spring to the ground at one point of one of this rank's cells.
struct GroundSpring {
  Entity cell;
  Point at{};
};

/// A solid case bound to its mesh, whatever its law. The lists have the same entries on every rank, except
/// `ground_springs`.
struct SolidModel {
  const Mesh* mesh = nullptr;
  bool plane_stress = false;
  double axis_radius = 0;  ///< of an axisymmetric mesh: a radius up to this is 0 but for rounding
  double smoothing_step_factor = 1;
  std::vector<SolidMaterial> materials;  ///< one for each entry of the case's `materials`
  MaterialMap material_of;
  std::vector<SurfaceLoad> loads;
  std::vector<BearingLoad> bearings;
  std::optional<Spin> spin;
  VectorExpression acceleration;  ///< the force per mass of gravity and the spin; empty if there is none
  std::vector<Support> supports;  ///< in the order of their entries
  std::vector<std::shared_ptr<const Group>> planes;  ///< owns the groups of the symmetry planes' supports
  CasePoints points;
  std::vector<GroundSpring> ground_springs;  ///< used only by require_constrained
  std::shared_ptr<const Connections> connections;
  std::shared_ptr<const Ties> ties;  ///< null if there are none
  bool has_load_factor = false;      ///< a solution's time is its load factor

  /// That of a solution with this time.
  LoadLevel level_at(double time) const { return has_load_factor ? LoadLevel{.factor = time} : LoadLevel{1, time}; }
  int dimension() const { return mesh->dimension; }
  bool is_axisymmetric() const { return mesh->is_axisymmetric; }
  bool is_on_axis(const Point& at) const { return is_axisymmetric() && at[0] <= axis_radius; }

  /// From the radial displacement and its derivative along the radius, which is the limit on the axis.
  double hoop_strain(double radius, double displacement, double slope) const {
    return radius > axis_radius ? displacement / radius : slope;
  }
};

/// Checks the case against the mesh: dimensions, groups, one material for each cell, constant coefficients and flat
/// symmetry planes. An unconstrained body passes; see require_constrained. Collective, and throws on every rank.
SolidModel bind_solid_model(const SolidCase& input, const Mesh& mesh);

/// The model with this time in the place of t in its materials and surface loads.
SolidModel at_instant(SolidModel model, double time);

/// Evaluates every coefficient at the points of quadrature_with(shape, count) on its cells or faces, and throws an
/// Error that names the first one out of range. It is slow, and runs to explain a fault that the device has detected.
/// Collective.
void check_coefficients(const SolidModel& model, int count);

}  // namespace lobatto
