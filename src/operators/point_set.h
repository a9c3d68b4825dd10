#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mesh/placed_points.h"
#include "operators/form.h"

namespace lobatto {

/// Arbitrary points in this rank's cells of one block. They are taken in batches, each in one cell: a crowded cell has
/// several and an empty one none, so work follows the number of points. To the rest of the program a batch is a cell.
class PointSet {
 public:
  /// `points` ascend by cell. `weights`, one for each or none, are what a law finds in its Weight field; else that
  /// is 1. `are_few` (PointsSpec) must be the same on all ranks.
  PointSet(Backend& backend, const Mesh& mesh, int block, std::span<const PlacedPoints::Held> points,
           std::vector<double> weights = {}, bool are_few = false);

  int size() const { return size_; }
  PointsSpec spec() const { return {batches_->shape, are_few_}; }
  /// Each batch's cell, which cell data follow.
  const std::shared_ptr<const CellSet>& batches() const { return batches_; }

  /// A field of this space at the points; it is active until it is given data.
  Binding field(const Space& space) const;
  /// Point data, from [point][width].
  Binding data(std::span<const double> numbers, int width = 1) const;

  /// `held` gets the arrays that the result points to. Collective.
  template <class Real>
  kernels::PointArgument argument(std::vector<std::shared_ptr<Array<Real>>>& held) const {
    const Real* coordinates = held.emplace_back(coordinates_->get<Real>())->data();
    return {offsets_.data(), coordinates, held.emplace_back(weights_->get<Real>())->data(), size_};
  }

 private:
  Backend* backend_;
  int size_;
  bool are_few_;
  std::shared_ptr<const CellSet> batches_;
  Array<int> offsets_;
  std::shared_ptr<StoredData> coordinates_;
  std::shared_ptr<StoredData> weights_;
};

/// A sub-operator at these points, with no law yet.
SubOperator at_points(std::string name, std::shared_ptr<const PointSet> points, std::vector<Binding> inputs,
                      std::vector<Binding> outputs);

}  // namespace lobatto
