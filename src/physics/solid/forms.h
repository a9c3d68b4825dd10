#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/points/point_forms.h"
#include "physics/solid/laws/elasticity.h"
#include "physics/solid/model.h"

namespace lobatto {

/// A solid model's forms, at any degree, with `points` a direction. All are multiplied by scale(), a power of two that
/// brings the stiffness's entries near 1 whatever the user's units. Everything is collective.
class SolidForms {
 public:
  SolidForms(const SolidModel& model, Backend& backend);

  double scale() const { return scale_; }

  /// The restrained vectors of another degree, on a space of their own.
  std::shared_ptr<Dofs> dofs_at(int degree) const;

  /// Everything that ties the body to the ground. A law's parts are added to this.
  Form springs(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// Linear elasticity and the springs.
  Form stiffness(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The fewest points that serve a level of multigrid.
  int level_points(int degree, int max_points) const;

  /// The integral of density v . u, times `factor` in place of scale(). Each material's density is multiplied by its
  /// entry of `shares`, if there are any.
  Form mass(const std::shared_ptr<Dofs>& dofs, int points, double factor, std::span<const double> shares = {}) const;

  /// The loads that do not follow the body: body forces, tractions and forces at points.
  Form dead_load(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// Those, and the pressures and thermal strains of the linear theory.
  Form load(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// Faces whose one expression, times the normal of their own tangents (kernels::face_normal), is the force per area.
  const std::vector<Patch>& pressures() const { return pressures_; }

 private:
  void add_material_patches();
  void add_surface_patches(const SurfaceLoad& load);

  const SolidModel* model_;
  Backend* backend_;
  double scale_;
  Elasticity elasticity_;
  PointForms at_points_;
  std::vector<Patch> forces_;
  std::vector<Patch> pressures_;
  std::vector<Patch> heated_;
  std::vector<Patch> springs_;
};

}  // namespace lobatto
