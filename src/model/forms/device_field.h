#pragma once

#include "expression/given_field.h"
#include "operators/form.h"

namespace lobatto {

/// A given field that terms can read.
class DeviceField : public FieldValues {
 public:
  /// The field at a rule's points in these cells or faces: a nodal vector, or one stored number a point.
  virtual Binding at_points(Backend& backend, const std::shared_ptr<const CellSet>& cells, const Rule& rule) const = 0;
};

}  // namespace lobatto
