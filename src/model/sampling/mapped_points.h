#pragma once

#include <memory>
#include <span>
#include <vector>

#include "basis/quadrature.h"
#include "mesh/geometry/geometry.h"
#include "model/sampling/batch.h"
#include "model/sampling/nodes_to_points.h"

namespace lobatto {

/// Fixed points of an entity's own reference cell, mapped into space cell by cell without allocating. A result is valid
/// until the same function is called again.
class MappedPoints {
 public:
  MappedPoints(const EntityKind& kind, std::span<const Point> points);

  std::span<const Point> points() const { return points_; }
  std::span<const Point> positions(int cell);
  /// One for each point, or a single one for all if the entity is affine.
  std::span<const Jacobian> jacobians(int cell);

 private:
  void select(int cell);
  bool fit_affine_map();

  const CellBlock* block_;
  int dimension_;
  const std::vector<int>* closure_;
  const std::vector<Point>* corners_;  ///< the vertices of the entity's reference cell
  std::vector<Point> points_;
  std::shared_ptr<const std::vector<Point>> in_cell_;  ///< the same, in the reference cell of the block
  NodesToPoints interpolation_;

  int cell_ = -1;
  Point origin_{};           ///< the first node; working relative to it keeps the digits of a cell far from the origin
  Point lower_{}, upper_{};  ///< the bounding box of the nodes
  std::array<std::vector<double>, 3> offsets_;  ///< [coordinate][node]
  bool affine_ = false;
  Jacobian affine_jacobian_{};
  std::vector<double> scratch_;
  std::vector<Point> positions_;
  std::vector<Jacobian> jacobians_;
};

/// quadrature_with(shape, count) on entities of one kind: the rule that the operator uses.
class MappedRule {
 public:
  MappedRule(const EntityKind& kind, int count);

  /// In the entity's own reference cell.
  std::span<const Point> points() const { return rule_.points; }
  std::span<const Point> positions(int cell) { return map_.positions(cell); }
  /// The weights in physical space, which sum to the entity's measure, or on an axisymmetric mesh to that of its
  /// revolution. Valid until the next call.
  std::span<const double> weights(int cell);

 private:
  Quadrature rule_;
  MappedPoints map_;
  std::vector<double> weights_;
  bool is_axisymmetric_;
};

/// Calls `visit` with the position of each point of MappedRule(batch, count) on the entities.
void for_each_point(std::span<const Batch> batches, int count, const std::function<void(const Point&)>& visit);

/// The entities' length, area or volume by MappedRule(batch, count). A vertex counts as 1, or as its ring.
/// Collective.
double total_measure(const Mesh& mesh, std::span<const Batch> batches, int count);

}  // namespace lobatto
