#include "physics/solid/plastic/volume_projection.h"

#include <algorithm>
#include <array>

#include "base/threads.h"
#include "basis/dense.h"
#include "basis/jacobi.h"
#include "basis/modes.h"
#include "kernels/frame.h"
#include "kernels/loops/cell_data.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

/// Appends the products of Legendre polynomials up to a total degree.
void append_legendre_products(int dimension, int degree, const Point& at, std::vector<double>& values) {
  std::array<std::vector<double>, 3> factors;
  for (int axis = 0; axis < 3; ++axis) {
    JacobiSequence<double> legendre(0, 0, 2 * at[axis] - 1);
    for (int n = 0; n <= (axis < dimension ? degree : 0); ++n, legendre.advance())
      factors[axis].push_back(legendre.value());
  }
  for (int k = 0; k < std::ssize(factors[2]); ++k)
    for (int j = 0; j + k <= degree; ++j)
      for (int i = 0; i + j + k <= degree; ++i) values.push_back(factors[0][i] * factors[1][j] * factors[2][k]);
}

/// [point][mode]: a well conditioned basis of the polynomials up to a total degree.
std::vector<double> mode_table(Shape shape, int degree, std::span<const Point> points) {
  std::vector<double> table;
  std::vector<Jet> jets;
  for (const Point& at : points) {
    if (!is_simplex(shape) || degree == 0) {
      append_legendre_products(dimension_of(shape), degree, at, table);
      continue;
    }
    evaluate_modes(shape, degree, at, jets);
    for (const Jet& jet : jets) table.push_back(jet.value);
  }
  return table;
}

/// [cell][row][column]
std::vector<double> inverse_masses_of(const CellSet& cells, const Quadrature& rule, int degree, double scale) {
  const std::vector<double> table = mode_table(cells.shape, degree, rule.points);
  const std::size_t modes = table.size() / rule.size();
  const CellBlock& block = cells.cell_block();
  const GeometryMap map(block.shape, block.order, rule.points);
  std::vector<double> inverses = unfilled_vector<double>(cells.size() * modes * modes);
  for_each_range(cells.size(), 256, [&](std::int64_t begin, std::int64_t end) {
    std::vector<double> weights(rule.size());
    for (std::int64_t member = begin; member < end; ++member) {
      const std::span<const Point> nodes = block.coordinates_of(cells.cells[member]);
      for (int point = 0; point < rule.size(); ++point)
        weights[point] = scale * rule.weights[point] * map.jacobian(nodes, point).density() *
                         (cells.mesh->is_axisymmetric ? kernels::circumference(map.position(nodes, point)[0]) : 1);
      std::ranges::copy(inverse_mass(table, weights), &inverses[member * modes * modes]);
    }
  });
  return inverses;
}

}  // namespace

VolumeProjection::VolumeProjection(Backend& backend, const CellSet& cells, const HistoryRule& rule, int degree,
                                   double scale)
    : backend_(&backend) {
  Device& device = backend.device();
  const int lower = std::max(0, degree - (is_tensor(cells.shape) ? 1 : 2));
  const Element& element = lagrange_element(cells.shape, std::max(1, lower));
  const std::vector<double> at_nodes = mode_table(cells.shape, lower, element.nodes());
  nodes_ = element.size();
  modes_ = static_cast<int>(at_nodes.size()) / nodes_;
  field_ = {discontinuous_restriction(device, cells.size(), nodes_), make_basis(element, rule.rule)};
  to_modes_ = Array<double>(device, at_nodes);
  to_nodes_ = Array<double>(device, dense::transposed(at_nodes, modes_));
  inverse_masses_ = Array<double>(device, inverse_masses_of(cells, rule.whole, lower, scale));
  moments_ = Array<double>(device, Index{cells.size()} * modes_);
  coefficients_ = Array<double>(device, moments_.size());
}

Binding VolumeProjection::new_field() const {
  Binding field = field_;
  field.data = std::make_shared<StoredData>(*backend_, std::make_shared<Array<double>>(Array<double>::zeros(
                                                           backend_->device(), field_.restriction->nodes.size())));
  return field;
}

void VolumeProjection::solve(double* field, int first_cell, int end_cell) {
  const auto multiply = [&](double* y, const Array<double>& matrix, int stride, const double* x, int rows,
                            int columns) {
    backend_->device().for_each(Index{end_cell - first_cell} * rows,
                                kernels::MultiplyInCells{y, matrix.data(), x, rows, columns, stride, first_cell});
  };
  multiply(moments_.data(), to_modes_, 0, field, modes_, nodes_);
  multiply(coefficients_.data(), inverse_masses_, modes_ * modes_, moments_.data(), modes_, modes_);
  multiply(field, to_nodes_, 0, coefficients_.data(), nodes_, modes_);
}

}  // namespace lobatto
