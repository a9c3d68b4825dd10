#pragma once

#include <optional>
#include <vector>

#include "operators/diagonal.h"
#include "solvers/preconditioners/smoother.h"
#include "solvers/schwarz/cell_solves.h"

namespace lobatto {

/// Smooths with a Chebyshev polynomial in Z S Z A. S sums the solves on overlapping cells, each taken for a box. The
/// diagonal Z gives that sum the scale of A⁻¹ at each node, and so makes up for what the boxes leave out: jumps, unlike
/// neighbours, boundaries, and variation within a cell.
template <class Real>
class Schwarz final : public Smoother<Real> {
 public:
  /// The form has metrics and tensor cells. `steps` is the number of times that smooth() applies the operator.
  Schwarz(const Form& form, int steps) : Schwarz(form, schwarz::cell_solves(form), steps) {}

  void prepare(int lanczos_steps) override;
  void smooth_from_zero(const Array<Real>& b, Array<Real>& x) override;
  void smooth(const Array<Real>& b, Array<Real>& x) override;
  const Array<Real>& residual(const Array<Real>& b, const Array<Real>& x) override;

 private:
  Schwarz(const Form& form, const schwarz::CellSolves& solves, int steps);

  void find_scale();
  double largest_eigenvalue(int steps);
  /// correction_ = S vector. It fills the vector's overlap.
  void solve_on_cells(Array<Real>& vector);
  void step(const Array<Real>& b, Array<Real>& x, Real length);

  Operator<Real> matrix_;
  Operator<Real> solves_;
  std::optional<Diagonal> diagonal_;
  std::optional<Operator<double>> box_diagonals_;
  int steps_;
  std::vector<Real> lengths_;  ///< of the steps: 1 over the polynomial's roots
  Array<Real> scale_;          ///< Z, with 0 at the fixed entries
  Array<Real> product_;        ///< this and the next have room for the overlap
  Array<Real> correction_;
};

}  // namespace lobatto
