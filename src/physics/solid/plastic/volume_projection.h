#pragma once

#include <memory>

#include "operators/form.h"
#include "physics/solid/plastic/cell_rule.h"

namespace lobatto {

/// The L2 projection onto the polynomials of low total degree in each cell, which is P in
/// kernels/laws/plastic_tangent.h. For displacements of degree p, that degree is p - 1 on quadrilaterals and hexahedra,
/// and p - 2 on other shapes: few enough constraints that flow at constant volume does not lock.
///
/// Terms see the polynomials as fields of a Lagrange element that contains them, with each cell's nodes apart.
class VolumeProjection {
 public:
  /// The integrals are by the rule, times `scale`.
  VolumeProjection(Backend& backend, const CellSet& cells, const HistoryRule& rule, int degree, double scale);

  /// A field that is 0 at first.
  Binding new_field() const;

  /// Replaces a function's integrals against the element's basis by its projection, in a range of the cells.
  void solve(double* field, int first_cell, int end_cell);

 private:
  Backend* backend_;
  int nodes_ = 0, modes_ = 0;
  Binding field_;
  Array<double> to_nodes_, to_modes_, inverse_masses_;
  Array<double> moments_, coefficients_;
};

}  // namespace lobatto
