#pragma once

#include <memory>
#include <optional>

#include "model/forms/patch.h"
#include "operators/operator.h"
#include "physics/heat/spaces.h"

namespace lobatto {

/// The rises of the fixed temperatures at any time, evaluated on the device. Everything is collective.
class FixedTemperatures {
 public:
  /// The model and the level must outlive this.
  FixedTemperatures(const HeatModel& model, const HeatSpaces::Level& level);

  /// With 0 at the other nodes; valid until the next call.
  const Array<double>& at(double time);

 private:
  const HeatModel* model_;
  const HeatSpaces::Level* level_;
  bool has_sides_ = false;  ///< one may jump at a contact, and changes in time; only the host knows a node's side
  std::shared_ptr<DeviceExpressions> table_;
  std::optional<Operator<double>> evaluation_;  ///< if they depend on the time
  std::optional<double> time_;
  Array<double> values_;
};

}  // namespace lobatto
