#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mesh/search/placed_points.h"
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

  struct Room {
    int points = 0;
  };
  /// A few points that move. Each has a batch ready on the partition boundary and another inside, of which those not in
  /// use have gaps for nodes; so no array changes its size or place.
  PointSet(Backend& backend, const Mesh& mesh, int block, std::span<const PlacedPoints::Held> points, Room room);

  /// For a set with room. Its fields, and operators made from them, follow; refresh its data afterwards. Collective.
  void move_to(std::span<const PlacedPoints::Held> points);
  int moves() const { return moves_; }

  /// The length of a row of point data.
  int size() const { return size_; }
  PointsSpec spec() const { return {batches_->shape, are_few_}; }
  /// Each batch's cell, which cell data follow.
  std::shared_ptr<const CellSet> batches() const { return batches_; }

  /// A field of this space at the points; it is active until it is given data.
  Binding field(const std::shared_ptr<const Space>& space) const;

  /// Point data, from [point][width].
  Binding data(std::span<const double> numbers, int width = 1) const;
  std::vector<double> rows_of(std::span<const double> numbers, int width) const;

  /// `held` gets the arrays that the result points to. Collective.
  template <class Real>
  kernels::PointArgument argument(std::vector<std::shared_ptr<Array<Real>>>& held) const {
    const Real* coordinates = held.emplace_back(coordinates_->get<Real>())->data();
    return {offsets_.data(), coordinates, held.emplace_back(weights_->get<Real>())->data(), size_};
  }

 private:
  struct Follower {
    std::weak_ptr<Restriction> restriction;
    std::weak_ptr<const Space> space;
  };

  PointSet(Backend& backend, const Mesh& mesh, int block, int size, int room);
  /// Fills the batches and the coordinates, and returns the offsets.
  std::vector<int> arrange(std::span<const PlacedPoints::Held> points);
  std::vector<int> nodes_in(const Space& space) const;

  Backend* backend_;
  int size_;
  int room_;
  bool are_few_ = true;
  int moves_ = 0;
  std::shared_ptr<CellSet> batches_;
  Array<int> offsets_;
  std::shared_ptr<std::vector<double>> in_cube_;
  std::shared_ptr<StoredData> coordinates_;
  std::shared_ptr<StoredData> weights_;
  mutable std::vector<Follower> followers_;
};

/// Null if no rank has any. Collective.
std::shared_ptr<PointSet> make_point_set(Backend& backend, const Mesh& mesh, int block,
                                         std::span<const PlacedPoints::Held> points);

/// A sub-operator at these points, with no law yet.
SubOperator at_points(std::string name, std::shared_ptr<const PointSet> points, std::vector<Binding> inputs,
                      std::vector<Binding> outputs);

}  // namespace lobatto
