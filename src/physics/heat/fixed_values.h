#pragma once

#include <memory>
#include <optional>

#include "model/forms/patch.h"
#include "operators/operator.h"
#include "physics/heat/spaces.h"

namespace lobatto {

/// The fixed temperatures minus the datum, at any time, evaluated on the device. All methods are collective.
class FixedTemperatures {
 public:
  /// The model and the level must outlive this.
  FixedTemperatures(const HeatModel& model, const HeatSpaces::Level& level);

  /// A vector of the values, with 0 at the free nodes. Valid until the next call.
  const Array<double>& at(double time);

 private:
  const HeatModel* model_;
  const HeatSpaces::Level* level_;
  /// A value may jump at a contact and some change in time; only the host knows a node's side.
  bool has_sides_ = false;
  std::shared_ptr<DeviceExpressions> table_;
  std::optional<Operator<double>> evaluation_;  ///< only if the values depend on the time
  std::optional<double> time_;
  Array<double> values_;
};

}  // namespace lobatto
