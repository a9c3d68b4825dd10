#include "results/extremes/node_scan.h"

#include <algorithm>
#include <numbers>

#include "basis/lebesgue.h"
#include "model/fields/given_jumps.h"
#include "model/sampling/own_side.h"
#include "results/extremes/cube_interpolant.h"

namespace lobatto {
namespace {

struct Spread {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double width() const { return high - low; }
  double magnitude() const { return std::max(high, -low); }
};

/// The ranges of the heights and of the components over some points of one entity.
class EntitySpread {
 public:
  explicit EntitySpread(const Objective& objective) : objective_(&objective), count_(objective.whole.components) {}

  void add(std::span<const double> values) {
    if (!objective_->field->measure) {
      for (const double value : values) add_height(objective_->sign * value);
      return;
    }
    for (std::size_t first = 0; first < values.size(); first += count_) {
      add_height(objective_->height(&values[first]));
      for (std::size_t i = 0; i < count_; ++i) components_[i].add(values[first + i]);
    }
  }

  const Spread& heights() const { return heights_; }
  bool has_nan() const { return std::isnan(sum_); }
  double largest_component() const {
    double largest = 0;
    for (std::size_t i = 0; i < count_; ++i) largest = std::max(largest, components_[i].magnitude());
    return largest;
  }

  /// An upper bound on the heights. An interpolant differs from the middle of its nodal range by at most `lebesgue`
  /// times half that range.
  double bound(double lebesgue) const {
    const double as_if_linear = heights_.high + (lebesgue - 1) / 2 * heights_.width();
    if (objective_->kind() == Measure::Kind::component) return as_if_linear;
    const double scale = largest_component();
    double square = 0;
    for (std::size_t i = 0; i < count_ && scale > 0; ++i) square += std::pow(components_[i].width() / scale, 2);
    // `stray` bounds how far the measure is from its value at the middle of the components' ranges. Away from 0, a norm
    // is linear in the components up to a term of order stray².
    const double stray = lebesgue * std::numbers::sqrt3 * scale * std::sqrt(square) / 2;
    const double least = std::min(std::abs(heights_.low), std::abs(heights_.high));
    const bool is_nearly_linear = objective_->kind() == Measure::Kind::norm && least > 2 * stray;
    return std::min(as_if_linear + stray * (is_nearly_linear ? stray / (least - stray) : 1), objective_->ceiling());
  }

 private:
  void add_height(double height) {
    heights_.add(height);
    sum_ += height;
  }

  const Objective* objective_;
  std::size_t count_;
  Spread heights_;
  double sum_ = 0;  ///< detects a NaN, which min and max would drop
  std::array<Spread, 6> components_;
};

void scan_batch(const Objective& objective, const Batch& batch, std::span<const double> jumps, NodeScan& scan) {
  const Field& field = objective.whole;
  const Shape shape = batch.entity().shape;
  const Element& element = lagrange_element(shape, objective.solution.space->degree);
  FieldSampler at_nodes(field, objective.solution, batch.block, batch.in_cell(element.nodes()));
  // On a curved cell, or with a nonlinear law, a field of the gradient is not quite in the element's space, so its
  // bound is wider. With a coefficient formula it may be anything between the nodes, so it is sampled there too.
  const double lebesgue = batch.dimension == 0 ? 1 : lebesgue_bound(element) + (field.needs_gradient ? 1 : 0);
  std::optional<FieldSampler> between;
  if (batch.dimension > 0 && field.formulas && field.formulas->any_varies()) {
    const std::array points{from_cube(shape, check_points.back()), from_cube(shape, {0.79, 0.23, 0.71})};
    between.emplace(field, objective.solution, batch.block, batch.in_cell(points));
  }
  const ClosureNodes cell_nodes(cells_of(*batch.mesh, batch.block), *objective.solution.space);
  const auto largest_jump = [&](int cell) {
    double largest = 0;
    for (int node = 0; node < cell_nodes.size() && !jumps.empty(); ++node)
      largest = std::max(largest, jumps[cell_nodes(cell, node)]);
    return largest;
  };
  std::vector<HeightRange>& ranges = scan.ranges.emplace_back();
  ranges.reserve(batch.cells.size());
  for (const int cell : batch.cells) {
    EntitySpread spread(objective);
    spread.add(at_nodes(cell));
    const double top = spread.heights().high;
    scan.highest = std::max(scan.highest, top);
    scan.magnitude = spread.has_nan() ? HUGE_VAL : std::max(scan.magnitude, spread.heights().magnitude());
    scan.whole_magnitude = std::max(scan.whole_magnitude, spread.largest_component());
    if (between) spread.add((*between)(cell));
    const double jump = largest_jump(cell);
    const bool is_mostly_jump = jump > spread.heights().width() / 2;
    ranges.push_back({.top_node = top, .bound = is_mostly_jump ? top : spread.bound(lebesgue), .overshoot = jump / 2});
  }
}

}  // namespace

NodeScan scan_nodes(const Objective& objective, std::span<const Batch> batches) {
  std::span<const double> jumps;
  if (objective.field->given_jumps)
    jumps = objective.field->given_jumps->sizes(*objective.solution.space, objective.solution.time);
  NodeScan scan;
  for (const Batch& batch : batches) scan_batch(objective, batch, jumps, scan);
  return scan;
}

}  // namespace lobatto
