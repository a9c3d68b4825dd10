#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "model/forms/device_field.h"

namespace lobatto {

/// One number that changes between solves, such as the time in a problem that knows of none.
class UniformField final : public DeviceField {
 public:
  double value() const { return *value_; }

  /// Terms that read the field see it when they next run.
  void set(double value) {
    *value_ = least = most = value;
    for (const auto& each : lent_)
      if (const auto data = each.lock()) data->refresh();
  }

  double at(const Point& /*position*/) const override { return *value_; }

  Binding at_points(Backend& backend, const std::shared_ptr<const CellSet>& cells, const Rule& rule) const override {
    const std::size_t count = static_cast<std::size_t>(cells->size()) * rule.size();
    const auto data =
        point_data_from_host(backend, rule.size(), [count, value = value_] { return std::vector(count, *value); });
    std::erase_if(lent_, [](const auto& each) { return each.expired(); });
    lent_.push_back(data);
    return stored(data);
  }

 private:
  std::shared_ptr<double> value_ =
      std::make_shared<double>(0);  ///< recipes share it, since they may outlive this object
  mutable std::vector<std::weak_ptr<StoredData>> lent_;
};

}  // namespace lobatto
