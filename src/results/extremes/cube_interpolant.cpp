#include "results/extremes/cube_interpolant.h"

#include <algorithm>
#include <cmath>

#include "basis/quadrature.h"
#include "basis/series.h"

namespace lobatto {
namespace {

/// out[outer][row][inner] = matrix[row][column] in[outer][column][inner]
void apply_along(std::span<const double> matrix, std::size_t columns, std::span<const double> in, std::size_t inner,
                 std::vector<double>& out) {
  const std::size_t rows = matrix.size() / columns;
  const std::size_t outer = in.size() / (columns * inner);
  out.resize(outer * rows * inner);
  double* __restrict next = out.data();
  for (const double* block = in.data(); block != in.data() + in.size(); block += columns * inner) {
    for (const double* row = matrix.data(); row != matrix.data() + matrix.size(); row += columns) {
      for (std::size_t i = 0; i < inner; ++i) {
        double sum = 0;
        for (std::size_t column = 0; column < columns; ++column) sum += row[column] * block[column * inner + i];
        *next++ = sum;
      }
    }
  }
}

/// Multiplies a polynomial in Bernstein form by the linear function with these values at the two ends.
void multiply_by_line(std::vector<double>& coefficients, double at_start, double at_end) {
  const auto degree = static_cast<int>(coefficients.size());
  coefficients.push_back(0);
  for (int i = degree; i > 0; --i)
    coefficients[i] = ((degree - i) * coefficients[i] * at_start + i * coefficients[i - 1] * at_end) / degree;
  coefficients[0] *= at_start;
}

}  // namespace

Point from_cube(Shape shape, const Point& in_cube) {
  const Point centred{2 * in_cube[0] - 1, 2 * in_cube[1] - 1, 2 * in_cube[2] - 1};
  Point reference{};
  cube_of(shape).to_reference(centred.data(), reference.data());
  return reference;
}

CubeInterpolant::CubeInterpolant(int dimension, int degree, int components)
    : dimension_(dimension), components_(components), level_(components), weights_(degree + 1) {
  for (const Point& point : gauss_legendre(degree + 1).points) knots_.push_back(point[0]);
  for (const double knot : knots_) {
    double product = 1;
    for (const double other : knots_) product *= other == knot ? 1 : knot - other;
    factors_.push_back(1 / product);
  }
  points_.resize(kernels::grid_size(degree + 1, dimension));
  for (int i = 0; i < std::ssize(points_); ++i)
    for (int axis = 0, rest = i; axis < dimension; ++axis, rest /= degree + 1)
      points_[i][axis] = knots_[rest % (degree + 1)];
}

void CubeInterpolant::fit(std::span<const double> values) {
  std::copy_n(values.begin(), components_, level_.begin());
  values_.resize(values.size());
  for (std::size_t first = 0; first < values.size(); first += components_)
    for (std::size_t i = 0; i < components_; ++i) values_[first + i] = values[first + i] - level_[i];
}

std::span<const double> CubeInterpolant::operator()(const Point& at) {
  std::span<const double> rest = values_;
  for (int axis = dimension_ - 1; axis >= 0; --axis) {
    double before = 1;
    for (std::size_t knot = 0; knot < knots_.size(); before *= at[axis] - knots_[knot++])
      weights_[knot] = before * factors_[knot];
    double after = 1;
    for (std::size_t knot = knots_.size(); knot-- > 0; after *= at[axis] - knots_[knot]) weights_[knot] *= after;
    apply_along(weights_, knots_.size(), rest, rest.size() / knots_.size(), scratch_);
    result_.swap(scratch_);
    rest = result_;
  }
  for (std::size_t i = 0; i < components_; ++i) result_[i] += level_[i];
  return result_;
}

const std::vector<double>& CubeInterpolant::to_net(int pieces) {
  if (std::ssize(net_matrices_) <= pieces) net_matrices_.resize(pieces + 1);
  std::vector<double>& matrix = net_matrices_[pieces];
  if (!matrix.empty()) return matrix;
  const std::size_t count = knots_.size();
  matrix.resize((pieces * (count - 1) + 1) * count);
  std::vector<double> coefficients;
  for (int piece = 0; piece < pieces; ++piece) {
    const double start = static_cast<double>(piece) / pieces;
    const double end = (piece + 1.0) / pieces;
    for (std::size_t knot = 0; knot < count; ++knot) {
      coefficients.assign(1, factors_[knot]);
      for (std::size_t other = 0; other < count; ++other)
        if (other != knot) multiply_by_line(coefficients, start - knots_[other], end - knots_[other]);
      for (std::size_t i = 0; i < count; ++i) matrix[(piece * (count - 1) + i) * count + knot] = coefficients[i];
    }
  }
  return matrix;
}

std::span<const double> CubeInterpolant::control_net(int pieces) {
  const std::vector<double>& matrix = to_net(pieces);
  std::span<const double> stage = values_;
  std::size_t inner = components_;
  for (int axis = 0; axis < dimension_; ++axis, inner *= matrix.size() / knots_.size()) {
    apply_along(matrix, knots_.size(), stage, inner, scratch_);
    net_.swap(scratch_);
    stage = net_;
  }
  for (std::size_t first = 0; first < net_.size(); first += components_)
    for (std::size_t i = 0; i < components_; ++i) net_[first + i] += level_[i];
  return net_;
}

}  // namespace lobatto
