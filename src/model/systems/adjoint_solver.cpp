#include "model/systems/adjoint_solver.h"

#include <cmath>
#include <utility>

#include "operators/links.h"
#include "operators/vector_updates.h"

namespace lobatto {

/// Where heat is carried, the adjoint flows upstream, and the operator cannot stand for its transpose.
std::shared_ptr<AdjointSolver> AdjointSolver::of(LinearSolver& solver, double scale) {
  if (solver.preconditioner() == nullptr || solver.convection()) return nullptr;
  return std::make_shared<AdjointSolver>(solver, scale);
}

void AdjointSolver::keep(std::shared_ptr<void> owner) {
  struct Both {
    std::shared_ptr<void> later, earlier;
  };
  kept_ = std::make_shared<Both>(Both{std::move(owner), std::move(kept_)});
}

bool AdjointSolver::serves(const Solution& solution) const {
  return solver_->matrix().test().shared_space() == solution.space && !solution.attached.contains(internal_variables);
}

std::optional<std::vector<double>> AdjointSolver::for_load(const std::vector<double>& load, Effort effort) {
  const Dofs& dofs = solver_->matrix().test();
  Array<double> r(dofs.device(), load);
  rescale(r, scale_);
  pass_loads_to_masters(dofs, r);
  return iterate(dofs.zeros<double>(), std::move(r), std::nullopt, effort);
}

// Only springs and films resist the motion. So the operator gives the adjoint's load on those that are reported.
std::optional<std::vector<double>> AdjointSolver::for_flow(std::vector<double> motion,
                                                           const std::vector<std::int32_t>& is_reported,
                                                           Effort effort) {
  const Dofs& dofs = solver_->matrix().test();
  Array<double> x(dofs.device(), motion), product(dofs.device(), dofs.size());
  values_to_unknowns(dofs, x);
  solver_->matrix().apply_to_all_rows(x, product);
  std::vector<double> load = product.download();
  for (std::size_t entry = 0; entry < load.size(); ++entry)
    if (is_reported[entry / dofs.components()] == 0) load[entry] = motion[entry] = 0;

  Array<double> r(dofs.device(), load);
  x.upload(motion);
  values_to_unknowns(dofs, x);
  solver_->matrix().apply_to_all_rows(x, product);
  add_multiple(r, -1, product);
  const double energy = -dofs.dot(x, r);
  return iterate(std::move(x), std::move(r), energy, effort);
}

// Flexible conjugate gradients, since the preconditioner rounds, and a Jacobian may not be quite symmetric.
std::optional<std::vector<double>> AdjointSolver::iterate(Array<double> x, Array<double> r,
                                                          std::optional<double> first_energy, Effort effort) {
  const Dofs& dofs = solver_->matrix().test();
  dofs.zero_fixed(r);
  Array<double> z = dofs.zeros<double>(), direction = dofs.zeros<double>(), product = dofs.zeros<double>();
  double curvature = 1, gained = 0;
  for (int iteration = 0; iteration < effort.most_iterations; ++iteration) {
    const double norm = two_norm(dofs, r);
    if (norm == 0) return download_values(dofs, x);
    if (!std::isfinite(norm)) break;
    solver_->preconditioner()->apply(r, norm, z);
    blend(direction, 1, z, -dofs.dot(z, product) / curvature);
    solver_->matrix().apply(direction, product);
    curvature = dofs.dot(direction, product);
    if (!(curvature > 0)) break;
    const double step = dofs.dot(direction, r) / curvature, gain = step * step * curvature;
    add_multiple(x, step, direction);
    add_multiple(r, -step, product);
    gained += gain;
    const double energy = first_energy ? std::abs(*first_energy - gained) : gained;
    if (gain <= effort.tolerance * energy + 1e-15 * gained) return download_values(dofs, x);
  }
  return std::nullopt;
}

}  // namespace lobatto
