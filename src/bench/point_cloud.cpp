#include "bench/point_cloud.h"

#include <numeric>
#include <vector>

#include "basis/series.h"
#include "model/points/point_laws.h"

namespace lobatto {
namespace {

/// How many points the cells before this one hold.
Index points_before(const PointCloudSpec& spec, Index cell) {
  if (!spec.is_crowded) return cell * spec.points_a_cell;
  const Index crowded = (cell + 99) / 100;
  return spec.points_a_cell * (50 * crowded) + spec.points_a_cell * (50 * (cell - crowded)) / 99;
}

}  // namespace

PointCloud make_point_cloud(const PointCloudSpec& spec, const Dofs& dofs,
                            const std::function<double(const Point&)>& u) {
  const Mesh& mesh = *dofs.space().mesh;
  const CellBlock& block = mesh.blocks[0];
  const kernels::Cube cube = cube_of(block.shape);
  const Element& geometry = lagrange_element(block.shape, block.order);
  std::vector<PlacedPoints::Held> points;
  std::vector<double> weights;
  points.reserve(points_before(spec, block.count));
  double energy = 0;
  for (int cell = 0; cell < block.count; ++cell) {
    std::vector<Point> references;
    for (Index i = points_before(spec, cell); i < points_before(spec, cell + 1); ++i) {
      const Point in_cube{kernels::noise(4 * i), kernels::noise(4 * i + 1), kernels::noise(4 * i + 2)};
      cube.to_reference(in_cube.data(), references.emplace_back().data());
      points.push_back({0, cell, references.back()});
      weights.push_back(1 + kernels::noise(4 * i + 3) / 2);
    }
    std::vector<double> at_vertices;
    for (const Point& vertex : block.coordinates_of(cell)) at_vertices.push_back(u(vertex));
    const std::vector<double> table = geometry.tabulate(references).values;
    for (std::size_t i = 0; i < references.size(); ++i) {
      const double value = std::inner_product(at_vertices.begin(), at_vertices.end(), &table[i * geometry.size()], 0.0);
      energy += weights[weights.size() - references.size() + i] * value * value;
    }
  }
  const auto set = std::make_shared<const PointSet>(dofs.backend(), mesh, 0, points);
  return {mass_at_points("mass", set, dofs, set->data(weights)), mesh.communicator.sum(Index{set->size()}),
          mesh.communicator.sum(energy)};
}

}  // namespace lobatto
