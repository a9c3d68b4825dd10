#include "model/given/local_search.h"

#include <oneapi/tbb/task_arena.h>

#include <cmath>

#include "mesh/geometry/vectors.h"
#include "mesh/search/locate.h"
#include "mesh/search/nearest_point.h"

namespace lobatto {

void LocalSearch::build() const {
  std::vector<BoundingBox> boxes;
  for (int block = 0; block < std::ssize(mesh_->blocks); ++block) {
    const CellBlock& cells = mesh_->blocks[block];
    CellMap map(cells.shape, cells.order);
    for (int cell = 0; cell < cells.count; ++cell) {
      const auto [lower, upper] = map.bounds(cells.coordinates_of(cell));
      const double margin = locate_reach * length_of(difference(upper, lower));
      boxes.push_back({plus_scaled(lower, -margin, {1, 1, 1}), plus_scaled(upper, margin, {1, 1, 1})});
      cells_.push_back({block, cell, 0});
    }
  }
  // While it waits for its own tasks, this thread must not take up another search.
  tbb::this_task_arena::isolate([&] { tree_ = BoxTree(boxes); });
}

std::optional<LocalSearch::Found> LocalSearch::operator()(const Point& position) const {
  std::call_once(built_, [this] { build(); });
  std::optional<Found> best;
  double least = HUGE_VAL;
  tree_.visit(std::span(&position, 1), [&](int box, std::span<const BoxTree::Query> /*inside*/) {
    if (least == 0) return;
    const auto [block, cell, index] = cells_[box];
    const CellBlock& cells = mesh_->blocks[block];
    const std::span<const Point> nodes = cells.coordinates_of(cell);
    const double rounding = 1e-12 * length_of(difference(nodes.back(), nodes.front()));
    CellMap map(cells.shape, cells.order);
    map.select(nodes);
    const Approach approach = NearestPoint(map, difference(position, nodes.front())).thoroughly(rounding);
    if (approach.distance >= least) return;
    least = approach.distance <= rounding ? 0 : approach.distance;
    best = {block, cell, approach.reference};
  });
  return best;
}

}  // namespace lobatto
