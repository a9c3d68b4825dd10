#include "solvers/schwarz/box_basis.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "basis/dense.h"
#include "solvers/schwarz/overlap.h"

namespace lobatto::schwarz {
namespace {

using dense::Row;
using Matrix = std::vector<Row>;

struct LineModel {
  Matrix stiffness;
  Matrix mass;
  Row shares;  ///< this cell's part of each node

  int size() const { return static_cast<int>(shares.size()); }
};

Row partition_of_unity(int size, int layers) {
  constexpr double beyond_face = 0.2;
  Row shares(size, 1);
  for (const auto& [end, inwards] : {std::pair(0, 1), std::pair(size - 1, -1)}) {
    shares[end + layers * inwards] = 0.5;
    if (layers == 0) continue;
    shares[end] = beyond_face;
    shares[end + 2 * inwards] = 1 - beyond_face;
  }
  return shares;
}

LineModel line_model(int degree) {
  const int layers = overlap_layers(degree);
  const int nodes = degree + 1;
  const int size = nodes + 2 * layers;
  const Quadrature rule = gauss_legendre(nodes);
  const Tabulation table = lagrange_element(Shape::line, degree).tabulate(rule.points);
  const auto integral = [&](const Row& functions, int i, int j) {
    double sum = 0;
    for (int q = 0; q < rule.size(); ++q) sum += rule.weights[q] * functions[q * nodes + i] * functions[q * nodes + j];
    return sum;
  };
  LineModel model{Matrix(size, Row(size)), Matrix(size, Row(size)), partition_of_unity(size, layers)};
  for (const int first : {layers - degree, layers, layers + degree})
    for (int i = std::max(0, -first); i < std::min(nodes, size - first); ++i)
      for (int j = std::max(0, -first); j < std::min(nodes, size - first); ++j) {
        model.stiffness[first + i][first + j] += integral(table.derivatives, i, j);
        model.mass[first + i][first + j] += integral(table.values, i, j);
      }
  return model;
}

double product(const Row& left, const Matrix& matrix, const Row& right) {
  double sum = 0;
  for (std::size_t i = 0; i < left.size(); ++i)
    for (std::size_t j = 0; j < right.size(); ++j) sum += left[i] * matrix[i][j] * right[j];
  return sum;
}

/// Appends what is left of `vector`, normalised, to a set that is orthonormal in the mass matrix.
void extend_orthonormal(Matrix& vectors, Row vector, const Matrix& mass) {
  for (const Row& other : vectors) dense::add_scaled(vector.data(), -product(vector, mass, other), other);
  const double norm = std::sqrt(product(vector, mass, vector));
  for (double& entry : vector) entry /= norm;
  vectors.push_back(std::move(vector));
}

/// Jacobi's rotation, after which the stiffness does not couple the two.
void uncouple(Row& u, Row& v, const Matrix& stiffness) {
  const double coupling = product(u, stiffness, v);
  if (coupling == 0) return;
  const double angle = std::atan(2 * coupling / (product(u, stiffness, u) - product(v, stiffness, v))) / 2;
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  for (std::size_t i = 0; i < u.size(); ++i)
    v[i] = cosine * v[i] - sine * std::exchange(u[i], cosine * u[i] + sine * v[i]);
}

/// The even modes for a `parity` of 1, and the odd ones for -1. Found together, those at the two ends would mix.
Matrix modes_of(const LineModel& model, int parity) {
  constexpr int sweeps = 10;
  const int size = model.size();
  Matrix modes;
  for (int i = 0; i < (parity > 0 ? size + 1 : size) / 2; ++i) {
    Row pair(size);
    pair[i] = 1;
    pair[size - 1 - i] = parity;
    extend_orthonormal(modes, std::move(pair), model.mass);
  }
  for (int sweep = 0; sweep < sweeps; ++sweep)
    for (std::size_t i = 0; i < modes.size(); ++i)
      for (std::size_t j = 0; j < i; ++j) uncouple(modes[i], modes[j], model.stiffness);
  return modes;
}

BoxBasis basis_of(int dimension, const LineModel& model, const Matrix& vectors, bool modal) {
  const int size = model.size();
  Rule rule{dimension, true, {{}, Row(size, 1)}};
  Basis basis{dimension, true, size, size, {}, Row(static_cast<std::size_t>(size) * size), modal};
  for (const Row& vector : vectors) {
    rule.factor.points.push_back({product(vector, model.stiffness, vector), 0, 0});
    for (int i = 0; i < size; ++i) basis.values.push_back(vector[i] * std::sqrt(model.shares[i]));
  }
  return {std::move(rule), std::make_shared<const Basis>(std::move(basis))};
}

}  // namespace

BoxBasis box_modes(int dimension, int degree) {
  const LineModel model = line_model(degree);
  Matrix modes = modes_of(model, 1);
  for (Row& odd : modes_of(model, -1)) modes.push_back(std::move(odd));
  return basis_of(dimension, model, modes, true);
}

BoxBasis box_diagonal(int dimension, int degree) {
  const LineModel model = line_model(degree);
  Matrix units(model.size(), Row(model.size()));
  for (int i = 0; i < model.size(); ++i) units[i][i] = 1 / std::sqrt(model.mass[i][i]);
  return basis_of(dimension, model, units, false);
}

}  // namespace lobatto::schwarz
