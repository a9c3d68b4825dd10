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
  using Update = std::function<void(Array<double>&)>;

  /// Point data, whose layout depends on the precision, needs `numbers_a_cell`. `update` does the recipe's work in
  /// place.
  StoredData(Backend& backend, Recipe recipe, int numbers_a_cell = 0, Update update = {})
      : backend_(&backend), recipe_(std::move(recipe)), update_(std::move(update)), numbers_a_cell_(numbers_a_cell) {}

  /// A nodal vector or cell data that its owner writes to, such as the state that a Jacobian is taken at. FP64 terms
  /// read that very array; FP32 terms read a copy.
  StoredData(Backend& backend, const std::shared_ptr<Array<double>>& owned)
      : backend_(&backend), update_([owned](Array<double>&) {}), numbers_a_cell_(0), doubles_(owned) {}

  /// Collective.
  template <class Real>
  std::shared_ptr<Array<Real>> get();

  /// Works the numbers out again, into the arrays that terms already hold, in both precisions. Data that these are made
  /// from must be refreshed first. Collective.
  void refresh();

 private:
  void narrow(const Array<double>& doubles, Array<float>& floats) const;

  Backend* backend_;
  Recipe recipe_;
  Update update_;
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

/// The rule's points in the order of the backend's point data.
std::vector<Point> stored_points(const Backend& backend, const Rule& rule);

/// One number at each of the `points` of each cell, worked out on the host as [cell][point of stored_points()].
std::shared_ptr<StoredData> point_data_from_host(Backend& backend, int points,
                                                 std::function<std::vector<double>()> recipe);

/// Zeroed room for the point data of `cells` cells.
template <class Real>
Array<Real> point_data_array(Backend& backend, Index cells, int numbers_a_cell) {
  const int lanes = backend.lanes(precision_of<Real>);
  return Array<Real>::zeros(backend.device(), (cells + lanes - 1) / lanes * lanes * numbers_a_cell);
}

}  // namespace lobatto
