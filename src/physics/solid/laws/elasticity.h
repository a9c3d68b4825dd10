#pragma once

#include <string>
#include <vector>

#include "model/forms/cell_groups.h"

namespace lobatto {

struct ElasticMaterial {
  Expression young;
  Expression poisson;
};

/// The integral of scale (lambda div v div u + 2 mu strain v : strain u) over a mesh that fills its plane or space, at
/// any degree. As in Diffusion, all degrees share the cell data. The mesh and `material_of` must outlive this object
/// and its parts.
class Elasticity {
 public:
  /// `material_of` is [block][cell]. With `store_all`, all cells store their factors at every point. Collective.
  Elasticity(Backend& backend, const Mesh& mesh, const std::vector<ElasticMaterial>& materials,
             const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale, bool store_all = false);

  /// One sub-operator for each shape and class of geometry. Fewer points than `points` are used where they give the
  /// same integrals.
  std::vector<SubOperator> parts(const Dofs& dofs, int points) const;

 private:
  Backend* backend_;
  double scale_;
  std::vector<CellGroup> groups_;
};

/// Gives a sub-operator the law of kernels/laws/elasticity.h for its cells.
void set_elasticity_law(SubOperator& part, GeometryClass geometry);

}  // namespace lobatto
