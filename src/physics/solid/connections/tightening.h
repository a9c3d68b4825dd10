// Bolts are tightened before anything else acts on the body, all at once, each to its preload. Then their shortenings
// are locked, so that the other loads change their forces.
#pragma once

#include <memory>
#include <vector>

#include "model/systems/linear.h"
#include "physics/solid/restraints.h"

namespace lobatto {

/// Frees the bolts' shortenings in some Dofs for a while. Preconditioners must be set up again after each change. All
/// methods are collective.
class BoltLocks {
 public:
  explicit BoltLocks(const SolidModel& model) : model_(&model) {}

  /// Dofs whose bolts are locked, at any degree. If the locks are open, theirs open too.
  void add(const std::shared_ptr<Dofs>& dofs);
  void open();
  /// For good.
  void close();

 private:
  struct Level {
    std::shared_ptr<Dofs> dofs;
    std::vector<int> fixed;  ///< when locked
    SlantedNodes slanted;
  };

  void open(const Level& level) const;

  const SolidModel* model_;
  std::vector<Level> levels_;
  bool is_open_ = false;
  bool is_closed_ = false;
};

/// `factor` times the loads that tighten the bolts. They act on the unknowns, and pass to no masters.
SparseVector tightening_loads(const SolidModel& model, std::span<const Restraint> restraints, double factor);

/// The given displacements of linear equations, with the shortenings that a solve of their own finds. Collective.
SparseVector given_after_tightening(const SolidModel& model, std::span<const Restraint> restraints,
                                    LinearEquations& equations, const LinearSolve& solve);

}  // namespace lobatto
