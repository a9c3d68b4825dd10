#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/fields/field.h"
#include "model/sampling/own_side.h"

namespace lobatto {

/// Whether a cell's map is singular at a point to within rounding, as at a collapsed corner.
bool is_singular(const Jacobian& jacobian);

/// Near a singular point, gradients are sampled this fraction of the way towards the cell's centre instead.
constexpr double singular_margin = 1.0 / 32;

/// Evaluates a solution at the same reference points of any cell of one block, without allocating. A result is valid
/// until the next call.
class SolutionSampler {
 public:
  /// With `formulas`, which must outlive this object, positions are moved to the cell's own side of the formulas'
  /// jumps.
  SolutionSampler(const NodalValues& solution, int block, std::span<const Point> points,
                  const MaterialFormulas* formulas = nullptr);

  CellState values(int cell);
  /// Also gives gradients and positions. Where the cell's map is singular, the gradient is extrapolated from inside.
  CellState values_and_gradients(int cell);

 private:
  bool differentiate(int cell);
  void extrapolate_to_singular_points(int cell);
  void gather(int cell, int component);
  void gather_edges(int cell, int component);
  void add_remainders(int cell, int component);
  void map_covariantly();
  void interpolate_values(int component);
  void interpolate_gradients(int cell, int component);

  NodalValues solution_;
  int block_;
  int dimension_;
  NodesToPoints interpolation_;
  MappedPoints map_;
  std::optional<OwnSide> own_side_;
  std::vector<double> nodal_;
  std::vector<double> scratch_;
  std::vector<std::array<Point, 3>> inverses_;  ///< one for each of the map's Jacobians
  std::vector<double> values_;
  std::vector<Point> gradients_;
};

}  // namespace lobatto
