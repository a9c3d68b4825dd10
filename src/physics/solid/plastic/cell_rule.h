#pragma once

#include <span>
#include <vector>

#include "basis/basis.h"
#include "operators/cell_set.h"

namespace lobatto {

/// The points at which yielding cells keep their history.
struct HistoryRule {
  Rule rule;
  Quadrature whole;  ///< on tensor cells too it has all points, with x fastest
};

/// The fewest points that give a straight cell its exact stiffness, and pass the patch test on a curved one. The case's
/// `quadrature` counts only if it is above its default.
HistoryRule history_rule(const CellSet& cells, int degree, int quadrature);

/// [node][point]: the matrix that fits the element's polynomials to values at the points, by least squares.
std::vector<double> fitting_matrix(const Element& element, const Quadrature& rule);

/// [row][column]: the inverse of the matrix of the weighted products of some functions. `table` is [point][function].
std::vector<double> inverse_mass(std::span<const double> table, std::span<const double> weights);

inline bool is_simplex(Shape shape) { return shape == Shape::triangle || shape == Shape::tetrahedron; }

}  // namespace lobatto
