#pragma once

#include <vector>

#include "model/forms/patch.h"
#include "physics/solid/mixed/pressure_blocks.h"

namespace lobatto {

/// The pressure's share of linear elasticity, times `scale`. The model must outlive it. All methods are collective.
class LinearPressure {
 public:
  LinearPressure(const SolidModel& model, std::span<const MixedMaterial> materials, Backend& backend, double scale);

  /// Each call gives blocks with stored data of their own.
  PressureBlocks blocks(const MixedUnknowns& unknowns, int points) const;
  /// The thermal change of volume, which loads the pressure's equations.
  std::vector<SubOperator> thermal_load(const MixedUnknowns& unknowns, int points) const;

  void set_time(double time) const;

 private:
  double scale_;
  bool expands_ = false;
  std::vector<Patch> patches_;
};

}  // namespace lobatto
