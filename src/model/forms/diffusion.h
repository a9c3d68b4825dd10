#pragma once

#include <string>
#include <vector>

#include "model/forms/cell_groups.h"

namespace lobatto {

struct DiffusionMaterial {
  std::vector<Expression> tensor;     ///< K: a scalar, or the six entries of its upper triangle
  Expression reaction;                ///< c
  Expression density = Expression();  ///< this, the next and a shift add their product to c
  Expression specific_heat = Expression();
};

/// Which points a term uses.
struct PointChoice {
  int count = 0;            ///< along a direction, as quadrature_with() counts them
  bool collocated = false;  ///< the nodes themselves, on tensor cells
};

/// The integral of scale (grad v . K grad u + c v u) over a mesh, at any degree. The cells are sorted into classes
/// once, and all degrees share the cell data. The mesh and `material_of` must outlive this and its parts.
class Diffusion {
 public:
  /// `material_of` is [block][cell]. With `store_all`, no geometry is recomputed. Collective.
  Diffusion(std::string name, Backend& backend, const Mesh& mesh, const std::vector<DiffusionMaterial>& materials,
            const std::vector<std::vector<int>>& material_of, double scale, bool store_all = false);

  bool has_reaction() const { return has_reaction_; }

  /// It is 0 at first. Parts have the new one when their stored data are next worked out.
  void set_shift(double shift);

  /// One for each shape and class of geometry. Three components are for hexahedra or tetrahedra without reaction.
  /// Where fewer points give the same integrals, fewer are used.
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
