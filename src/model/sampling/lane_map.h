#pragma once

#include <span>
#include <vector>

#include "basis/lanes.h"
#include "mesh/mesh.h"
#include "model/sampling/nodes_to_points.h"

namespace lobatto {

/// A map whose Jacobian has a larger condition number than this is singular to within rounding.
constexpr double worst_condition = 1e12;

/// Fixed reference points, mapped into space on several cells of one block at once. Each result is computed when it is
/// first asked for, and is valid until the next select().
class LaneMap {
 public:
  /// What the Jacobians give at one point.
  struct Metric {
    std::array<LanePoint, 3> inverse;  ///< as Jacobian::inverse; 0 where the map is singular
    Lanes density;                     ///< as Jacobian::density
  };

  struct SingularPoint {
    std::size_t point = 0;
    int lane = 0;
  };

  LaneMap(const CellBlock& block, std::span<const Point> points);

  void select(const LaneCells& cells);
  const LaneCells& cells() const { return cells_; }

  /// [point][coordinate]
  std::span<const Lanes> positions();
  /// One for each point, or a single one for all if the cells are affine.
  std::span<const Metric> metrics();
  /// Those of the last metrics().
  std::span<const SingularPoint> singular_points() const { return singular_; }

 private:
  void gather();
  void find_singular_points();

  const CellBlock* block_;
  int dimension_;
  const std::vector<Point>* nodes_;  ///< of the geometry's element
  std::array<int, 3> axis_ends_{};   ///< the node at the end of each reference axis
  BasicNodesToPoints<Lanes> interpolation_;

  LaneCells cells_;
  bool has_nodes_ = false, has_positions_ = false;
  std::size_t metric_count_ = 0;  ///< 0 until they are computed
  LanePoint origin_{};            ///< the first node; working relative to it keeps the digits of a far cell
  LanePoint lower_{}, upper_{};   ///< the bounding box of the nodes
  std::vector<Lanes> offsets_;    ///< [node][coordinate]
  std::vector<Lanes> positions_;
  std::vector<Lanes> tangents_;    ///< [direction][point][coordinate]
  std::vector<Lanes> conditions_;  ///< [point]: the squares of the condition numbers
  std::vector<Metric> metrics_;
  std::vector<SingularPoint> singular_;
};

}  // namespace lobatto
