#include "solvers/eigen/frequency_response.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <tuple>
#include <utility>

#include "base/log.h"
#include "operators/vector_updates.h"

namespace lobatto {

FrequencyResponse::FrequencyResponse(DrivenSystem system, std::vector<double> omegas)
    : system_(std::move(system)),
      omegas_(std::move(omegas)),
      dofs_(&system_.mass->test()),
      space_(system_.solver->matrix(), *system_.mass),
      sources_(new_vectors(*dofs_, 2)) {
  system_.solver->matrix().apply_to_all_rows(system_.lifting, sources_[0]);
  lifting_energy_ = std::abs(dofs_->dot(system_.lifting, sources_[0]));
  sources_[0].copy_from(system_.load);
  keep_free_rows(sources_[0]);
  system_.mass->apply(system_.lifting, sources_[1]);
}

void FrequencyResponse::keep_free_rows(Array<double>& forces) const {
  dofs_->zero_fixed(forces);
  // If slanted supports take nearly all of the force, the rounding of that part would be left along their normals.
  dofs_->project_slanted(forces);
  if (system_.zero_multipliers) system_.zero_multipliers(forces);
}

FrequencyResponse::Factors FrequencyResponse::factors_at(double omega) const {
  const Complex stiffness(1, omega * system_.damping.stiffness);
  return {stiffness, Complex(-omega * omega, omega * system_.damping.mass) - stiffness * system_.shift};
}

FrequencyResponse::Complex FrequencyResponse::modal_damping(double omega, int mode) const {
  const double value = std::max(ritz_.values[mode], std::numeric_limits<double>::epsilon() * ritz_.values[0]);
  return {0, 2 * system_.damping.ratio * omega * std::sqrt(std::max(0.0, 1 / value - system_.shift))};
}

FrequencyResponse::Complex FrequencyResponse::dynamic_stiffness(double omega, int mode) const {
  const auto [stiffness, mass] = factors_at(omega);
  const Complex sum = stiffness + (mass + modal_damping(omega, mode)) * ritz_.values[mode];
  return sum == 0.0 ? std::numeric_limits<double>::epsilon() : sum;
}

bool FrequencyResponse::is_singular_at(int frequency) const {
  const double omega = omegas_[frequency];
  for (int mode = 0; mode < ritz_.values.size(); ++mode)
    if (std::abs(dynamic_stiffness(omega, mode)) < 1e-9 * omega * omega * ritz_.values[mode]) return true;
  return false;
}

std::vector<FrequencyResponse::Complex> FrequencyResponse::coefficients_at(double omega) const {
  const Complex mass = factors_at(omega).mass;
  std::vector<Complex> coefficients(ritz_.values.size());
  for (int mode = 0; mode < std::ssize(coefficients); ++mode)
    coefficients[mode] = (modal_loads_(mode, 0) - mass * modal_loads_(mode, 1)) / dynamic_stiffness(omega, mode);
  return coefficients;
}

FrequencyResponse::Forces FrequencyResponse::no_forces() const {
  return {Eigen::VectorXd::Zero(ritz_.values.size()), Eigen::VectorXd::Zero(ritz_.values.size())};
}

void FrequencyResponse::add_residual(double omega, std::span<const Complex> coefficients, Complex weight,
                                     Forces& sum) const {
  const auto [stiffness, mass] = factors_at(omega);
  for (int mode = 0; mode < std::ssize(coefficients); ++mode) {
    const Complex share = weight * coefficients[mode];
    sum.x[mode] += (stiffness * share).real();
    sum.y[mode] += ((mass + modal_damping(omega, mode)) * share).real();
  }
  sum.lifting_x += (weight * stiffness).real();
  sum.lifting_y += (weight * mass).real();
  sum.load -= weight.real();
}

Array<double> FrequencyResponse::evaluate(const Forces& forces, double* floor) {
  SmallMatrix coefficients(forces.x.size(), 2);
  coefficients << forces.x, forces.y;
  std::vector<Array<double>> parts = space_.combinations(ritz_.vectors * coefficients);
  // That is about eps times the root of x . D x, for the diagonal D. The floor of the 2-norm would be no guide, since
  // in a thin plate it lies above the loads.
  if (floor)
    *floor = std::sqrt(20 * std::numeric_limits<double>::epsilon() * system_.solver->round_off_floor(parts[0]) *
                       two_norm(*dofs_, parts[0]));
  add_multiple(parts[0], forces.lifting_x, system_.lifting);
  add_multiple(parts[1], forces.lifting_y, system_.lifting);
  Array<double> sum(dofs_->device(), dofs_->size());
  system_.solver->matrix().apply_to_all_rows(parts[0], sum);
  system_.mass->apply_to_all_rows(parts[1], parts[0]);
  add_multiple(sum, 1, parts[0]);
  add_multiple(sum, forces.load, system_.load);
  return sum;
}

FrequencyResponse::Forces FrequencyResponse::mixed_residual() {
  Forces sum = no_forces();
  for (const double omega : omegas_) {
    const std::vector<Complex> coefficients = coefficients_at(omega);
    double energy = lifting_energy_;
    for (const Complex& coefficient : coefficients) energy += std::norm(coefficient);
    const double angle = 2 * std::numbers::pi * std::ldexp(static_cast<double>(random_()), -32);
    if (energy > 0) add_residual(omega, coefficients, std::polar(1 / std::sqrt(energy), angle), sum);
  }
  sum.lifting_x = 0;  // in the free rows, that term is only the error of the lifting's own solve
  return sum;
}

double FrequencyResponse::extend(Array<double> forces, SolveResult& total) {
  std::vector<Array<double>> direction = new_vectors(*dofs_, 1);
  const SolveResult solve =
      system_.solver->solve(forces, direction[0], std::max(system_.solver->settings().rtol, 1e-10));
  total.iterations += solve.iterations;
  const double norm = std::sqrt(std::abs(dofs_->dot(forces, direction[0])));
  if (solve.converged && space_.extend(std::move(direction))) return norm;
  total.reason = solve.converged ? StopReason::breakdown : solve.reason;
  total.relative_residual = solve.relative_residual;
  return std::numeric_limits<double>::quiet_NaN();
}

void FrequencyResponse::project() {
  ritz_ = space_.ritz_pairs();
  if (space_.size() > 0) modal_loads_ = ritz_.vectors.transpose() * all_products(*dofs_, space_.vectors(), sources_);
}

// A ratio damps each mode by the root of its eigenvalue, which no small basis gives to many digits for the highest.
double FrequencyResponse::tolerance() const {
  return std::max(system_.solver->settings().rtol, 1e-4 * system_.damping.ratio);
}

bool FrequencyResponse::extend_by_inertia(int steps, SolveResult& total) {
  for (int step = 0; step < steps; ++step) {
    Array<double> inertia(dofs_->device(), dofs_->size());
    system_.mass->apply(space_.vectors().back(), inertia);
    if (std::isnan(extend(std::move(inertia), total))) return false;
  }
  return true;
}

StopReason FrequencyResponse::converge(SolveResult& total) {
  // One random combination is a hundred times too small with a chance of 1%, so several in a row must pass.
  constexpr int samples = 3, patience = 20;
  double to_halve = HUGE_VAL;
  for (int round = 0, passed = 0, last_halving = 0; round < system_.solver->settings().max_iterations; ++round) {
    project();
    double floor = 0;
    Array<double> residual = evaluate(mixed_residual(), &floor);
    keep_free_rows(residual);
    const double norm = extend(std::move(residual), total);
    if (std::isnan(norm)) return total.reason;
    total.relative_residual = norm;
    log::progress(fmt::format("basis of {}: residual {:.2e}", space_.size(), norm));
    if (norm < to_halve / 2) std::tie(to_halve, last_halving) = std::pair(norm, round);

    // The floor is an estimate, so a small residual that has come to rest has reached it.
    const bool is_round_off = norm <= floor || (round - last_halving > patience && norm < std::max(1e-6, 100 * floor));
    passed = norm <= tolerance() || is_round_off ? passed + 1 : 0;
    if (passed == samples) return norm <= tolerance() ? StopReason::rtol : StopReason::round_off;
    // In a large basis the projection costs more than a solve, so it is made less often.
    if (passed == 0 && !extend_by_inertia(space_.size() / 16, total)) return total.reason;
  }
  return StopReason::max_iterations;
}

SolveResult FrequencyResponse::solve() {
  SolveResult total;
  for (const Array<double>& source : sources_) {
    Array<double> forces(dofs_->device(), dofs_->size());
    forces.copy_from(source);
    if (std::isnan(extend(std::move(forces), total))) return total;
  }
  total.reason = converge(total);
  log::end_progress();
  total.converged = total.reason == StopReason::rtol || total.reason == StopReason::round_off;
  if (total.converged) project();
  return total;
}

std::vector<Array<double>> FrequencyResponse::displacements(int first, int count) {
  SmallMatrix parts(ritz_.values.size(), 2 * count);
  for (Eigen::Index k = 0; k < count; ++k) {
    const std::vector<Complex> coefficients = coefficients_at(omegas_[first + k]);
    for (int mode = 0; mode < parts.rows(); ++mode) {
      parts(mode, 2 * k) = coefficients[mode].real();
      parts(mode, 2 * k + 1) = coefficients[mode].imag();
    }
  }
  std::vector<Array<double>> vectors = space_.combinations(ritz_.vectors * parts);
  for (std::size_t k = 0; k < vectors.size(); k += 2) add_multiple(vectors[k], 1, system_.lifting);
  return vectors;
}

std::vector<Array<double>> FrequencyResponse::residuals(int first, int count) {
  std::vector<Array<double>> vectors;
  for (int k = first; k < first + count; ++k)
    for (const Complex weight : {Complex(1, 0), Complex(0, -1)}) {
      Forces forces = no_forces();
      add_residual(omegas_[k], coefficients_at(omegas_[k]), weight, forces);
      vectors.push_back(evaluate(forces));
    }
  return vectors;
}

}  // namespace lobatto
