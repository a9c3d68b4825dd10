#include "results/extremes/node_scan.h"

#include <algorithm>
#include <numbers>
#include <optional>

#include "base/large_vector.h"
#include "basis/lebesgue.h"
#include "model/fields/given_jumps.h"
#include "model/sampling/batch_loops.h"
#include "model/sampling/own_side.h"
#include "results/extremes/cube_interpolant.h"

namespace lobatto {
namespace {

/// The least and largest numbers in each lane.
struct LaneSpread {
  Lanes low = HUGE_VAL;
  Lanes high = -HUGE_VAL;
  Lanes sum = 0;  ///< detects a NaN, which min and max would drop

  double width(int lane) const { return high.lane[lane] - low.lane[lane]; }
  double magnitude(int lane) const { return std::max(high.lane[lane], -low.lane[lane]); }
};

/// Widens the spread of each component by `sign` times `values`, which is [point][component].
LOBATTO_IN_LANES void widen(std::span<const Lanes> values, double sign, std::span<LaneSpread> spreads) {
  for (std::size_t i = 0; i < spreads.size(); ++i) {
    Lanes low = spreads[i].low, high = spreads[i].high, sum = spreads[i].sum;
    for (std::size_t entry = i; entry < values.size(); entry += spreads.size()) {
      const Lanes value = sign * values[entry];
      low = lesser(low, value);
      high = greater(high, value);
      sum += value;
    }
    spreads[i] = {low, high, sum};
  }
}

/// Bounds the heights on a few entities of one batch at a time.
class EntityBounds {
 public:
  EntityBounds(const Objective& objective, const Batch& batch, std::span<const double> jumps)
      : objective_(&objective),
        element_(&lagrange_element(batch.entity().shape, objective.solution.space->degree)),
        at_nodes_(objective.whole, objective.solution, batch.block, batch.in_cell(element_->nodes())),
        cell_nodes_(cells_of(*batch.mesh, batch.block), *objective.solution.space),
        jumps_(jumps),
        components_(objective.field->measure ? objective.whole.components : 0) {
    // On a curved cell, or with a nonlinear law, a field of the gradient is not quite in the element's space, so its
    // bound is wider. With a coefficient formula it may be anything between the nodes, so it is sampled there too.
    const Field& field = objective.whole;
    if (batch.dimension > 0) lebesgue_ = lebesgue_bound(*element_) + (field.needs_gradient ? 1 : 0);
    const Attachments* attached = objective.solution.attached;
    stays_at_nodes_ = field.is_capped && attached != nullptr && attached->contains(internal_variables);
    if (batch.dimension > 0 && field.formulas && field.formulas->any_varies()) {
      const Shape shape = batch.entity().shape;
      const std::array points{from_cube(shape, check_points.back()), from_cube(shape, {0.79, 0.23, 0.71})};
      between_.emplace(field, objective.solution, batch.block, batch.in_cell(points));
    }
  }

  /// Also adds the nodes to `totals`.
  std::array<HeightRange, lane_count> operator()(const LaneCells& cells, NodeTotals& totals) {
    heights_ = {};
    std::ranges::fill(components_, LaneSpread());
    add(at_nodes_(cells));
    std::array<HeightRange, lane_count> ranges;
    for (int lane = 0; lane < lane_count; ++lane) {
      ranges[lane].top_node = heights_.high.lane[lane];
      totals.add({ranges[lane].top_node, std::isnan(heights_.sum.lane[lane]) ? HUGE_VAL : heights_.magnitude(lane),
                  largest_component(lane)});
    }
    if (between_) add((*between_)(cells));
    for (int lane = 0; lane < lane_count; ++lane) {
      const double jump = jumps_.empty() ? 0 : largest_jump(cells[lane]);
      const bool is_mostly_jump = jump > heights_.width(lane) / 2;
      ranges[lane].bound = is_mostly_jump || stays_at_nodes_ ? ranges[lane].top_node : bound(lane);
      ranges[lane].overshoot = stays_at_nodes_ ? HUGE_VAL : jump / 2;
    }
    return ranges;
  }

 private:
  void add(std::span<const Lanes> values) {
    if (!components_.empty()) {
      widen(values, 1, components_);
      measured_.resize(values.size() / components_.size());
      objective_->field->measure->apply(values, measured_);
      values = measured_;
    }
    widen(values, objective_->sign, {&heights_, 1});
  }

  double largest_component(int lane) const {
    double largest = 0;
    for (const LaneSpread& component : components_) largest = std::max(largest, component.magnitude(lane));
    return largest;
  }

  double largest_jump(int cell) const {
    double largest = 0;
    for (int node = 0; node < cell_nodes_.size(); ++node) largest = std::max(largest, jumps_[cell_nodes_(cell, node)]);
    return largest;
  }

  /// An upper bound on the heights. An interpolant differs from the middle of its nodal range by at most the Lebesgue
  /// constant times half that range.
  double bound(int lane) const {
    const double low = heights_.low.lane[lane], high = heights_.high.lane[lane];
    const double as_if_linear = high + (lebesgue_ - 1) / 2 * (high - low);
    return objective_->kind() == Measure::Kind::component ? as_if_linear : widened(as_if_linear, lane);
  }

  /// Allows for a measure that is not linear in the components.
  double widened(double bound, int lane) const {
    const double scale = largest_component(lane);
    double square = 0;
    for (const LaneSpread& component : components_)
      square += scale > 0 ? std::pow(component.width(lane) / scale, 2) : 0;
    // `stray` bounds how far the measure is from its value at the middle of the components' ranges. Away from 0, a norm
    // is linear in the components up to a term of order stray².
    const double lipschitz = objective_->kind() == Measure::Kind::norm ? std::numbers::sqrt3 : 2;
    const double stray = lebesgue_ * lipschitz * scale * std::sqrt(square) / 2;
    const double least = std::min(std::abs(heights_.low.lane[lane]), std::abs(heights_.high.lane[lane]));
    const bool is_nearly_linear = objective_->kind() == Measure::Kind::norm && least > 2 * stray;
    return std::min(bound + stray * (is_nearly_linear ? stray / (least - stray) : 1), objective_->ceiling());
  }

  const Objective* objective_;
  const Element* element_;
  double lebesgue_ = 1;
  bool stays_at_nodes_ = false;
  FieldSampler at_nodes_;
  std::optional<FieldSampler> between_;
  ClosureNodes cell_nodes_;
  std::span<const double> jumps_;
  LaneSpread heights_;
  std::vector<LaneSpread> components_;  ///< empty unless the field is a measure
  std::vector<Lanes> measured_;
};

std::int64_t scan_grain(const Objective& objective, const Batch& batch) {
  return cells_per_task(lagrange_element(batch.cell_block().shape, objective.solution.space->degree).size());
}

}  // namespace

NodeScan::NodeScan(const Objective& objective, std::span<const Batch> batches)
    : objective_(&objective), batches_(batches) {
  if (objective.field->given_jumps)
    jumps_ = objective.field->given_jumps->sizes(*objective.solution.space, objective.solution.time);
  for (const Batch& batch : batches) {
    const std::int64_t grain = scan_grain(objective, batch);
    std::vector<RangeTotal<NodeTotals>> totals(range_count(std::ssize(batch.cells), grain));
    double* bounds = bounds_.emplace_back(std::make_unique_for_overwrite<double[]>(batch.cells.size())).get();
    for_cells_in_lanes(
        batch.cells, grain, [&] { return EntityBounds(objective, batch, jumps_); },
        [&](EntityBounds& bounds_of, std::int64_t range, std::int64_t first, const LaneCells& cells) {
          const std::array ranges = bounds_of(cells, totals[range].value);
          for (int lane = 0; lane < cells.count; ++lane) bounds[first + lane] = ranges[lane].bound;
        });
    for (const auto& [part] : totals) totals_.add(part);
  }
}

std::vector<Candidate> NodeScan::candidates(double level) const {
  std::vector<Candidate> found;
  for (int index = 0; index < std::ssize(batches_); ++index) {
    const Batch& batch = batches_[index];
    const std::vector<int> cells =
        collected<int>(std::ssize(batch.cells), 1 << 15, [&](std::int64_t member, std::vector<int>& list) {
          if (bounds_[index][member] >= level) list.push_back(batch.cells[member]);
        });

    const std::size_t before = found.size();
    found.resize(before + cells.size());
    for_cells_in_lanes(
        cells, scan_grain(*objective_, batch), [&] { return EntityBounds(*objective_, batch, jumps_); },
        [&](EntityBounds& bounds_of, std::int64_t, std::int64_t first, const LaneCells& some) {
          NodeTotals known;
          const std::array ranges = bounds_of(some, known);
          for (int lane = 0; lane < some.count; ++lane)
            found[before + first + lane] = {index, some[lane], ranges[lane]};
        });
  }
  return found;
}

}  // namespace lobatto
