#include "mesh/generate/box_share.h"

#include <algorithm>
#include <limits>

namespace lobatto {
namespace {

using Bricks = std::vector<Brick>;

/// Adds to `result` what lies from `first` up to `end` along the axis, and returns how many cells that is.
std::int64_t add_slab(const Bricks& bricks, int axis, int first, int end, Bricks& result) {
  std::int64_t count = 0;
  for (Brick brick : bricks) {
    brick.lower[axis] = std::max(brick.lower[axis], first);
    brick.upper[axis] = std::min(brick.upper[axis], end);
    if (brick.lower[axis] < brick.upper[axis]) count += result.emplace_back(brick).count();
  }
  return count;
}

/// The first `wanted` cells, and the rest: whole layers across the longest side, then rows of the next layer, and so
/// on.
std::array<Bricks, 2> bisect_bricks(Bricks bricks, std::int64_t wanted) {
  const Brick hull = hull_of(bricks);
  std::array<int, 4> axes{2, 1, 0, 3};
  std::stable_sort(axes.begin(), axes.end() - 1,
                   [&](int a, int b) { return hull.upper[a] - hull.lower[a] > hull.upper[b] - hull.lower[b]; });
  std::array<Bricks, 2> halves;
  for (const int axis : axes) {
    int plane = hull.lower[axis];  // the last with no more than `wanted` cells before it
    for (int beyond = hull.upper[axis]; beyond - plane > 1;) {
      const int middle = plane + (beyond - plane) / 2;
      Bricks before;
      (add_slab(bricks, axis, 0, middle, before) <= wanted ? plane : beyond) = middle;
    }
    wanted -= add_slab(bricks, axis, 0, plane, halves[0]);
    add_slab(bricks, axis, plane + 1, std::numeric_limits<int>::max(), halves[1]);
    Bricks layer;
    add_slab(bricks, axis, plane, plane + 1, layer);
    bricks = std::move(layer);
  }
  Bricks& last_half = halves[wanted > 0 ? 0 : 1];  // one cell is left, at most
  last_half.insert(last_half.end(), bricks.begin(), bricks.end());
  return halves;
}

}  // namespace

std::int64_t Brick::count() const {
  std::int64_t product = 1;
  for (int axis = 0; axis < 4; ++axis) product *= upper[axis] - lower[axis];
  return product;
}

bool Brick::contains(const Index& position) const {
  bool inside = true;
  for (int axis = 0; axis < 4; ++axis) inside &= position[axis] >= lower[axis] && position[axis] < upper[axis];
  return inside;
}

std::vector<Brick> share_of_grid(const Brick::Index& sizes, int rank, int ranks) {
  Bricks bricks{{{}, sizes}};
  const std::int64_t total = bricks[0].count();
  const auto cells_before = [&](std::int64_t other) { return total / ranks * other + std::min(other, total % ranks); };
  for (int first = 0, end = ranks; end - first > 1;) {
    const int middle = first + (end - first) / 2;
    bricks = bisect_bricks(bricks, cells_before(middle) - cells_before(first))[rank < middle ? 0 : 1];
    (rank < middle ? end : first) = middle;
  }
  std::stable_sort(bricks.begin(), bricks.end(), [](const Brick& a, const Brick& b) { return a.count() > b.count(); });
  return bricks;
}

Brick hull_of(const std::vector<Brick>& bricks) {
  Brick hull = bricks.empty() ? Brick() : bricks[0];
  for (const Brick& brick : bricks) {
    for (int axis = 0; axis < 4; ++axis) {
      hull.lower[axis] = std::min(hull.lower[axis], brick.lower[axis]);
      hull.upper[axis] = std::max(hull.upper[axis], brick.upper[axis]);
    }
  }
  return hull;
}

}  // namespace lobatto
