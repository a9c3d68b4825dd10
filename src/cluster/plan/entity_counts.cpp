#include "cluster/plan/entity_counts.h"

#include <cmath>
#include <numeric>

#include "space/space.h"

namespace lobatto {
namespace {

using ByShape = std::array<LargeCount, all_shapes.size()>;

/// [parent shape][piece shape]: the entities that one refinement creates in the interior of an entity.
constexpr std::array<ByShape, all_shapes.size()> inner_pieces{{{1},
                                                               {1, 2},
                                                               {0, 3, 4},
                                                               {1, 4, 0, 4},
                                                               {0, 1, 8, 0, 8},
                                                               {1, 6, 0, 12, 0, 8},
                                                               {0, 3, 4, 6, 0, 0, 8},
                                                               {0, 4, 12, 1, 4, 0, 0, 6}}};

LargeCount weighted(const ByShape& counts, const ByShape& weights) {
  return std::inner_product(counts.begin(), counts.end(), weights.begin(), LargeCount{0});
}

}  // namespace

EntityCounts::EntityCounts(const Mesh& mesh, const std::function<std::int64_t(int degree)>& nodes_at)
    : dimension_(mesh.dimension) {
  bool has_triangles = false;
  LargeCount square_sides = 0;
  for (const CellBlock& block : mesh.blocks) {
    const std::int64_t count = mesh.communicator.sum<std::int64_t>(block.count);
    at(block.shape) += count;
    for (const SubEntity& face : reference_cell(block.shape).entities[2]) {
      has_triangles = has_triangles || face.shape == Shape::triangle;
      square_sides += face.shape == Shape::quadrilateral ? count : 0;
    }
  }
  // The spaces already identify what ranks and periodic sides share, so the counts are derived from their sizes.
  const auto uncounted = [&](int degree) { return nodes_at(degree) - nodes(degree); };
  at(Shape::point) = uncounted(1);
  if (dimension_ == 1) return;
  const LargeCount second = uncounted(2);  // E + Q, for E edges, Q quadrilaterals and T triangles
  LargeCount squares = 0, triangles = 0;
  if (dimension_ == 3) {
    const LargeCount third = uncounted(3) - 2 * second;  // 2 Q + T
    squares = has_triangles ? std::floor(square_sides / 2) : third / 2;
    triangles = third - 2 * squares;
  }
  at(Shape::line) = second - squares;
  at(Shape::quadrilateral) += squares;
  at(Shape::triangle) += triangles;
}

EntityCounts::EntityCounts(const Box& box) : dimension_(static_cast<int>(box.cells.size())) {
  std::array<LargeCount, 4> grid{1};  // the numbers of vertices, edges, squares and cubes
  for (const int cells : box.cells)
    for (int k = 3; k >= 0; --k) grid[k] = grid[k] * (cells + 1.0L) + (k > 0 ? grid[k - 1] * cells : 0);
  if (is_tensor(box.shape)) {
    counts_ = {grid[0], grid[1], 0, grid[2], 0, grid[3]};
  } else {
    counts_ = {grid[0], grid[1] + grid[2] + grid[3], 2 * grid[2] + 6 * grid[3], 0, 6 * grid[3]};
  }
}

EntityCounts::EntityCounts(Shape shape) : dimension_(dimension_of(shape)) {
  for (const std::vector<SubEntity>& entities : reference_cell(shape).entities)
    for (const SubEntity& entity : entities) ++at(entity.shape);
}

LargeCount EntityCounts::cells() const {
  LargeCount total = 0;
  for (const Shape shape : all_shapes) total += cells(shape);
  return total;
}

EntityCounts EntityCounts::refined(int times) const {
  if (times == 0) return *this;
  EntityCounts fine = *this;
  fine.counts_ = {};
  for (std::size_t parent = 0; parent < counts_.size(); ++parent)
    for (std::size_t piece = 0; piece < counts_.size(); ++piece)
      fine.counts_[piece] += counts_[parent] * inner_pieces[parent][piece];
  return fine.refined(times - 1);
}

LargeCount EntityCounts::nodes(int degree) const {
  const LargeCount n = degree - 1, triangle = n * (n - 1) / 2;
  return weighted(counts_,
                  {1, n, triangle, n * n, triangle * (n - 2) / 3, n * n * n, triangle * n, triangle * (2 * n - 1) / 3});
}

LargeCount EntityCounts::edge_unknowns(int degree) const {
  const LargeCount p = degree, n = degree - 1;
  return weighted(counts_, {0, p, p * n, 2 * p * n, p * n * (n - 1) / 2, 3 * p * n * n});
}

}  // namespace lobatto
