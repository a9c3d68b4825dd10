#include "model/binding/quadrature_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "basis/element.h"
#include "basis/quadrature.h"
#include "solvers/dense/blas_workspace.h"
#include "solvers/dense/small_matrix.h"

namespace lobatto {
namespace {

/// The matrices of the reference cell, with unit coefficients. An affine map changes none of their ranks.
class ReferenceMatrices {
 public:
  ReferenceMatrices(Shape shape, int degree, int count)
      : element_(&lagrange_element(shape, degree)),
        dimension_(dimension_of(shape)),
        rule_(quadrature_with(shape, count)),
        table_(element_->tabulate(rule_.points)) {}

  /// Whether the matrix is still singular after its physical null space is removed by the fewest constraints.
  bool has_spurious_mode(CellMatrix kind) const {
    const int nodes = element_->size();
    const int points = rule_.size();
    switch (kind) {
      case CellMatrix::mass: return points < nodes || is_singular(times_transposed(values(), values()), {});
      case CellMatrix::diffusion: return points * dimension_ < nodes - 1 || is_singular(laplacian(), {0});
      case CellMatrix::elasticity: break;
    }
    // A spurious scalar mode in any one component has no strain, and the scalar matrix is far cheaper to test.
    if (has_spurious_mode(CellMatrix::diffusion)) return true;
    const int strains = dimension_ * (dimension_ + 1) / 2;  // as many as there are rigid motions
    return points * strains < nodes * dimension_ - strains || is_singular(stiffness(), determinate_supports());
  }

 private:
  /// A table of the basis as [node][point], times the square root of each point's weight.
  SmallMatrix weighted(const double* entries) const {
    SmallMatrix matrix(element_->size(), rule_.size());
    for (int point = 0; point < matrix.cols(); ++point)
      for (int node = 0; node < matrix.rows(); ++node)
        matrix(node, point) = std::sqrt(rule_.weights[point]) * *entries++;
    return matrix;
  }
  SmallMatrix values() const { return weighted(table_.values.data()); }
  SmallMatrix slopes(int direction) const { return weighted(&table_.derivatives[direction * table_.values.size()]); }

  SmallMatrix laplacian() const {
    SmallMatrix sum = SmallMatrix::Zero(element_->size(), element_->size());
    for (int d = 0; d < dimension_; ++d) sum += times_transposed(slopes(d), slopes(d));
    return sum;
  }

  /// The upper triangle of the integral of grad v : (grad u + grad uᵀ), by [component][node].
  SmallMatrix stiffness() const {
    const Eigen::Index nodes = element_->size();
    const SmallMatrix scalar = laplacian();
    SmallMatrix matrix = SmallMatrix::Zero(dimension_ * nodes, dimension_ * nodes);
    for (int test = 0; test < dimension_; ++test)
      for (int trial = test; trial < dimension_; ++trial)
        matrix.block(test * nodes, trial * nodes, nodes, nodes) =
            times_transposed(slopes(trial), slopes(test)) + (test == trial ? 1.0 : 0.0) * scalar;
    return matrix;
  }

  /// Statically determinate supports: the origin is pinned, and the vertex on each axis is fixed along the later axes.
  std::vector<int> determinate_supports() const {
    std::vector<int> fixed;
    for (int component = 0; component < dimension_; ++component)
      for (int axis = -1; axis < component; ++axis) {
        Point vertex{};
        if (axis >= 0) vertex[axis] = 1;
        fixed.push_back(component * element_->size() + node_at(*element_, vertex));
      }
    return fixed;
  }

  static bool is_singular(SmallMatrix matrix, const std::vector<int>& fixed) {
    constexpr double round_off = 1e-11;
    const double largest = matrix.diagonal().maxCoeff();
    matrix.diagonal().array() -= round_off * largest;
    for (const int i : fixed) matrix(i, i) += largest;
    return !is_positive_definite(std::move(matrix));
  }

  const Element* element_;
  int dimension_;
  Quadrature rule_;
  Tabulation table_;
};

bool has_spurious_mode(CellMatrix kind, Shape shape, int degree, int count) {
  const bool is_simplex = shape == Shape::triangle || shape == Shape::tetrahedron;
  const int exact_count = degree + (kind == CellMatrix::mass && is_simplex ? 2 : 1);
  if (count >= exact_count) return false;
  // If a 1D function vanishes at all 1D points, its tensor product has no value or gradient at any point of the cell.
  if (is_tensor(shape) && shape != Shape::line && has_spurious_mode(CellMatrix::mass, Shape::line, degree, count))
    return true;
  return ReferenceMatrices(shape, degree, count).has_spurious_mode(kind);
}

/// Describes the spurious mode that `count` points leave, if there is one.
std::optional<std::string> fault_of(const Case& input, const Mesh& mesh, const std::vector<CellMatrix>& matrices,
                                    int count) {
  for (const CellMatrix kind : matrices)
    for (const CellBlock& block : mesh.blocks)
      if (has_spurious_mode(kind, block.shape, input.degree.value, count))
        return fmt::format("{} cells: {}", name_of(block.shape),
                           kind == CellMatrix::mass ? "the mass matrix would be singular"
                                                    : "hourglass modes would have no energy, and the operator would be "
                                                      "singular");
  return std::nullopt;
}

}  // namespace

void check_quadrature(const Case& input, const Mesh& mesh, const std::vector<CellMatrix>& matrices) {
  const int degree = input.degree.value;
  const int count = input.quadrature.value;
  if (count >= degree + 2) return;
  reserve_blas_workspace(mesh.communicator);
  mesh.communicator.together([&] {
    const std::optional<std::string> fault =
        mesh.communicator.is_root() ? fault_of(input, mesh, matrices, count) : std::nullopt;
    if (!fault) return;
    throw input_error(input.quadrature.place,
                      fmt::format("quadrature {} is too few points for degree {} on {}", count, degree, *fault),
                      fmt::format("Give quadrature: {} or more, or leave it out.",
                                  degree + (fault_of(input, mesh, matrices, degree + 1) ? 2 : 1)));
  });
}

}  // namespace lobatto
