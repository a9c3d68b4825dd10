#pragma once

#include "model/fields/solution.h"

namespace lobatto {

/// A model discretised at a degree, on a backend. Each analysis needs one of the classes derived from this. All methods
/// are collective, and throw on every rank.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  /// The unknowns, with their constraints.
  virtual Dofs& dofs() const = 0;
  /// That of its solutions; see Solution::space.
  virtual std::shared_ptr<const Space> nodal_space() const { return dofs().shared_space(); }

  /// The factor on the equations: a power of two that brings the operator's entries near 1, whatever the user's units,
  /// so that the preconditioner can work in FP32.
  virtual double scale() const = 0;

  /// Throws the Error that names the coefficient behind a number that is not finite, or a diagonal that is not
  /// positive.
  virtual void explain_bad_numbers() const = 0;

  /// Whether `solver.preconditioner: amg` is worth suggesting.
  virtual bool suits_amg() const { return true; }
};

}  // namespace lobatto
