#pragma once

#include <string>
#include <vector>

#include "model/forms/cell_groups.h"

namespace lobatto {

struct ElasticMaterial {
  Expression young;
  Expression poisson;
  /// By kernels::OrthotropicColumn, as far as the stiffness depends on them. If there are any, they replace the above.
  std::vector<Expression> orthotropy{};
  bool is_mixed = false;     ///< it keeps only the part of its bulk modulus that the pressure unknown leaves
  bool is_left_out = false;  ///< its cells have another law
};

/// The integral of scale strain v : C : strain u over a mesh that fills its plane or space, at
/// any degree. As in Diffusion, all degrees share the cell data. The mesh and `material_of` must outlive this object
/// and its parts.
class Elasticity {
 public:
  /// `material_of` is [block][cell]. With `store_all`, all cells store their factors at every point. Collective.
  Elasticity(Backend& backend, const Mesh& mesh, const std::vector<ElasticMaterial>& materials,
             const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale, bool store_all = false);

  /// One sub-operator for each shape, class of geometry and kind of material. Fewer points than `points` are used where
  /// they give the same integrals.
  std::vector<SubOperator> parts(const Dofs& dofs, int points) const;

  bool changes_in_time() const;
  /// For stored data that are computed or refreshed later.
  void set_time(double time) const;

 private:
  SubOperator part_on(const CellGroup& group, bool is_orthotropic, const Dofs& dofs, int points) const;

  Backend* backend_;
  double scale_;
  std::vector<CellGroup> isotropic_, orthotropic_;
};

/// Gives a sub-operator the law of kernels/laws/elasticity.h for its cells.
void set_elasticity_law(SubOperator& part, GeometryClass geometry);
/// The same for kernels/laws/anisotropic_elasticity.h.
void set_anisotropic_law(SubOperator& part, GeometryClass geometry);

}  // namespace lobatto
