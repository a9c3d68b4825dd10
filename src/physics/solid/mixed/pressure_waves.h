#pragma once

#include <memory>
#include <vector>

#include "model/forms/patch.h"
#include "physics/solid/mixed/unknowns.h"

namespace lobatto {

/// In a short time step, inertia resists a pressure more than stiffness does. With `shift` times the mass in A, the
/// Schur complement then tends to C + L / shift, where L is the Laplacian over the density (Cahouet and Chabard, 1988).
/// It serves a preconditioner, so each material has typical constants, and the body is undeformed.
class PressureWaves {
 public:
  /// The forms are multiplied by `scale`. The unknowns must outlive this object. Collective.
  PressureWaves(const MixedUnknowns& unknowns, double scale);

  /// L + shift C, on the pressures alone. Collective.
  Form form() const;
  /// For the stored data that are computed later.
  void set_shift(double shift);

 private:
  const MixedUnknowns* unknowns_;
  double scale_;
  std::shared_ptr<DeviceExpressions> coefficients_;
  std::vector<Patch> cells_;
  std::vector<Patch> free_faces_;  ///< where a penalty keeps the pressure near 0
};

}  // namespace lobatto
