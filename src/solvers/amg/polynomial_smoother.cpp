#include "solvers/amg/polynomial_smoother.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/loops/levels.h"
#include "kernels/loops/vector.h"
#include "operators/sparse/ghost_columns.h"
#include "solvers/amg/level_checks.h"
#include "solvers/amg/row_products.h"
#include "solvers/dense/lanczos_steps.h"

namespace lobatto::amg {
namespace {

/// In Leja's order, each as far as can be from those before it, so that no run of steps amplifies round-off.
std::vector<double> roots_in_turn(Polynomial polynomial) {
  std::vector<double> roots(polynomial.degree);
  for (int k = 0; k < polynomial.degree; ++k)
    roots[k] = std::lerp(polynomial.lowest, 1.0, (1 + std::cos(std::numbers::pi * (k + 0.5) / polynomial.degree)) / 2);
  for (auto next = roots.begin() + 1; next != roots.end(); ++next) {
    const auto remoteness = [&](double root) {
      double product = 1;
      for (auto taken = roots.begin(); taken != next; ++taken) product *= std::abs(root - *taken);
      return product;
    };
    std::iter_swap(
        next, std::max_element(next, roots.end(), [&](double a, double b) { return remoteness(a) < remoteness(b); }));
  }
  return roots;
}

}  // namespace

std::vector<double> weights_of(Polynomial polynomial) {
  std::vector<double> weights = roots_in_turn(polynomial);
  for (double& weight : weights) weight = 1 / (weight * polynomial.largest);
  return weights;
}

JacobiBlocks jacobi_blocks(const DistributedMatrix& matrix, double first_weight) {
  Device& device = matrix.device();
  const kernels::MatrixView rows = matrix.local.view();
  const MatrixShape shape{rows.rows, rows.rows, rows.height, rows.width};
  BlockMatrix diagonal = rows.height == 1 ? build_rows(device, shape, kernels::MagnitudeSums{{}, rows, first_weight})
                                          : build_rows(device, shape, kernels::DiagonalBlocks{{}, rows});
  BlockMatrix inverse = copy_of(diagonal);
  const double failures =
      device.sum(rows.rows, kernels::InvertDiagonalBlocks{{}, inverse.values.data(), rows.height})[0];
  if (matrix.communicator.any(failures > 0)) throw not_positive_definite();
  return {std::move(diagonal), std::move(inverse)};
}

// Of A D⁻¹, which is symmetric in the inner product of D⁻¹.
double largest_eigenvalue(const DistributedMatrix& matrix, const JacobiBlocks& jacobi) {
  constexpr int steps = 12;
  Device& device = matrix.device();
  const int width = matrix.local.shape.width;
  const Index size = Index{matrix.rows()} * width;
  const GhostColumns ghosts(matrix);
  Array<double> current(device, size), product(device, size), solved(device, Index{matrix.local.shape.columns} * width);
  auto previous = Array<double>::zeros(device, size);
  const auto with_solved = [&](const Array<double>& x) {
    return matrix.communicator.sum(device.sum(size, kernels::Dot<double>{{}, x.data(), solved.data()})[0]);
  };
  const auto measure = [&] {
    multiply_rows(device, jacobi.inverse.view(), current.data(), {.out = solved.data()});
    return std::sqrt(std::max(0.0, with_solved(current)));
  };
  device.for_each(size, kernels::FillWithNoise<double>{{}, current.data(), matrix.communicator.offset(size)});
  device.for_each(size, kernels::WeighByRoot{{}, jacobi.diagonal.view(), current.data()});
  return largest_by_lanczos(measure(), steps, [&](double norm, double coupling) {
    ghosts.fill(solved, width);
    multiply_rows(device, matrix.local.view(), solved.data(), {.out = product.data()});
    const double diagonal = with_solved(product) / (norm * norm);
    device.for_each(size, kernels::Combine<double>{{}, -diagonal / norm, current.data(), -coupling, previous.data()});
    device.for_each(size, kernels::Combine<double>{{}, 1 / norm, product.data(), 1, previous.data()});
    current.swap(previous);
    return LanczosRow{diagonal, measure()};
  });
}

}  // namespace lobatto::amg
