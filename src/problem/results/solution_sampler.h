#pragma once

#include <span>
#include <vector>

#include "problem/results/field.h"
#include "problem/sampling/mapped_points.h"

namespace lobatto {

/// Evaluates a solution at the same reference points of any cell of one block, without allocating. A result is valid
/// until the next call.
class SolutionSampler {
 public:
  SolutionSampler(const NodalValues& solution, int block, std::span<const Point> points);

  CellState values(int cell);
  /// With gradients and positions. Where the cell's map is singular, as at a collapsed corner, the gradient is 0.
  CellState values_and_gradients(int cell);

 private:
  void gather(int cell, int component);
  void gather_edges(int cell, int component);
  void map_covariantly();
  void interpolate_values(int component);
  void interpolate_gradients(int component);

  NodalValues solution_;
  int block_;
  int dimension_;
  NodesToPoints interpolation_;
  MappedPoints map_;
  std::vector<double> nodal_;
  std::vector<double> scratch_;
  std::vector<std::array<Point, 3>> inverses_;  ///< one for each of the map's Jacobians
  std::vector<double> values_;
  std::vector<Point> gradients_;
};

}  // namespace lobatto
