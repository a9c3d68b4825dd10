#include "solvers/lines/thin_cells.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "base/threads.h"
#include "mesh/geometry/geometry.h"

namespace lobatto::lines {
namespace {

/// Gives the squared length of a reference vector. It is the identity beyond the cell's dimension.
using Lengths = Eigen::Matrix3d;

/// Reaction evens the directions out.
Lengths lengths_of(const CellMetric& metric, int dimension, int degree) {
  const double wave_number = std::numbers::pi * degree / 2;
  Lengths tensor = Lengths::Identity();
  for (int i = 0; i < dimension; ++i)
    for (int j = 0; j < dimension; ++j)
      tensor(i, j) = metric.tensor[i][j] + (i == j ? metric.reaction / (wave_number * wave_number) : 0);
  tensor.topLeftCorner(dimension, dimension) /= tensor(0, 0);
  return tensor.inverse();
}

Lengths lengths_of(std::span<const Point> nodes, const Tabulation& centre, int dimension) {
  Eigen::Matrix3d tangents = Eigen::Matrix3d::Zero();
  for (int d = 0; d < dimension; ++d)
    for (std::size_t node = 1; node < nodes.size(); ++node)
      for (int i = 0; i < 3; ++i)
        tangents(i, d) += centre.derivatives[d * nodes.size() + node] * (nodes[node][i] - nodes[0][i]);
  tangents /= tangents.col(0).stableNorm();
  Lengths lengths = tangents.transpose() * tangents;
  for (int d = dimension; d < 3; ++d) lengths(d, d) = 1;
  return lengths;
}

double distortion_of(const Lengths& lengths, int dimension) {
  const Lengths inverse = lengths.inverse();
  return std::sqrt(lengths.diagonal().head(dimension).sum() * inverse.diagonal().head(dimension).sum()) / dimension;
}

Eigen::Vector3d vector_of(const std::array<int, 3>& direction) {
  return Eigen::Vector3i(direction.data()).cast<double>();
}

}  // namespace

std::vector<std::array<int, 3>> edge_directions(Shape shape) {
  const ReferenceCell& cell = reference_cell(shape);
  std::vector<std::array<int, 3>> directions;
  for (const SubEntity& edge : cell.entities[1]) {
    const Point along = difference(cell.vertices[edge.vertices[1]], cell.vertices[edge.vertices[0]]);
    const std::array direction{static_cast<int>(along[0]), static_cast<int>(along[1]), static_cast<int>(along[2])};
    if (std::find(directions.begin(), directions.end(), direction) == directions.end()) directions.push_back(direction);
  }
  return directions;
}

CellForms::CellForms(const Mesh& mesh, CellMetrics metrics, int degree)
    : mesh_(&mesh), metrics_(std::move(metrics)), degree_(degree) {
  for (const CellBlock& block : mesh.blocks) {
    const Point centre = reference_centre(block.shape);
    directions_.push_back(edge_directions(block.shape));
    centres_.push_back(lagrange_element(block.shape, block.order).tabulate({&centre, 1}));
  }
}

CellForm CellForms::operator()(int block, int cell) const {
  const int dimension = mesh_->dimension;
  if (dimension == 1) return {};
  const Lengths lengths = metrics_ ? lengths_of(metrics_(block, cell), dimension, degree_)
                                   : lengths_of(mesh_->blocks[block].coordinates_of(cell), centres_[block], dimension);
  CellForm form;
  double shortest = std::numeric_limits<double>::infinity(), next = shortest;
  for (int i = 0; i < std::ssize(directions_[block]); ++i) {
    const Eigen::Vector3d along = vector_of(directions_[block][i]);
    const double square = along.dot(lengths * along);
    next = std::min(next, std::max(square, shortest));
    if (square < shortest) form.direction = i;
    shortest = std::min(shortest, square);
  }
  const Eigen::Vector3d image = lengths * vector_of(directions_[block][form.direction]);
  form.thinness = std::sqrt(next / shortest);
  form.distortion = distortion_of(lengths, dimension);
  form.distortion_left =
      distortion_of(lengths + (next / shortest - 1) / shortest * image * image.transpose(), dimension);
  // Coefficients out of their range are reported elsewhere.
  return std::isfinite(form.thinness + form.distortion + form.distortion_left) ? form : CellForm{};
}

ThinCells find_thin_cells(const Mesh& mesh, const CellForms& forms) {
  ThinCells thin;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    std::vector<ThinCell>& cells = thin.emplace_back(mesh.blocks[block].count);
    for_each_index(std::ssize(cells), 512, [&](std::int64_t cell) {
      const CellForm form = forms(block, static_cast<int>(cell));
      if (form.thinness > 1.5) cells[cell] = {static_cast<std::int8_t>(form.direction), form.thinness > 4};
    });
  }
  return thin;
}

}  // namespace lobatto::lines
