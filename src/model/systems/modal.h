#pragma once

#include <utility>

#include "model/systems/refinement.h"
#include "model/systems/system.h"
#include "solvers/eigen/eigensolver.h"

namespace lobatto {

/// K x = lambda M x.
class ModalProblem : public System {
 public:
  /// The stiffness is multiplied by scale(), and the mass by mass_scale(). May throw BadDiagonal.
  virtual Eigenproblem equations() = 0;
  virtual double mass_scale() const { return 1; }

  /// Makes a Solution from a mode's shape, with K x - lambda M x at the constrained nodes as its reactions.
  virtual Solution solution(RefinedSolution mode) const { return std::move(mode).on_host(dofs()); }
};

}  // namespace lobatto
