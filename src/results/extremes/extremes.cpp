#include "results/extremes/extremes.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <limits>
#include <queue>

#include "basis/lebesgue.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/mapped_points.h"
#include "results/extremes/entity_search.h"
#include "results/extremes/least_point.h"
#include "results/extremes/node_scan.h"

namespace lobatto {
namespace {

// Both tolerances are relative to the field's largest magnitude. Solutions on different rank counts differ by about
// this much, which must not move the reported position.
constexpr double tie_tolerance = 1e-9;
constexpr double search_tolerance = 1e-10;

// The uncertainties of a position, relative to the size of the cell.
constexpr double node_uncertainty = 1e-7;
constexpr double peak_uncertainty = 1e-4;  ///< a peak is flat, so a small error in the solution moves it far

/// An entity in the priority queue of a search.
struct QueuedEntity {
  double priority = 0;
  int batch = 0;
  int member = 0;

  auto operator<=>(const QueuedEntity&) const = default;
};

double diameter_of(std::span<const Point> nodes) {
  const BoundingBox box = bounding_box(nodes);
  return length_of(difference(box.upper, box.lower));
}

/// A lower bound on x in the cell, which allows for the uncertainty of positions. `bulge` is how far the cell may reach
/// beyond its nodes, as a fraction of their range.
double least_x_of(std::span<const Point> nodes, double bulge) {
  double lower = HUGE_VAL;
  double upper = -HUGE_VAL;
  for (const Point& node : nodes) {
    lower = std::min(lower, node[0]);
    upper = std::max(upper, node[0]);
  }
  return lower - (bulge + 1e-2) * (upper - lower);
}

class ExtremeSearch {
 public:
  ExtremeSearch(const Objective& objective, std::span<const Batch> batches, NodeScan scan)
      : objective_(&objective), batches_(batches), ranges_(std::move(scan.ranges)), nodes_(batches.size()) {
    for (const Batch& batch : batches) searches_.emplace_back(objective, batch);
  }

  /// Returns the larger of `highest` and this rank's highest peak.
  double raise(double highest) {
    std::priority_queue queue(std::less<>(), entities_to_search([&](int, int, const HeightRange& range) {
                                return range.bound > highest + objective_->resolution ? std::optional(range.bound)
                                                                                      : std::nullopt;
                              }));
    for (; !queue.empty() && queue.top().priority > highest + objective_->resolution; queue.pop()) {
      const auto [bound, batch, member] = queue.top();
      HeightRange& range = ranges_[batch][member];
      const double floor = std::max(highest + objective_->resolution, range.top_node + range.overshoot);
      const std::optional<Peak> peak = searches_[batch].highest(batches_[batch].cells[member], floor, range);
      if (!peak) continue;
      highest = peak->height;
      highest_peak_ = {batch, member, *peak};
    }
    return highest;
  }

  /// Collects the positions that reach `level`. Entities are searched in the order of x, so a constant field costs only
  /// one layer of them.
  LeastPoint points_reaching(double level) {
    LeastPoint first;
    if (highest_peak_ && highest_peak_->peak.height >= level)
      add_peaks(highest_peak_->batch, highest_peak_->member, {&highest_peak_->peak, 1}, first);
    std::vector<double> bulges;
    for (const Batch& batch : batches_)
      bulges.push_back((lebesgue_bound(lagrange_element(batch.cell_block().shape, batch.cell_block().order)) - 1) / 2);
    std::priority_queue queue(
        std::greater<>(), entities_to_search([&](int batch, int member, const HeightRange& range) {
          return range.bound >= level ? std::optional(least_x_of(geometry(batch, member), bulges[batch]))
                                      : std::nullopt;
        }));
    for (; !queue.empty() && queue.top().priority <= first.limit(); queue.pop()) {
      const auto [x, batch, member] = queue.top();
      const HeightRange& range = ranges_[batch][member];
      if (range.top_node >= level) add_nodes(batch, member, level, first);
      if (range.overshoot > 0 && level <= range.top_node + range.overshoot) continue;
      add_peaks(batch, member, searches_[batch].reaching(batches_[batch].cells[member], level, range), first);
    }
    return first;
  }

 private:
  /// The field and the positions at the nodes of one batch's entities.
  struct AtNodes {
    AtNodes(const Objective& objective, const Batch& batch, std::span<const Point> nodes)
        : values(*objective.field, objective.solution, batch.block, batch.in_cell(nodes)), map(batch, nodes) {}

    FieldSampler values;
    MappedPoints map;
  };

  struct HighestPeak {
    int batch = 0;
    int member = 0;
    Peak peak;
  };

  /// The entities for which priority_of(batch, member, range) returns a priority.
  template <class PriorityOf>
  std::vector<QueuedEntity> entities_to_search(const PriorityOf& priority_of) const {
    std::vector<QueuedEntity> list;
    for (int batch = 0; batch < std::ssize(ranges_); ++batch)
      for (int member = 0; member < std::ssize(ranges_[batch]); ++member)
        if (const std::optional<double> priority = priority_of(batch, member, ranges_[batch][member]))
          list.push_back({*priority, batch, member});
    return list;
  }

  std::span<const Point> geometry(int batch, int member) const {
    return batches_[batch].cell_block().coordinates_of(batches_[batch].cells[member]);
  }

  void add_nodes(int index, int member, double level, LeastPoint& first) {
    const Batch& batch = batches_[index];
    std::optional<AtNodes>& nodes = nodes_[index];
    if (!nodes)
      nodes.emplace(*objective_, batch,
                    lagrange_element(batch.entity().shape, objective_->solution.space->degree).nodes());
    const std::span<const double> values = nodes->values(batch.cells[member]);
    const std::span<const Point> positions = nodes->map.positions(batch.cells[member]);
    const double uncertainty = node_uncertainty * diameter_of(geometry(index, member));
    for (std::size_t node = 0; node < values.size(); ++node)
      if (objective_->sign * values[node] >= level) first.add(positions[node], uncertainty);
  }

  void add_peaks(int index, int member, std::span<const Peak> peaks, LeastPoint& first) const {
    if (peaks.empty()) return;
    const Batch& batch = batches_[index];
    std::vector<Point> references;
    for (const Peak& peak : peaks) references.push_back(from_cube(batch.entity().shape, peak.at));
    MappedPoints map(batch, references);
    for (const Point& at : map.positions(batch.cells[member]))
      first.add(at, peak_uncertainty * diameter_of(geometry(index, member)));
  }

  const Objective* objective_;
  std::span<const Batch> batches_;
  std::vector<std::vector<HeightRange>> ranges_;
  std::deque<EntitySearch> searches_;
  std::vector<std::optional<AtNodes>> nodes_;
  std::optional<HighestPeak> highest_peak_;
};

}  // namespace

PlacedValue find_extreme(Extreme extreme, const Field& field, const NodalValues& solution,
                         std::span<const Batch> batches) {
  const Communicator& communicator = solution.space->mesh->communicator;
  Objective objective(field, extreme == Extreme::max ? 1 : -1, solution);
  NodeScan scan = scan_nodes(objective, batches);
  std::array found{scan.highest, scan.magnitude, scan.whole_magnitude};
  communicator.reduce(std::span<double>(found), MPI_MAX);
  const auto [top_node, magnitude, whole_magnitude] = found;
  if (!std::isfinite(top_node + magnitude)) return {std::numeric_limits<double>::quiet_NaN(), std::nullopt};
  // A component that should be 0 has rounding errors of the size of the other components'.
  objective.resolution = std::max(search_tolerance * magnitude, 1e-12 * whole_magnitude);

  ExtremeSearch search(objective, batches, std::move(scan));
  const double highest = communicator.max(search.raise(top_node));
  const double level = highest - tie_tolerance * std::max(magnitude, std::abs(highest));
  return {objective.sign * highest, search.points_reaching(level).choose(communicator)};
}

}  // namespace lobatto
