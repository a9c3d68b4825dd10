#include "estimate/data/sampling.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>

#include "base/threads.h"
#include "estimate/data/cell_integrals.h"

namespace lobatto {
namespace {

/// From 0 to 1.
double lot_of(const BoundingBox& box) {
  std::uint64_t hash = 0;
  for (const Point& corner : {box.lower, box.upper})
    for (const double coordinate : corner) {
      hash = (hash ^ std::bit_cast<std::uint64_t>(coordinate)) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 29;
    }
  return static_cast<double>(hash * 0xbf58476d1ce4e5b9 >> 11) * 0x1p-53;
}

}  // namespace

std::vector<Drawn> draw_sample(std::span<const BoundingBox> boxes, std::span<const double> importance, double count,
                               const Communicator& communicator) {
  std::array totals{static_cast<double>(boxes.size()), std::accumulate(importance.begin(), importance.end(), 0.0)};
  communicator.reduce(std::span<double>(totals), MPI_SUM);
  std::vector<Drawn> sample;
  for (int i = 0; i < std::ssize(boxes); ++i) {
    const double share = totals[1] > 0 ? importance[i] / totals[1] : 0;
    const double chance = totals[0] <= count ? 1 : std::min(1.0, count * (share + 1 / totals[0]) / 2);
    if (lot_of(boxes[i]) < chance) sample.push_back({i, 1 / chance});
  }
  return sample;
}

std::vector<BoundingBox> boxes_of(const Mesh& mesh, int dimension, std::span<const Entity> entities) {
  std::vector<BoundingBox> boxes(entities.size());
  for_each_index(std::ssize(entities), 1 << 12, [&](std::int64_t i) {
    const Entity& one = entities[i];
    boxes[i] = open_box(dimension == mesh.dimension ? bounding_box(mesh.blocks[one.block].coordinates_of(one.cell))
                                                    : bounding_box(entity_coordinates(mesh, dimension, one)));
  });
  return boxes;
}

std::vector<double> rough_measures(std::span<const BoundingBox> boxes, int dimension) {
  std::vector<double> measures(boxes.size());
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const auto [a, b, c] = difference(boxes[i].upper, boxes[i].lower);
    measures[i] = dimension == 3 ? a * b * c : dimension == 2 ? a * b + b * c + c * a : a + b + c;
  }
  return measures;
}

std::vector<Entity> cells_of_material(std::span<const std::vector<int>> materials, int material) {
  std::vector<Entity> cells;
  for (int block = 0; block < std::ssize(materials); ++block)
    for (int cell = 0; cell < std::ssize(materials[block]); ++cell)
      if (material < 0 || materials[block][cell] == material) cells.push_back({block, cell});
  return cells;
}

}  // namespace lobatto
