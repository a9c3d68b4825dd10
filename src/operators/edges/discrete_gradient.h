#pragma once

#include <memory>

#include "operators/dofs.h"

namespace lobatto {

/// The gradient, from a Lagrange space to the edge space of its degree. Each unknown of that is the difference of two
/// nodal values, so this needs no basis. Both ends of a fixed edge must be fixed. On a mesh with hanging nodes, it
/// takes unknowns to unknowns. Real is double or float.
class DiscreteGradient {
 public:
  DiscreteGradient(std::shared_ptr<Dofs> nodes, std::shared_ptr<Dofs> edges);

  const std::shared_ptr<Dofs>& nodes() const { return nodes_; }
  const std::shared_ptr<Dofs>& edges() const { return edges_; }

  /// [edge][tail, head]
  const Array<int>& ends() const { return ends_; }

  /// y += factor G x. Collective.
  template <class Real>
  void add(double factor, const Array<Real>& x, Array<Real>& y) const;

  /// x = Gᵀ y, with 0 at the fixed entries. Collective.
  template <class Real>
  void apply_transpose(const Array<Real>& y, Array<Real>& x) const;

 private:
  std::shared_ptr<Dofs> nodes_;
  std::shared_ptr<Dofs> edges_;
  Array<int> ends_;
  Array<int> hanging_edges_;
  Array<int> offsets_;  ///< into `indices_`, for every node
  Array<int> indices_;  ///< among the ends of the edges that this rank owns
};

}  // namespace lobatto
