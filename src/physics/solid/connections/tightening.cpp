#include "physics/solid/connections/tightening.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/supports/resultant.h"
#include "physics/solid/connections/connections.h"

namespace lobatto {
namespace {

/// A problem's equations with free bolts, and no load but theirs.
class Tightening final : public LinearEquations {
 public:
  Tightening(LinearEquations& locked, BoltLocks& locks, SparseVector loads)
      : locked_(&locked), locks_(&locks), loads_(std::move(loads)) {}

  Dofs& dofs() const override { return locked_->dofs(); }
  double scale() const override { return locked_->scale(); }
  void explain_bad_numbers() const override { locked_->explain_bad_numbers(); }
  Array<double> load() override { return loads_.dense(dofs()); }

  LinearSystem matrix() override {
    LinearSystem system = locked_->matrix();
    locks_->add(system.form.test);
    if (system.approximation) locks_->add(system.approximation->test);
    system.coarse_forms = [locks = locks_, forms = std::move(system.coarse_forms)](int degree) {
      Form form = forms(degree);
      locks->add(form.test);
      return form;
    };
    // The locks will close under this preconditioner, so no later run of a sweep may inherit it.
    if (!system.adapt) system.adapt = [](std::unique_ptr<Preconditioner> inner) { return inner; };
    return system;
  }

  /// Only the shortenings are wanted, and the forces that they give are found anew.
  RefinedSolution refine(LinearSolver& /*solver*/, const Array<double>& /*load*/, Loading /*loading*/,
                         Array<double> x) override {
    return {std::move(x)};
  }

 private:
  LinearEquations* locked_;
  BoltLocks* locks_;
  SparseVector loads_;
};

}  // namespace

void BoltLocks::add(const std::shared_ptr<Dofs>& dofs) {
  if (is_closed_ || model_->connections->bolts.empty() || std::ranges::count(levels_, dofs, &Level::dofs) > 0) return;
  levels_.push_back({dofs, dofs->fixed(), dofs->slanted()});
  if (is_open_) open(levels_.back());
}

void BoltLocks::open() {
  is_open_ = true;
  for (const Level& level : levels_) open(level);
}

void BoltLocks::open(const Level& level) const {
  const int n = model_->dimension();
  std::vector<int> fixed = level.fixed;
  SlantedNodes slanted = level.slanted;
  for (const Restraint& lock : restrain_nodes(*model_, level.dofs->space())) {
    if (lock.bolt < 0) continue;
    const Point free = unit_vector(lock.dual);
    const bool is_slanted = std::ranges::count_if(free, [](double entry) { return std::abs(entry) > 1e-13; }) > 1;
    std::erase_if(fixed,
                  [&](int entry) { return entry / n == lock.node && (is_slanted || std::abs(free[entry % n]) > 0.5); });
    if (!is_slanted) continue;
    const auto place = std::ranges::lower_bound(slanted.nodes, lock.node) - slanted.nodes.begin();
    slanted.nodes.insert(slanted.nodes.begin() + place, lock.node);
    for (int k = 0; k < n * n; ++k)
      slanted.projectors.insert(slanted.projectors.begin() + place * n * n + k, free[k / n] * free[k % n]);
  }
  level.dofs->constrain(std::move(fixed), std::move(slanted));
}

void BoltLocks::close() {
  is_closed_ = true;
  for (Level& level : std::exchange(levels_, {}))
    level.dofs->constrain(std::move(level.fixed), std::move(level.slanted));
}

SparseVector tightening_loads(const SolidModel& model, std::span<const Restraint> restraints, double factor) {
  SparseVector loads;
  for (const Restraint& lock : restraints)
    if (lock.bolt >= 0)
      loads.append(lock.node, plus_scaled({}, -factor * model.connections->bolts[lock.bolt].preload, lock.direction),
                   model.dimension());
  return loads;
}

SparseVector given_after_tightening(const SolidModel& model, std::span<const Restraint> restraints,
                                    LinearEquations& equations, const LinearSolve& solve) {
  const int n = model.dimension();
  if (!model.connections->has_preload()) return given_displacements(restraints, n);
  BoltLocks locks(model);
  locks.open();
  Tightening tightening(equations, locks, tightening_loads(model, restraints, equations.scale()));
  const std::vector<double> unknowns = solve(tightening, {}, Loading::with_load).x.download();
  locks.close();
  std::vector<Restraint> locked(restraints.begin(), restraints.end());
  for (Restraint& lock : locked)
    if (lock.bolt >= 0) lock.value = dot(lock.direction, vector_at(unknowns, lock.node, n));
  return given_displacements(locked, n);
}

}  // namespace lobatto
