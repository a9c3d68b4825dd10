#include "results/extremes/extremes.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <limits>
#include <queue>

#include "base/large_vector.h"
#include "basis/lebesgue.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/batch_loops.h"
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
  std::int64_t index = 0;  ///< among the candidates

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
  ExtremeSearch(const Objective& objective, std::span<const Batch> batches, std::vector<Candidate> candidates)
      : objective_(&objective), batches_(batches), candidates_(std::move(candidates)), nodes_(batches.size()) {
    for (const Batch& batch : batches) searches_.emplace_back(objective, batch);
  }

  /// Returns the larger of `highest` and this rank's highest peak.
  double raise(double highest) {
    tighten_bounds_above(highest + objective_->resolution);
    std::priority_queue queue(std::less<>(), entities_to_search([&](const Candidate& one) {
                                const double bound = one.range.bound;
                                return bound > highest + objective_->resolution ? std::optional(bound) : std::nullopt;
                              }));
    for (; !queue.empty() && queue.top().priority > highest + objective_->resolution; queue.pop()) {
      auto& [batch, cell, range] = candidates_[queue.top().index];
      const double floor = std::max(highest + objective_->resolution, range.top_node + range.overshoot);
      const std::optional<Peak> peak = searches_[batch].highest(cell, floor, range);
      if (!peak) continue;
      highest = peak->height;
      highest_peak_ = {batch, cell, *peak};
    }
    return highest;
  }

  /// Collects the positions that reach `level`. Entities are searched in the order of x, so a constant field costs only
  /// one layer of them.
  LeastPoint points_reaching(double level) {
    LeastPoint first;
    if (highest_peak_ && highest_peak_->peak.height >= level)
      add_peaks(highest_peak_->batch, highest_peak_->cell, {&highest_peak_->peak, 1}, first);
    std::vector<double> bulges;
    for (const Batch& batch : batches_)
      bulges.push_back((lebesgue_bound(lagrange_element(batch.cell_block().shape, batch.cell_block().order)) - 1) / 2);
    std::priority_queue queue(std::greater<>(), entities_to_search([&](const Candidate& one) {
                                return one.range.bound >= level
                                           ? std::optional(least_x_of(geometry(one.batch, one.cell), bulges[one.batch]))
                                           : std::nullopt;
                              }));
    for (; !queue.empty() && queue.top().priority <= first.limit(); queue.pop()) {
      const auto& [batch, cell, range] = candidates_[queue.top().index];
      if (range.top_node >= level) add_nodes(batch, cell, level, first);
      if (range.overshoot > 0 && level <= range.top_node + range.overshoot) continue;
      add_peaks(batch, cell, searches_[batch].reaching(cell, level, range), first);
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
    int cell = 0;
    Peak peak;
  };

  /// The search proper takes one entity after another, so the threads first rule out all that they can.
  void tighten_bounds_above(double level) {
    const std::vector<int> chosen = indices_where(static_cast<int>(candidates_.size()),
                                                  [&](int index) { return candidates_[index].range.bound > level; });
    const auto make_searches = [&] {
      std::deque<EntitySearch> searches;
      for (const Batch& batch : batches_) searches.emplace_back(*objective_, batch);
      return searches;
    };
    for_each_range_with(std::ssize(chosen), 32, make_searches,
                        [&](std::deque<EntitySearch>& searches, std::int64_t, std::int64_t begin, std::int64_t end) {
                          for (const int index : std::span(chosen).subspan(begin, end - begin)) {
                            auto& [batch, cell, range] = candidates_[index];
                            searches[batch].tighten(cell, range);
                          }
                        });
  }

  /// The candidates for which priority_of(candidate) returns a priority.
  template <class PriorityOf>
  std::vector<QueuedEntity> entities_to_search(const PriorityOf& priority_of) const {
    return collected<QueuedEntity>(std::ssize(candidates_), 1 << 13,
                                   [&](std::int64_t index, std::vector<QueuedEntity>& list) {
                                     if (const std::optional<double> priority = priority_of(candidates_[index]))
                                       list.push_back({*priority, index});
                                   });
  }

  std::span<const Point> geometry(int batch, int cell) const {
    return batches_[batch].cell_block().coordinates_of(cell);
  }

  void add_nodes(int index, int cell, double level, LeastPoint& first) {
    const Batch& batch = batches_[index];
    std::optional<AtNodes>& nodes = nodes_[index];
    if (!nodes)
      nodes.emplace(*objective_, batch,
                    lagrange_element(batch.entity().shape, objective_->solution.space->degree).nodes());
    const std::span<const double> values = nodes->values(cell);
    const std::span<const Point> positions = nodes->map.positions(cell);
    const double uncertainty = node_uncertainty * diameter_of(geometry(index, cell));
    for (std::size_t node = 0; node < values.size(); ++node)
      if (objective_->sign * values[node] >= level) first.add(positions[node], uncertainty);
  }

  void add_peaks(int index, int cell, std::span<const Peak> peaks, LeastPoint& first) const {
    if (peaks.empty()) return;
    const Batch& batch = batches_[index];
    std::vector<Point> references;
    for (const Peak& peak : peaks) references.push_back(from_cube(batch.entity().shape, peak.at));
    MappedPoints map(batch, references);
    for (const Point& at : map.positions(cell)) first.add(at, peak_uncertainty * diameter_of(geometry(index, cell)));
  }

  const Objective* objective_;
  std::span<const Batch> batches_;
  std::vector<Candidate> candidates_;
  std::deque<EntitySearch> searches_;
  std::vector<std::optional<AtNodes>> nodes_;
  std::optional<HighestPeak> highest_peak_;
};

}  // namespace

PlacedValue find_extreme(Extreme extreme, const Field& field, const NodalValues& solution,
                         std::span<const Batch> batches) {
  const Communicator& communicator = solution.space->mesh->communicator;
  Objective objective(field, extreme == Extreme::max ? 1 : -1, solution);
  const NodeScan scan(objective, batches);
  std::array found{scan.totals().highest, scan.totals().magnitude, scan.totals().whole_magnitude};
  communicator.reduce(std::span<double>(found), MPI_MAX);
  const auto [top_node, magnitude, whole_magnitude] = found;
  if (!std::isfinite(top_node + magnitude)) return {std::numeric_limits<double>::quiet_NaN(), std::nullopt};
  // A component that should be 0 has rounding errors of the size of the other components'.
  objective.resolution = std::max(search_tolerance * magnitude, 1e-12 * whole_magnitude);

  ExtremeSearch search(objective, batches, scan.candidates(top_node - 2 * tie_tolerance * magnitude));
  const double highest = communicator.max(search.raise(top_node));
  const double level = highest - tie_tolerance * std::max(magnitude, std::abs(highest));
  return {objective.sign * highest, search.points_reaching(level).choose(communicator)};
}

}  // namespace lobatto
