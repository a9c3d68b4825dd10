#include "solvers/iterative_refinement.h"

#include <algorithm>
#include <cmath>

#include "base/exact_sum.h"
#include "operators/diagonal.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// Each correction gains up to eight digits, and the sum of two doubles holds 32.
constexpr int most_corrections = 6;

/// A smaller residual counts as 0, since its square would lose digits. One arises in the far tail of a pulse, say.
constexpr double underflow = 1e-120;

/// Moves into x as much of the remainder as it can hold.
void fold(Array<double>& x, Array<double>& remainder) {
  std::vector<double> high = x.download();
  std::vector<double> low = remainder.download();
  for (std::size_t i = 0; i < high.size(); ++i) {
    const ExactSum sum = exact_sum(high[i], low[i]);
    high[i] = sum.rounded;
    low[i] = sum.remainder;
  }
  x.upload(high);
  remainder.upload(low);
}

}  // namespace

// The factor is there because an ordinary right-hand side may be tens of times the flows, and needs no correction.
double IterativeRefinement::tolerance() const { return 100 * std::max(solver_->settings().rtol, 1e-9); }

// The smallest load must be resolved too, though to two digits fewer. The lower bound is there because a load under
// 1e-12 of the flows cannot be told from their rounding.
double IterativeRefinement::target_for(double flows) const {
  return std::max(tolerance() * std::clamp(100 * least_load_, 1e-12 * flows, flows), underflow);
}

double IterativeRefinement::hidden_residual(const Array<double>& x) const {
  const double floor = solver_->round_off_floor(x);
  return std::isfinite(floor) ? floor / 20 : 0;
}

IterativeRefinement::Result IterativeRefinement::refine(Array<double>& x, Array<double>& r,
                                                        std::optional<double> flows) {
  Result result;
  if (!refine_in_one_double(x, r, flows, result)) refine_in_two_doubles(x, r, result);
  return result;
}

bool IterativeRefinement::refine_in_one_double(Array<double>& x, Array<double>& r, std::optional<double> flows,
                                               Result& result) {
  for (int corrections = 0; corrections < most_corrections; ++corrections) {
    const Norms norms = norms_of(r);
    result.flows = std::max(norms.fixed, flows.value_or(0));
    // A huge term can swallow the others in its row, and leave a residual of exactly 0.
    const double norm = std::isfinite(norms.free) ? std::max(norms.free, hidden_residual(x)) : norms.free;
    if (norm > target_for(result.flows) && !flows) {
      Array<double> inner(dofs().device(), dofs().size());
      apply_cells(x, inner);
      result.flows = std::max(result.flows, two_norm(dofs(), inner));
    }
    const double target = target_for(result.flows);
    if (!(norm > target)) return true;
    solver_->measure_diagonal();
    if (solver_->round_off_floor(x) > target) return false;
    if (!correct(r, target / norms.free / 100, x, result)) return true;
    system_->residual(x, r);
  }
  return false;
}

// The residual is that of x, plus the Jacobian times the remainder. While x stays as it is, so does whatever rounding
// is left in the first term, and the remainder makes up for it.
void IterativeRefinement::refine_in_two_doubles(Array<double>& x, Array<double>& r, Result& result) {
  Array<double> remainder = dofs().zeros<double>();
  Array<double> of_x = dofs().zeros<double>();
  Array<double> of_cells = dofs().zeros<double>();
  double rounding = system_->accurate_residual(x, of_x, of_cells);
  for (int corrections = 0;; ++corrections) {
    apply_cells(remainder, r);
    add_multiple(r, 1, of_cells);
    result.flows = two_norm(dofs(), r);
    solver_->matrix().apply_to_all_rows(remainder, r);
    add_multiple(r, 1, of_x);

    // Where nothing flows, the flows that are computed fall with the residual.
    const double weak_round_off = solver_->target_for_weak_rows(x, 0);
    const double target = std::max(target_for(result.flows), 1e-10 * weak_round_off);
    const double norm = norms_of(r).free;
    if (norm <= target || corrections == most_corrections || !std::isfinite(norm)) {
      if (norm + rounding <= std::max(100 * target, weak_round_off)) break;
      result.solve = {false, result.solve.iterations, (norm + rounding) / result.flows, StopReason::cancellation};
      return;
    }
    if (!correct(r, target / norm / 100, remainder, result)) return;
    const bool is_large = two_norm(dofs(), remainder) > 1e-13 * two_norm(dofs(), x);
    const bool lacks_digits = solver_->round_off_floor(remainder) > 1e-3 * target && corrections < most_corrections - 2;
    if (!is_large && !lacks_digits) continue;
    fold(x, remainder);
    rounding = system_->accurate_residual(x, of_x, of_cells);
  }
  result.remainder = remainder.download();
}

bool IterativeRefinement::correct(const Array<double>& r, double reduction, Array<double>& corrected, Result& result) {
  Array<double> load(dofs().device(), dofs().size());
  Array<double> error(dofs().device(), dofs().size());
  load.copy_from(r);
  dofs().zero_fixed(load);
  dofs().project_slanted(load);  // again, since the rounding of the reactions may be as large as what is left
  SolveResult solve{false, 0, 1, StopReason::breakdown};
  try {
    solve = solver_->solve(load, error, std::max(reduction, 1e-8));
    add_multiple(corrected, -1, error);
  } catch (const BadDiagonal&) {  // the result says so
  }
  solve.iterations += result.solve.iterations;
  result.solve = solve;
  return solve.converged;
}

void IterativeRefinement::apply_cells(const Array<double>& x, Array<double>& y) {
  solver_->matrix().apply_to_all_rows(x, y);
  if (!off_cells_) {
    const Form form = solver_->form().off_cells();
    if (form.parts.empty()) return;
    off_cells_.emplace(form);
  }
  Array<double> rest(dofs().device(), dofs().size());
  off_cells_->apply_to_all_rows(x, rest);
  add_multiple(y, -1, rest);
}

IterativeRefinement::Norms IterativeRefinement::norms_of(const Array<double>& r) {
  Array<double> rows(dofs().device(), dofs().size());
  rows.copy_from(r);
  dofs().zero_fixed(rows);
  const double free = two_norm(dofs(), rows);
  add_multiple(rows, -1, r);
  return {free, two_norm(dofs(), rows)};
}

}  // namespace lobatto
