#include "solvers/schwarz/box_basis.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "solvers/dense/small_matrix.h"
#include "solvers/schwarz/overlap.h"

namespace lobatto::schwarz {
namespace {

/// The Laplacian in one dimension, on a unit cell and the nodes that it overlaps in its two neighbours.
struct LineModel {
  SmallMatrix stiffness;
  SmallMatrix mass;
  std::vector<double> shares;  ///< this cell's part of each node

  int size() const { return static_cast<int>(shares.size()); }
};

std::vector<double> partition_of_unity(int size, int layers) {
  constexpr double beyond_face = 0.2;
  std::vector<double> shares(size, 1);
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
  const auto integral = [&](const std::vector<double>& functions, int i, int j) {
    double sum = 0;
    for (int q = 0; q < rule.size(); ++q) sum += rule.weights[q] * functions[q * nodes + i] * functions[q * nodes + j];
    return sum;
  };
  LineModel model{SmallMatrix::Zero(size, size), SmallMatrix::Zero(size, size), partition_of_unity(size, layers)};
  for (const int first : {layers - degree, layers, layers + degree})
    for (int i = std::max(0, -first); i < std::min(nodes, size - first); ++i)
      for (int j = std::max(0, -first); j < std::min(nodes, size - first); ++j) {
        model.stiffness(first + i, first + j) += integral(table.derivatives, i, j);
        model.mass(first + i, first + j) += integral(table.values, i, j);
      }
  return model;
}

/// The even modes for a `parity` of 1, and the odd ones for -1, as mass-orthonormal columns. An even and an odd mode
/// may have nearly the same eigenvalue, and would mix if they were found together.
SmallMatrix modes_of(const LineModel& model, int parity) {
  const int size = model.size();
  SmallMatrix pairs = SmallMatrix::Zero(size, (parity > 0 ? size + 1 : size) / 2);
  for (int i = 0; i < pairs.cols(); ++i) {
    pairs(i, i) = 1;
    pairs(size - 1 - i, i) = parity;
  }
  const auto restricted = [&](const SmallMatrix& matrix) -> SmallMatrix {
    return pairs.transpose() * (matrix * pairs);
  };
  return pairs * generalized_eigenvectors(restricted(model.stiffness), restricted(model.mass));
}

BoxBasis basis_of(int dimension, const LineModel& model, const SmallMatrix& vectors, bool modal) {
  const int size = model.size();
  const SmallMatrix forces = model.stiffness * vectors;
  Rule rule{dimension, true, {{}, std::vector<double>(size, 1)}};
  Basis basis{dimension, true, size, size, {}, std::vector<double>(static_cast<std::size_t>(size) * size), modal};
  for (int mode = 0; mode < size; ++mode) {
    rule.factor.points.push_back({vectors.col(mode).dot(forces.col(mode)), 0, 0});
    for (int i = 0; i < size; ++i) basis.values.push_back(vectors(i, mode) * std::sqrt(model.shares[i]));
  }
  return {std::move(rule), std::make_shared<const Basis>(std::move(basis))};
}

}  // namespace

BoxBasis box_modes(int dimension, int degree) {
  const LineModel model = line_model(degree);
  SmallMatrix modes(model.size(), model.size());
  modes << modes_of(model, 1), modes_of(model, -1);
  return basis_of(dimension, model, modes, true);
}

BoxBasis box_diagonal(int dimension, int degree) {
  const LineModel model = line_model(degree);
  return basis_of(dimension, model, model.mass.diagonal().cwiseSqrt().cwiseInverse().asDiagonal(), false);
}

}  // namespace lobatto::schwarz
