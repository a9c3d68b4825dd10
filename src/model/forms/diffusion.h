#pragma once

#include <string>
#include <vector>

#include "model/forms/cell_groups.h"

namespace lobatto {

struct DiffusionMaterial {
  std::vector<Expression> tensor;     ///< K: a scalar, or the six entries of its upper triangle
  Expression reaction;                ///< c
  Expression density = Expression();  ///< shift * density * specific_heat is added to c
  Expression specific_heat = Expression();
};

/// The quadrature points that a term uses.
struct PointChoice {
  int count = 0;            ///< along a direction, as quadrature_with() counts them
  bool collocated = false;  ///< use the nodes as quadrature points; for tensor cells
};

/// The integral of scale (grad v . K grad u + c v u) over a mesh, at any degree. The cells are sorted into classes
/// once, and all degrees share the cell data. The mesh and `material_of` must outlive this object and its parts.
class Diffusion {
 public:
  /// `material_of` is [block][cell]. With `store_all`, all cells store their factors at every point. Collective.
  Diffusion(std::string name, Backend& backend, const Mesh& mesh, const std::vector<DiffusionMaterial>& materials,
            const std::vector<std::vector<int>>& material_of, double scale, bool store_all = false);

  bool has_reaction() const { return has_reaction_; }

  /// Sets the factor of density * specific_heat in c, which is 0 at first. Parts use the new shift once their stored
  /// data are recomputed.
  void set_shift(double shift);

  /// One sub-operator for each shape and class of geometry. Three components are supported only in 3D and without
  /// reaction. Fewer points than `points` are used where they give the same integrals.
  std::vector<SubOperator> parts(const Dofs& dofs, PointChoice points) const;

 private:
  Rule rule_for(const CellGroup& group, int degree, PointChoice points) const;

  std::string name_;
  Backend* backend_;
  double scale_;
  bool has_reaction_;
  std::vector<CellGroup> groups_;
  std::shared_ptr<double> shift_ = std::make_shared<double>(0);
  std::shared_ptr<DeviceExpressions> expressions_;
};

/// Gives a sub-operator the law of kernels/laws/diffusion.h for its cells.
void set_diffusion_law(SubOperator& part, GeometryClass geometry, int components, bool has_reaction);

}  // namespace lobatto
