// The path is cut into nearly straight legs, each about a cell long. Along a leg, the distance to a cell has a single
// minimum, so a line search finds whether the leg visits a cell at the surface, and when that visit starts and ends.
// The point's status is compared at all those times, and each change is located by subdivision.
#include "model/points/path_crossings.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/exchange.h"
#include "mesh/geometry/vectors.h"
#include "mesh/search/nearest_point.h"

namespace lobatto {
namespace {

/// Between these times the path has no corner or jump, and turns by a radian at most.
std::vector<double> cuts_of_path(const PointsEntry& entry, const VariableRanges& ranges) {
  const double end = ranges[kernels::variable_time].high;
  std::vector<double> cuts{0, end};
  for (const Expression& coordinate : entry.at) {
    for (const auto& [knot, value] : coordinate.rows()) cuts.push_back(std::clamp(knot, 0.0, end));
    if (!coordinate.rows().empty()) continue;
    Sweep(coordinate, kernels::variable_time, ranges).walk(0, end, [&](const Panel& panel) {
      if (panel.smoothness != Smoothness::smooth || panel.to - panel.from > 1e-9 * end)
        cuts.insert(cuts.end(), {panel.from, panel.to});
      return true;
    });
  }
  std::sort(cuts.begin(), cuts.end());
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());
  return cuts;
}

double diagonal_of(const BoundingBox& box) { return length_of(difference(box.upper, box.lower)); }

BoundingBox widened(const BoundingBox& box, double margin) {
  return {plus_scaled(box.lower, -margin, {1, 1, 1}), plus_scaled(box.upper, margin, {1, 1, 1})};
}

class CrossingSearch {
 public:
  CrossingSearch(const PointsEntry& entry, const PathBoundary& boundary) : entry_(&entry), boundary_(&boundary) {
    const Mesh& mesh = boundary.mesh();
    for (const CellBlock& block : mesh.blocks) maps_.emplace_back(block.shape, block.order);
    std::vector<BoundingBox> boxes;
    double sum = 0, largest = 0;
    for (const Entity& cell : boundary.cells()) {
      const BoundingBox box = maps_[cell.block].bounds(mesh.blocks[cell.block].coordinates_of(cell.cell));
      boxes.push_back(widened(box, PathBoundary::reach * diagonal_of(box)));
      sum += diagonal_of(box);
      largest = std::max(largest, diagonal_of(box));
    }
    tree_ = BoxTree(boxes);
    whole_ = widened(bounding_box(mesh), mesh.communicator.max(largest));
    const std::int64_t count = mesh.communicator.sum<std::int64_t>(std::ssize(boxes));
    // Rounded to a power of two, so that the length does not depend on the order of the sum.
    leg_length_ = count > 0
                      ? std::exp2(std::round(std::log2(mesh.communicator.sum(sum) / static_cast<double>(count)) + 0.1))
                      : diagonal_of(whole_);
  }

  std::vector<double> crossings(std::span<const double> cuts) {
    times_ = {cuts.front()};
    for (std::size_t i = 1; i < cuts.size(); ++i) add_legs(cuts[i - 1], cuts[i]);
    search_legs();
    return crossings_;
  }

 private:
  static constexpr std::size_t legs_in_batch = 4096;

  Point path_at(double time) const { return boundary_->on_level(position_at(*entry_, time)); }

  void add_legs(double from, double to) {
    std::array<Point, 5> positions{};
    for (int i = 0; i < 5; ++i) positions[i] = path_at(std::lerp(from, to, i / 4.0));
    const Point chord = difference(positions[4], positions[0]);
    double stray = 0;
    for (int i = 1; i < 4; ++i) stray += length_of(difference(positions[i], plus_scaled(positions[0], i / 4.0, chord)));
    const BoundingBox box = widened(bounding_box(positions), stray);
    const bool is_near = std::isfinite(stray) && meet(box, whole_);
    const bool is_leg = length_of(chord) <= leg_length_ && stray <= 0.1 * length_of(chord) + 1e-4 * leg_length_;
    if (is_near && !is_leg && to - from > 1e-12 * to) {
      add_legs(from, (from + to) / 2);
      add_legs((from + to) / 2, to);
      return;
    }
    times_.push_back(to);
    if (!is_near) return;
    legs_.push_back({from, to});
    leg_boxes_.push_back(box);
    if (legs_.size() == legs_in_batch) search_legs();
  }

  /// Adds the time at which the leg is nearest to the cell, and those just before and after its visit.
  void add_visit(const Entity& cell, const Interval& leg, std::vector<double>& times) const {
    const std::span<const Point> nodes = boundary_->mesh().blocks[cell.block].coordinates_of(cell.cell);
    const double size = diagonal_of(bounding_box(nodes));
    const double touching = 1e-11 * size;
    const auto distance_at = [&](double time) {
      return NearestPoint(maps_[cell.block], difference(path_at(time), nodes[0])).thoroughly(touching).distance;
    };

    // A golden-section search, which gives up once the cell is out of reach.
    double near = leg.low, far = leg.high;
    double best = std::lerp(near, far, 2 - std::numbers::phi), least = distance_at(best);
    for (int iteration = 0; iteration < 48 && least > touching; ++iteration) {
      const double span =
          length_of(difference(path_at(near), path_at(best))) + length_of(difference(path_at(far), path_at(best)));
      if (least > PathBoundary::reach * size + 2 * span) return;
      const double trial = std::lerp(best, far, 2 - std::numbers::phi), distance = distance_at(trial);
      if (distance < least) {
        near = std::exchange(best, trial);
        least = distance;
      } else {
        far = std::exchange(near, trial);
      }
    }
    times.push_back(best);

    const auto is_visiting = [&](double time) { return distance_at(time) <= least + 1e-7 * size; };
    for (double outside : {leg.low, leg.high}) {
      if (is_visiting(outside)) continue;
      double inside = best;
      for (int halving = 0; halving < 24; ++halving)
        (is_visiting((inside + outside) / 2) ? inside : outside) = (inside + outside) / 2;
      times.push_back(outside);
    }
  }

  /// Finds the crossings up to the last of `times_`.
  void search_legs() {
    const Mesh& mesh = boundary_->mesh();
    Mail<double> visits;
    tree_.visit(std::span<const BoundingBox>(leg_boxes_), [&](int box, std::span<const int> meeting) {
      const Entity& cell = boundary_->cells()[box];
      maps_[cell.block].select(mesh.blocks[cell.block].coordinates_of(cell.cell));
      for (const int leg : meeting) add_visit(cell, legs_[leg], visits[0]);
    });
    std::vector<double> times = deliver(mesh.communicator, std::move(visits));
    mesh.communicator.broadcast(times);
    times.insert(times.end(), times_.begin(), times_.end());
    std::sort(times.begin(), times.end());
    add_changes(times);
    times_ = {times_.back()};
    legs_.clear();
    leg_boxes_.clear();
  }

  /// Locates the first change of status between each two consecutive times.
  void add_changes(std::span<const double> times) {
    const std::vector<PathStatus> found = boundary_->status(*entry_, times);
    for (std::size_t i = 1; i < times.size(); ++i) {
      const bool was_active = found[i - 1] == PathStatus::active;
      const auto has_changed = [&](PathStatus one) { return (one == PathStatus::active) != was_active; };
      if (!has_changed(found[i])) continue;
      double from = times[i - 1], to = times[i];
      for (int round = 0; round < 16 && to - from > 1e-14 * to; ++round) {
        const std::vector<double> between = evenly_spaced(from, to, 16);
        const std::vector<PathStatus> finer = boundary_->status(*entry_, between);
        const auto first = std::find_if(finer.begin() + 1, finer.end() - 1, has_changed) - finer.begin();
        from = between[first - 1];
        to = between[first];
      }
      crossings_.push_back(to);
    }
  }

  const PointsEntry* entry_;
  const PathBoundary* boundary_;
  std::vector<CellMap> maps_;  ///< [block]
  BoxTree tree_;               ///< of the cells at the surface
  BoundingBox whole_{};
  double leg_length_ = 0;

  std::vector<Interval> legs_;  ///< the legs near the mesh that have not been searched yet
  std::vector<BoundingBox> leg_boxes_;
  std::vector<double> times_;  ///< the ends of all the legs since the last search
  std::vector<double> crossings_;
};

}  // namespace

std::vector<double> evenly_spaced(double from, double to, int intervals) {
  std::vector<double> times(intervals + 1);
  for (int i = 0; i <= intervals; ++i) times[i] = std::lerp(from, to, 1.0 * i / intervals);
  return times;
}

std::vector<double> find_crossings(const PointsEntry& entry, const PathBoundary& boundary,
                                   const VariableRanges& ranges) {
  return CrossingSearch(entry, boundary).crossings(cuts_of_path(entry, ranges));
}

}  // namespace lobatto
