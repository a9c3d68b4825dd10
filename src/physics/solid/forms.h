#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/points/point_forms.h"
#include "physics/solid/laws/elasticity.h"
#include "physics/solid/mixed/materials.h"
#include "physics/solid/model.h"

namespace lobatto {

/// A solid model's forms, at any degree, with `points` quadrature points along a direction. All are multiplied by
/// scale(), a power of two that brings the stiffness's entries near 1 whatever the user's units. All methods are
/// collective.
class SolidForms {
 public:
  SolidForms(const SolidModel& model, Backend& backend);

  double scale() const { return scale_; }
  /// The stiffness and the thermal load leave out the share of these materials' pressures; see DiscreteSolid.
  const std::vector<MixedMaterial>& mixed_materials() const { return mixed_; }

  /// For all expressions. Operators see it when they next run, but stored data only once they are refreshed.
  void set_time(double time);
  bool has_changing_loads() const { return has_changing_loads_; }
  /// If so, the forms of the loads must be made anew at each time.
  bool has_changing_bearings() const;
  bool has_changing_moduli() const { return elasticity_.changes_in_time(); }

  /// The restrained unknowns at another degree, on a new space.
  std::shared_ptr<Dofs> dofs_at(int degree) const;

  /// The springs to the ground, on faces and at points. The caller adds a material law's parts to this form.
  Form springs(const std::shared_ptr<Dofs>& dofs, int points) const;

  std::vector<SubOperator> elasticity(const Dofs& dofs, int points) const { return elasticity_.parts(dofs, points); }

  /// Linear elasticity and the springs.
  Form stiffness(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The fewest points along a direction that suffice for a level of multigrid.
  int level_points(int degree, int max_points) const;

  /// The integral of density v . u, times `factor` in place of scale(). If `density_factors` is not empty, each
  /// material's density is multiplied by its entry.
  Form mass(const std::shared_ptr<Dofs>& dofs, int points, double factor,
            std::span<const double> density_factors = {}) const;

  /// The loads that do not follow the body: body forces, tractions, bearings and forces at points, and the gravity and
  /// spin of the undeformed body.
  Form dead_load(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The dead loads, and the pressures on the undeformed faces.
  Form applied_load(const std::shared_ptr<Dofs>& dofs, int points) const;
  /// The load of the thermal strains in linear elasticity.
  Form thermal_load(const std::shared_ptr<Dofs>& dofs, int points) const;
  /// The sum of those two.
  Form load(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The faces with a pressure. A patch's one expression times kernels::face_normal is the force per area.
  const std::vector<Patch>& pressures() const { return pressures_; }

 private:
  void add_material_patches();
  void add_surface_patches(const SurfaceLoad& load);
  void add_bearing_patches(const BearingLoad& load);

  const SolidModel* model_;
  Backend* backend_;
  double scale_;
  std::vector<MixedMaterial> mixed_;
  Elasticity elasticity_;
  PointForms at_points_;
  std::vector<Patch> forces_;
  std::vector<Patch> pressures_;
  std::vector<Patch> bearings_;
  std::vector<Patch> heated_, heated_orthotropic_;
  std::vector<Patch> springs_;
  double time_ = 0;
  bool has_changing_loads_ = false;
};

}  // namespace lobatto
