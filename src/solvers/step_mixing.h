#pragma once

#include <deque>

#include "operators/dofs.h"

namespace lobatto {

/// Anderson's acceleration, for Newton's method with a Jacobian that leaves something out. Its steps alone converge
/// linearly, and more slowly the nearer the system is to running away. Everything is collective.
class StepMixing {
 public:
  explicit StepMixing(const Dofs& dofs) : dofs_(&dofs) {}

  /// Replaces the step from x, which has the opposite sign, by the best combination of it and those before it.
  void improve(const Array<double>& x, Array<double>& step);

  /// Whether the steps keep leading away from where they start, as they do beyond runaway.
  bool is_hopeless() const { return growing_changes_ >= 4; }

  /// Whether they have undone so little of some change that a disturbance might grow.
  bool may_grow() const { return may_grow_; }

 private:
  struct Change {
    Array<double> x, step;
  };

  const Dofs* dofs_;
  Change last_;
  std::deque<Change> changes_;  ///< from one iteration to the next
  int growing_changes_ = 0;
  bool may_grow_ = false;
};

}  // namespace lobatto
