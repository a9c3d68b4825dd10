#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "model/fields/cell_gather.h"
#include "model/fields/field.h"
#include "model/sampling/lane_map.h"
#include "model/sampling/own_side.h"

namespace lobatto {

/// Whether a cell's map is singular at a point to within rounding, as at a collapsed corner.
bool is_singular(const Jacobian& jacobian);

/// Near a singular point, gradients are sampled this fraction of the way towards the cell's centre instead.
constexpr double singular_margin = 1.0 / 32;

/// Evaluates a solution at the same reference points of any cells of one block, a few cells at once. Each result is
/// computed when it is first asked for, and is valid until the next select(). On tensor cells, points that fill a
/// lattice, in any order, are reached by sum factorisation.
class SolutionSampler {
 public:
  /// With `formulas`, which must outlive this object, positions are moved to the cell's own side of the formulas'
  /// jumps.
  SolutionSampler(const NodalValues& solution, int block, std::span<const Point> points,
                  const MaterialFormulas* formulas = nullptr);

  void select(const LaneCells& cells);

  const LaneCells& cells() const { return map_.cells(); }
  int block() const { return block_; }
  double time() const { return solution_.time; }
  std::size_t point_count() const { return points_->size(); }
  std::size_t components() const { return solution_.components; }
  LaneMap& map() { return map_; }

  /// [point][component]
  std::span<const Lanes> values();
  /// [point][component]; along the surface, on a surface mesh. Where the cell's map is singular, the gradient is
  /// extrapolated from inside.
  std::span<const LanePoint> gradients();
  /// [point]: as CellState::positions, for the cell in one lane.
  std::span<const Point> positions(int lane);

  /// Fills one lane of `result`, which is [point], with a coefficient that depends on nothing but position.
  void evaluate(const Expression& coefficient, int lane, std::span<Lanes> result);

  /// The values, gradients and positions for the cell in one lane, valid until the next call.
  CellState state(int lane);

  /// [point][component]: the values of one of the solution's attachments. Empty if it has none of this name.
  std::span<const Lanes> attached(std::string_view name);

  /// A field of another solution on the same mesh, at the same points of the same cells. Both must outlive this object.
  std::span<const Lanes> other_field(const Field& field, const NodalValues& solution);

 private:
  void find_positions(int lane);
  void find_values();
  void find_gradients();
  SolutionSampler inside_of(const LaneMap::SingularPoint& singular) const;

  NodalValues solution_;
  int block_;
  int dimension_;
  std::shared_ptr<const std::vector<Point>> points_;
  CellGather gather_;
  BasicNodesToPoints<Lanes> interpolation_;
  LaneMap map_;
  const MaterialFormulas* formulas_;
  std::optional<OwnSide> own_side_;

  bool has_values_ = false, has_gradients_ = false;
  std::array<bool, lane_count> has_positions_{};
  std::vector<Lanes> slopes_;  ///< [direction][point][component]
  std::vector<Lanes> values_;
  std::vector<LanePoint> gradients_;
  std::array<std::vector<Point>, lane_count> positions_;
  std::vector<double> lane_values_, lane_internal_;
  std::vector<Point> lane_gradients_;
  std::map<const Field*, FieldSampler> others_;
  struct Attached {
    std::unique_ptr<SolutionSampler> sampler;
    bool is_selected = false;
  };
  std::map<const Solution*, Attached> attached_;
};

}  // namespace lobatto
