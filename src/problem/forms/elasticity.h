#pragma once

#include <optional>
#include <string>
#include <vector>

#include "problem/forms/cell_classes.h"
#include "problem/forms/patch.h"

namespace lobatto {

struct ElasticMaterial {
  Expression young;
  Expression poisson;
};

/// The integral of scale (lambda div v div u + 2 mu strain v : strain u) over a mesh that fills its plane or space, at
/// any degree. As in Diffusion, all degrees share the cell data. The mesh and `material_of` must outlive this and its
/// parts.
class Elasticity {
 public:
  /// `material_of` is [block][cell]. With `store_all`, no geometry is recomputed. Collective.
  Elasticity(Backend& backend, const Mesh& mesh, const std::vector<ElasticMaterial>& materials,
             const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale, bool store_all = false);

  /// One for each shape and class of geometry. Where fewer points give the same integrals, fewer are used.
  std::vector<SubOperator> parts(const Dofs& dofs, int points) const;

 private:
  struct Group {
    GeometryClass geometry;
    std::shared_ptr<const CellSet> cells;
    std::shared_ptr<StoredData> cell_data;
    std::optional<Patch> patch;  ///< for the general class
  };

  Backend* backend_;
  double scale_;
  std::vector<Group> groups_;
};

/// Gives a sub-operator the law of kernels/laws/elasticity.h for its cells.
void set_elasticity_law(SubOperator& part, GeometryClass geometry);

}  // namespace lobatto
