#pragma once

#include <functional>
#include <memory>

#include "backends/array.h"
#include "backends/backend.h"

namespace lobatto {

/// A passive field's numbers. They are worked out when first wanted, by which time all kernels have been asked for, and
/// kept in each precision for only as long as someone holds them.
class StoredData {
 public:
  using Recipe = std::function<Array<double>()>;

  /// Point data, whose layout depends on the precision, needs `numbers_a_cell`.
  StoredData(Backend& backend, Recipe recipe, int numbers_a_cell = 0)
      : backend_(&backend), recipe_(std::move(recipe)), numbers_a_cell_(numbers_a_cell) {}

  /// Collective.
  template <class Real>
  std::shared_ptr<Array<Real>> get();

 private:
  Backend* backend_;
  Recipe recipe_;
  int numbers_a_cell_;
  std::weak_ptr<Array<double>> doubles_;
  std::weak_ptr<Array<float>> floats_;
};

template <>
std::shared_ptr<Array<double>> StoredData::get();
template <>
std::shared_ptr<Array<float>> StoredData::get();

/// Cell data or a nodal vector, worked out on the host.
std::shared_ptr<StoredData> data_from_host(Backend& backend, std::function<std::vector<double>()> recipe);

/// Zeroed room for the point data of `cells` cells.
template <class Real>
Array<Real> point_data_array(Backend& backend, Index cells, int numbers_a_cell) {
  const int lanes = backend.lanes(precision_of<Real>);
  return Array<Real>::zeros(backend.device(), (cells + lanes - 1) / lanes * lanes * numbers_a_cell);
}

}  // namespace lobatto
