#include "solvers/eigen/loaded_preconditioner.h"

#include <string_view>
#include <utility>

namespace lobatto {

LoadedPreconditioner::LoadedPreconditioner(LoadFactorProblem& problem, int width, const SolverSettings& settings)
    : problem_(&problem),
      width_(width),
      settings_(settings),
      lent_(std::move(problem.preconditioner)),
      shifted_(problem.unloaded) {
  if (is_direct()) return;
  const PreconditionerUsed best = own_.emplace(shifted_, width_, settings_).used();
  if (std::string_view(best.name) == "direct" || best.factorised_degree > used().factorised_degree) release_lent();
}

bool LoadedPreconditioner::is_direct() const { return std::string_view(used().name) == "direct"; }

void LoadedPreconditioner::release_lent() {
  is_lent_ = false;
  lent_.reset();
}

bool LoadedPreconditioner::prepare() { return is_lent_ || own_->prepare(0, 0); }

Definiteness LoadedPreconditioner::test(double factor, VectorBlock modes, Operator<double>& stiffness,
                                        std::optional<Array<double>>& witness) const {
  Operator<double> loaded(with_loads(problem_->unloaded, problem_->loads, factor).stiffness);
  return definiteness_beyond(modes, stiffness, loaded, get(), settings_.max_iterations, nullptr, &witness);
}

void LoadedPreconditioner::move_to(double shift) {
  if (is_direct()) settings_.preconditioner = PreconditionerKind::direct;
  release_lent();
  own_.reset();
  shift_ = shift;
  shifted_ = with_loads(problem_->unloaded, problem_->loads, shift);
  own_.emplace(shifted_, width_, settings_);
}

bool LoadedPreconditioner::reconsider(double iterations) {
  if (!own_ || !own_->reconsider(iterations)) return false;
  release_lent();
  return true;
}

}  // namespace lobatto
