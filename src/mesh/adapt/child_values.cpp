#include "mesh/adapt/child_values.h"

#include <algorithm>

#include "base/buckets.h"
#include "mesh/geometry/geometry.h"
#include "mesh/geometry/interpolation.h"

namespace lobatto {
namespace {

/// Calls work(placement, cells) for runs of children that share a placement, side by side. There are too many
/// placements to keep a matrix for each.
template <class Work>
void for_each_placement(const Subdivision& subdivision, const ChildBlock& block, const Work& work) {
  const auto count = static_cast<int>(block.parents.size());
  const Buckets sorted = sort_into_buckets(static_cast<int>(subdivision.placements.size()), count,
                                           [&](int cell, const auto& put) { put(block.placements[cell]); });
  for_each_range(count, std::clamp(count / 64, 64, 4096), [&](std::int64_t begin, std::int64_t end) {
    while (begin < end) {
      const int placement = block.placements[sorted.indices[begin]];
      const std::int64_t last = std::min<std::int64_t>(end, sorted.offsets[placement + 1]);
      work(subdivision.placements[placement], std::span(sorted.indices).subspan(begin, last - begin));
      begin = last;
    }
  });
}

/// [child's node][parent's node]
std::vector<double> child_weights(const Element& parent, const Element& child, const ChildPlacement& placement) {
  std::vector<Point> points = child.nodes();
  const GeometryMap into_parent(child.shape(), 1, points);
  for (int point = 0; point < into_parent.size(); ++point)
    points[point] = into_parent.position(placement.corners, point);
  return parent.tabulate(points).values;
}

void interpolate_components(std::span<const double> weights, int nodes, int components, const double* from,
                            double* to) {
  for (std::size_t row = 0; row < weights.size(); row += nodes)
    for (int component = 0; component < components; ++component) {
      double sum = 0;
      for (int node = 0; node < nodes; ++node) sum += weights[row + node] * from[node * components + component];
      *to++ = sum;
    }
}

std::vector<double> values_on_block(const Mesh& coarse, const Subdivision& subdivision, const ChildBlock& block,
                                    const CarriedField& field) {
  const auto nodes_of = [&](Shape shape) {
    return field.degree == 0 ? 1 : lagrange_element(shape, field.degree).size();
  };
  const std::size_t width = static_cast<std::size_t>(nodes_of(block.shape)) * field.components;
  std::vector<double> values = unfilled_vector<double>(width * block.parents.size());
  for_each_placement(subdivision, block, [&](const ChildPlacement& placement, std::span<const int> cells) {
    const Shape shape = coarse.blocks[placement.parent_block].shape;
    const int nodes = nodes_of(shape);
    const bool is_copy = field.degree == 0 || placement.corners == reference_cell(shape).vertices;
    const std::vector<double> weights = is_copy ? std::vector<double>()
                                                : child_weights(lagrange_element(shape, field.degree),
                                                                lagrange_element(block.shape, field.degree), placement);
    for (const int cell : cells) {
      const double* from = field.values[placement.parent_block].data() +
                           static_cast<std::size_t>(block.parents[cell]) * nodes * field.components;
      if (is_copy) std::copy_n(from, width, values.data() + width * cell);
      interpolate_components(weights, nodes, field.components, from, values.data() + width * cell);
    }
  });
  return values;
}

}  // namespace

std::vector<Point> coordinates_of_children(const Mesh& coarse, const Subdivision& subdivision, int block) {
  const ChildBlock& children = subdivision.blocks[block];
  const Element& geometry = lagrange_element(children.shape, children.order);
  const std::size_t width = geometry.size();
  std::vector<Point> coordinates = unfilled_vector<Point>(width * children.parents.size());
  for_each_placement(subdivision, children, [&](const ChildPlacement& placement, std::span<const int> cells) {
    const CellBlock& parents = coarse.blocks[placement.parent_block];
    const Element& parent = lagrange_element(parents.shape, parents.order);
    const Interpolation interpolation(child_weights(parent, geometry, placement), parent.size());
    for (const int cell : cells)
      interpolation.apply(parents.coordinates_of(children.parents[cell]), &coordinates[width * cell]);
  });
  return coordinates;
}

CellData values_on_children(const Mesh& coarse, const Subdivision& subdivision, const CarriedField& field) {
  CellData values;
  for (const ChildBlock& block : subdivision.blocks)
    values.push_back(values_on_block(coarse, subdivision, block, field));
  return values;
}

}  // namespace lobatto
