#include "model/forms/cell_metrics.h"

#include <utility>

#include "kernels/frame.h"

namespace lobatto {
namespace {

/// A block's geometry element at the points of the degree-1 operator, where the coefficients are known to be valid.
struct GeometryAtPoints {
  Quadrature rule;
  Tabulation table;
  double shift;
  double temperature;
  bool is_axisymmetric;
};

template <int dim>
void add_point(const GeometryAtPoints& geometry, int point, std::span<const Point> nodes,
               const DiffusionMaterial& material, double scale, CellMetric& sum) {
  Point position = nodes[0];
  kernels::Vector3<double> tangents[dim] = {};
  for (std::size_t node = 1; node < nodes.size(); ++node) {
    const std::size_t entry = point * nodes.size() + node;
    for (int i = 0; i < 3; ++i) {
      const double offset = nodes[node][i] - nodes[0][i];
      position[i] += geometry.table.values[entry] * offset;
      for (int d = 0; d < dim; ++d)
        tangents[d][i] += geometry.table.derivatives[d * geometry.table.values.size() + entry] * offset;
    }
  }
  const auto value = [&](const Expression& coefficient) {
    return coefficient.roughly(position, 0, geometry.temperature);
  };
  double tensor[6] = {};
  for (std::size_t i = 0; i < material.tensor.size(); ++i) tensor[i] = value(material.tensor[i]);
  if (material.tensor.size() == 1) tensor[3] = tensor[5] = tensor[0];

  const auto frame = kernels::frame_of<dim>(tangents);
  const double weight =
      scale * geometry.rule.weights[point] * (geometry.is_axisymmetric ? kernels::circumference(position[0]) : 1);
  double metric[kernels::symmetric_size(dim)];
  kernels::pull_back(frame, tensor, weight, metric);
  for (int row = 0; row < dim; ++row)
    for (int column = 0; column < dim; ++column)
      sum.tensor[row][column] += metric[kernels::symmetric_index(dim, row, column)];
  sum.reaction += weight * frame.measure *
                  (value(material.reaction) + geometry.shift * value(material.density) * value(material.specific_heat));
}

}  // namespace

CellMetrics diffusion_metrics(const Mesh& mesh, std::vector<DiffusionMaterial> materials,
                              const std::vector<std::vector<int>>& material_of, double scale, double shift,
                              double temperature) {
  std::vector<GeometryAtPoints> geometry;
  for (const CellBlock& block : mesh.blocks) {
    const Quadrature rule = quadrature_with(block.shape, 2);
    geometry.push_back({rule, lagrange_element(block.shape, block.order).tabulate(rule.points), shift, temperature,
                        mesh.is_axisymmetric});
  }
  return [&mesh, &material_of, materials = std::move(materials), geometry = std::move(geometry), scale](int block,
                                                                                                        int cell) {
    return with_dimension<1>(mesh.dimension, [&](auto dimension) {
      CellMetric metric;
      for (int point = 0; point < geometry[block].rule.size(); ++point)
        add_point<decltype(dimension)::value>(geometry[block], point, mesh.blocks[block].coordinates_of(cell),
                                              materials[material_of[block][cell]], scale, metric);
      return metric;
    });
  };
}

}  // namespace lobatto
