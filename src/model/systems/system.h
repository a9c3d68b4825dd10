#pragma once

#include "model/fields/solution.h"

namespace lobatto {

/// A model at a degree, on a backend. Each analysis asks for one of the kinds that derive from this. Everything is
/// collective; so are the errors.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  /// The unknowns, with their constraints.
  virtual Dofs& dofs() const = 0;

  /// What the equations are multiplied by: a power of two that brings the operator's entries near 1, whatever the
  /// user's units, so that the preconditioner can work in FP32.
  virtual double scale() const = 0;

  /// Throws the Error that names the coefficient behind a number that is not finite, or a diagonal that is not
  /// positive.
  virtual void explain_bad_numbers() const = 0;

  /// Whether `solver.preconditioner: amg` is worth suggesting.
  virtual bool suits_amg() const { return true; }
};

}  // namespace lobatto
