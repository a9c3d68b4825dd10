#pragma once

#include <limits>
#include <optional>

#include "solvers/linear_solver.h"

namespace lobatto {

/// Equations F(x) = 0 that have been solved, and whose Jacobian is a solver's form. Everything is collective.
class RefinableSystem {
 public:
  RefinableSystem() = default;
  RefinableSystem(const RefinableSystem&) = delete;
  RefinableSystem& operator=(const RefinableSystem&) = delete;
  virtual ~RefinableSystem() = default;

  /// r = F(x), in every row.
  virtual void residual(const Array<double>& x, Array<double>& r) = 0;
  /// The same, without the rounding that a large constant in x brings. `of_cells` gets the terms on whole cells.
  /// Returns the 2-norm of any rounding that the flows will show whatever x is.
  virtual double accurate_residual(const Array<double>& x, Array<double>& r, Array<double>& of_cells) = 0;
};

/// A solve stops at a residual that is small beside its right-hand side, or that is round-off. Either can be larger
/// than the flows or forces in the body: under a large rigid shift, in a very good conductor, at a very stiff boundary.
/// This corrects such a solution until its residual is small beside those, and holds it as the sum of two doubles if
/// one has too few digits. Everything is collective.
class IterativeRefinement {
 public:
  /// Both must outlive this. `least_load` is the 2-norm of the smallest load, which must not be lost beside others that
  /// balance themselves, as a thermal strain does.
  IterativeRefinement(RefinableSystem& system, LinearSolver& solver,
                      double least_load = std::numeric_limits<double>::infinity())
      : system_(&system), solver_(&solver), least_load_(least_load) {}

  struct Result {
    SolveResult solve{true, 0, 0, {}};  ///< of all the corrections
    double flows = 0;                   ///< the 2-norm of the nodal flows or forces that the residual was held against
    std::vector<double> remainder;      ///< what x lacks of the solution; empty if that does not matter
  };

  /// `r` is F(x), before and after. In a transient, `flows` is their known size, since the form has the capacity in it.
  Result refine(Array<double>& x, Array<double>& r, std::optional<double> flows = {});

  /// Whether rounding x may change its residual, which is r, by more than the tolerance.
  bool is_noisy(const Array<double>& x, const Array<double>& r) const {
    return solver_->round_off_floor(x) > tolerance() * two_norm(dofs(), r);
  }

 private:
  /// Corrects x itself. False if rounding x to doubles keeps the residual from its target.
  bool refine_in_one_double(Array<double>& x, Array<double>& r, std::optional<double> flows, Result& result);
  void refine_in_two_doubles(Array<double>& x, Array<double>& r, Result& result);
  /// Solves for the error whose residual is r, and subtracts it from `corrected`. False if that solve fails.
  bool correct(const Array<double>& r, double reduction, Array<double>& corrected, Result& result);
  /// y = the Jacobian's terms on whole cells, times x.
  void apply_cells(const Array<double>& x, Array<double>& y);

  struct Norms {
    double free;
    double fixed;
  };
  Norms norms_of(const Array<double>& r);
  double tolerance() const;
  double target_for(double flows) const;
  /// What rounding may hide of the residual at x.
  double hidden_residual(const Array<double>& x) const;
  Dofs& dofs() const { return solver_->matrix().test(); }

  RefinableSystem* system_;
  LinearSolver* solver_;
  double least_load_;
  std::optional<Operator<double>> off_cells_;  ///< the Jacobian's terms on faces and at points
};

}  // namespace lobatto
