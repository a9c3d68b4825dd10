#include "mesh/search/locate.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "base/exchange.h"
#include "base/large_vector.h"
#include "mesh/geometry/vectors.h"
#include "mesh/search/nearest_point.h"

namespace lobatto {
namespace {

/// Nearer than this fraction of its size, a point is on a cell.
constexpr double on_cell = 1e-10;

/// A rank locates so many points at a time, which bounds the memory of the search.
constexpr std::int64_t points_in_batch = 1 << 20;

double size_of_cell(std::span<const Point> nodes) {
  const auto [lower, upper] = bounding_box(nodes);
  return length_of(difference(upper, lower));
}

std::vector<CellMap> maps_of_blocks(const Mesh& mesh) {
  std::vector<CellMap> maps;
  maps.reserve(mesh.blocks.size());
  for (const CellBlock& block : mesh.blocks) maps.emplace_back(block.shape, block.order);
  return maps;
}

/// Around all that is within reach of the cell.
BoundingBox reach_of_cell(CellMap& map, std::span<const Point> nodes, double reach) {
  const auto [lower, upper] = map.bounds(nodes);
  const double margin = std::max(reach, on_cell) * size_of_cell(nodes);
  return {plus_scaled(lower, -margin, {1, 1, 1}), plus_scaled(upper, margin, {1, 1, 1})};
}

Point level_of(const Mesh& mesh) { return mesh.space_dimension < 3 ? bounding_box(mesh).lower : Point{}; }

Point on_level(Point point, const Point& level, int space_dimension) {
  for (int i = space_dimension; i < 3; ++i)
    if (point[i] == 0) point[i] = level[i];
  return point;
}

}  // namespace

/// A candidate cell for a point. Its rank among candidates depends only on the cell and the point, so the best one is
/// the same for any partition.
struct PointLocator::Claim {
  Location location;
  std::int64_t source_id = 0;
  Point centre{};         ///< tells apart the children of a refined cell, which share its number
  std::size_t point = 0;  ///< its index among the points that were asked for

  bool beats(const Claim& other) const {
    return !other.location.found() || std::tie(location.distance, source_id, centre) <
                                          std::tie(other.location.distance, other.source_id, other.centre);
  }
};

PointLocator::PointLocator(const Mesh& mesh, const CellFilter& wanted, double reach)
    : mesh_(&mesh), reach_(reach), level_(level_of(mesh)) {
  const Communicator& communicator = mesh.communicator;
  communicator.together([&] {
    std::vector<CellMap> maps = maps_of_blocks(mesh);
    std::vector<BoundingBox> boxes;
    for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
      for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
        if (wanted && !wanted(block, cell)) continue;
        cells_.push_back({block, cell});
        boxes.push_back(reach_of_cell(maps[block], mesh.blocks[block].coordinates_of(cell), reach));
      }
    }
    cell_tree_ = BoxTree(boxes);
  });
  if (communicator.size() > 1) ranks_.emplace(communicator, cell_tree_);
}

/// Points that go down the tree together share the work on each cell, so the ranges are as long as the threads allow.
/// No point's result depends on them.
std::vector<PointLocator::Claim> PointLocator::search_cells(std::span<const Point> points, Effort effort) const {
  std::vector<Claim> best = large_vector<Claim>(points.size());
  const std::int64_t count = std::ssize(points);
  for_each_range(count, std::max<std::int64_t>(4096, count / thread_count() + 1),
                 [&](std::int64_t begin, std::int64_t end) {
                   search_cells(points.subspan(begin, end - begin), effort, std::span(best).subspan(begin));
                 });
  return best;
}

void PointLocator::search_cells(std::span<const Point> points, Effort effort, std::span<Claim> best) const {
  std::vector<CellMap> maps = maps_of_blocks(*mesh_);
  cell_tree_.visit(points, [&](int box, std::span<const BoxTree::Query> queries) {
    const Entity& entity = cells_[box];
    const CellBlock& block = mesh_->blocks[entity.block];
    const std::span<const Point> nodes = block.coordinates_of(entity.cell);
    CellMap& map = maps[entity.block];
    map.select(nodes);
    const double size = size_of_cell(nodes);
    const double enough = on_cell * size + 4 * std::numeric_limits<double>::epsilon() * (length_of(nodes[0]) + size);
    const double reach = effort == Effort::inside ? enough : reach_ * size;
    Claim claim{{mesh_->communicator.rank(), entity.block, entity.cell},
                block.source_ids[entity.cell],
                plus_scaled(nodes[0], 1, map.centre())};
    for (const BoxTree::Query& query : queries) {
      const Point target = difference(query.at, nodes[0]);
      claim.location.distance = 0;
      if (!map.may_reach(map.guess(target), reach) || !claim.beats(best[query.index])) continue;
      const NearestPoint search(map, target);
      const Approach found = effort == Effort::inside ? search.quickly() : search.thoroughly(enough);
      claim.location.reference = found.reference;
      claim.location.distance = found.distance <= enough ? 0 : found.distance;
      if (found.distance <= reach && claim.beats(best[query.index])) best[query.index] = claim;
    }
  });
}

std::vector<PointLocator::Claim> PointLocator::search_ranks(std::span<const Point> points, Effort effort) const {
  const Communicator& communicator = mesh_->communicator;
  if (!ranks_) return search_cells(points, effort);
  Mail<std::size_t> asked = ranks_->ranks_near(points);
  const Mail<Point> questions = exchange_mail(communicator, points_by_rank(points, asked));

  Mail<Claim> answers;
  communicator.together([&] {
    std::vector<Point> all;
    for (const auto& entry : questions) all.insert(all.end(), entry.second.begin(), entry.second.end());
    std::vector<Claim> claims = search_cells(all, effort);
    auto claim = claims.begin();
    for (const auto& [rank, message] : questions) {
      std::vector<Claim>& answer = answers[rank];
      for (std::size_t point = 0; point < message.size(); ++point, ++claim) {
        claim->point = point;
        if (claim->location.found()) answer.push_back(*claim);
      }
    }
  });

  std::vector<Claim> best(points.size());
  for (const auto& [rank, claims] : exchange_mail(communicator, std::move(answers))) {
    const std::vector<std::size_t>& list = asked[rank];
    for (const Claim& claim : claims)
      if (Claim& rival = best[list[claim.point]]; claim.beats(rival)) rival = claim;
  }
  return best;
}

void PointLocator::locate_batch(std::span<const Point> given, std::span<Location> locations) const {
  std::vector<Point> points(given.begin(), given.end());
  for (Point& point : points) point = on_level(point, level_, mesh_->space_dimension);
  std::vector<std::size_t> missed;
  std::vector<Claim> claims = search_ranks(points, Effort::inside);
  for (std::size_t point = 0; point < given.size(); ++point) {
    locations[point] = claims[point].location;
    if (locations[point].found()) continue;
    points[missed.size()] = points[point];
    missed.push_back(point);
  }
  if (reach_ == 0 || mesh_->communicator.all(missed.empty())) return;
  claims = search_ranks(std::span(points).first(missed.size()), Effort::nearest);
  for (std::size_t i = 0; i < missed.size(); ++i) locations[missed[i]] = claims[i].location;
}

std::vector<Location> PointLocator::locate(std::span<const Point> points) const {
  std::vector<Location> locations(points.size());
  const std::int64_t count = std::ssize(points);
  const std::int64_t most = mesh_->communicator.max(count);
  for (std::int64_t start = 0; start < most; start += points_in_batch) {
    const std::int64_t first = std::min(start, count);
    const std::int64_t size = std::min(points_in_batch, count - first);
    locate_batch(points.subspan(first, size), std::span(locations).subspan(first, size));
  }
  return locations;
}

std::optional<Location> locate(const Mesh& mesh, const Point& point, const CellFilter& wanted) {
  // For a single point, building a tree over all the cells would cost more than it saves.
  const Point target = on_level(point, level_of(mesh), mesh.space_dimension);
  std::vector<CellMap> maps = maps_of_blocks(mesh);
  const PointLocator locator(mesh, [&](int block, int cell) {
    return holds(reach_of_cell(maps[block], mesh.blocks[block].coordinates_of(cell), locate_reach), target) &&
           (!wanted || wanted(block, cell));
  });
  const bool is_root = mesh.communicator.is_root();
  const std::vector<Location> found = locator.locate({&point, is_root ? 1U : 0U});
  Location location = is_root ? found.front() : Location{};
  mesh.communicator.broadcast(location);
  return location.found() ? std::optional(location) : std::nullopt;
}

}  // namespace lobatto
