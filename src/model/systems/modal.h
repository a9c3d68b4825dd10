#pragma once

#include <utility>

#include "model/systems/linear.h"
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

class LoadedState;
struct Excitation;

/// Vibration about the state that some loads cause.
class PrestressedProblem : public ModalProblem {
 public:
  /// The problem of that state, with the same Dofs, stiffness and scale.
  virtual LinearProblem& statics() = 0;
  /// From the solution of statics().
  virtual std::unique_ptr<LoadedState> loaded_state(Solution state) const = 0;
};

/// The factors on the loads at which that state loses its stability. The mass plays no part.
class BucklingProblem : public PrestressedProblem {};

/// The steady response to loads and fixed values that vary as cos(omega t).
class HarmonicProblem : public ModalProblem {
 public:
  /// Once only.
  virtual Excitation excitation() = 0;
};

}  // namespace lobatto
