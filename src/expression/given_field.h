#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/point.h"

namespace lobatto {

/// The values of a scalar field on this rank's cells.
class FieldValues {
 public:
  FieldValues() = default;
  FieldValues(const FieldValues&) = delete;
  FieldValues& operator=(const FieldValues&) = delete;
  virtual ~FieldValues() = default;

  /// NaN outside this rank's cells. Threads may call it at once.
  virtual double at(const Point& position) const = 0;

  /// Its extremes over all ranks, roughly.
  double least = 0, most = 0;
};

/// A field that expressions may name, such as an earlier stage's temperature. Expressions share it from the moment that
/// the case is read, and it gets its values later.
struct GivenField {
  std::string name;
  std::shared_ptr<const FieldValues> values = nullptr;
};

using GivenFields = std::vector<std::shared_ptr<GivenField>>;

}  // namespace lobatto
