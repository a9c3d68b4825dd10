#include "solvers/amg/algebraic_multigrid.h"

#include <optional>
#include <utility>
#include <vector>

#include "solvers/amg/coarsening.h"
#include "solvers/amg/dense_inverse.h"
#include "solvers/amg/level_matrix.h"

namespace lobatto {
namespace {

using amg::LevelMatrix;
using petsc::check;

/// A level that is smoothed. It works on y = D x, with the smoother's diagonal D taken into its matrices, so that a
/// step is y += w (b - A D⁻¹ y): one product, which reads one vector. Only the last step divides by D.
template <class Real>
struct Level {
  std::optional<LevelMatrix<Real>> matrix;                      ///< A D⁻¹
  std::optional<LevelMatrix<Real>> restriction, interpolation;  ///< Pᵀ and D P; absent if coarsening stalled here
  std::vector<Real> weights;
  Array<Real> inverse_diagonal, iterate, spare, coarse_source, coarse_solution;

  /// Into `out`, from `iterate`.
  void step(const Real* source, Real weight, Real* out, const Real* scale) {
    matrix->multiply(iterate.data(), {.out = out,
                                      .weight = -weight,
                                      .previous = iterate.data(),
                                      .source = source,
                                      .source_weight = weight,
                                      .scale = scale});
  }

  void steps(const Real* source, std::size_t first, std::size_t end) {
    for (std::size_t k = first; k < end; ++k) {
      step(source, weights[k], spare.data(), nullptr);
      iterate.swap(spare);
    }
  }

  /// From zero, the first two steps are one product with the source.
  void smooth_first(const Real* source) {
    matrix->multiply(source, {.out = iterate.data(),
                              .weight = -weights[0] * weights[1],
                              .source = source,
                              .source_weight = weights[0] + weights[1]});
    steps(source, 2, weights.size());
  }

  void restrict_residual(const Real* source) {
    matrix->multiply(iterate.data(), {.out = spare.data(), .weight = -1, .source = source});
    restriction->multiply(spare.data(), {.out = coarse_source.data()});
  }

  void correct() {
    interpolation->multiply(coarse_solution.data(), {.out = iterate.data(), .previous = iterate.data()});
  }

  void smooth_last(const Real* source, Real* solution) {
    steps(source, 0, weights.size() - 1);
    step(source, weights.back(), solution, inverse_diagonal.data());
    iterate.swap(spare);  // an even number of swaps in all: every cycle uses the same pointers
  }
};

/// Frees the host's matrices as it goes.
template <class Real>
Level<Real> move_to_device(amg::HostLevel host, Device& device, const amg::GpuProducts<Real>& gpu,
                           const Communicator& communicator) {
  const auto move = [&](petsc::Matrix& from, std::optional<LevelMatrix<Real>>& to) {
    const amg::SplitRows<Real> rows = petsc::split_rows<Real>(from.get());
    from = {};
    to.emplace(rows, device, gpu, communicator);
  };
  Mat interpolation = host.interpolation.get();
  const amg::PolynomialSmoother smoother = amg::make_smoother(host.matrix.get(), host.smoothing);
  Level<Real> level;
  level.weights.assign(smoother.weights.begin(), smoother.weights.end());
  check(
      MatDiagonalScale(host.matrix.get(), nullptr, petsc::vector_over(smoother.inverse_diagonal, communicator).get()));
  move(host.matrix, level.matrix);
  PetscInt coarse_rows = 0;
  if (interpolation) {
    petsc::Matrix restriction;
    check(MatGetLocalSize(interpolation, nullptr, &coarse_rows));
    check(MatTranspose(interpolation, MAT_INITIAL_MATRIX, restriction.out()));
    move(restriction, level.restriction);
    check(MatDiagonalScale(interpolation, petsc::vector_over(smoother.diagonal, communicator).get(), nullptr));
    move(host.interpolation, level.interpolation);
  }
  communicator.together([&] {
    level.inverse_diagonal =
        Array<Real>(device, std::vector<Real>(smoother.inverse_diagonal.begin(), smoother.inverse_diagonal.end()));
    level.iterate = Array<Real>(device, level.inverse_diagonal.size());
    level.spare = Array<Real>(device, level.inverse_diagonal.size());
    level.coarse_source = Array<Real>(device, coarse_rows);
    level.coarse_solution = Array<Real>(device, coarse_rows);
  });
  return level;
}

}  // namespace

template <class Real>
struct AlgebraicMultigrid<Real>::Hierarchy {
  explicit Hierarchy(Device& device) : gpu(device) {}

  amg::GpuProducts<Real> gpu;
  std::vector<Level<Real>> levels;
  std::optional<amg::DenseInverse<Real>> coarsest;

  void cycle(std::size_t depth, const Real* source, Real* solution) {
    if (depth == levels.size()) return coarsest->apply(source, solution);
    Level<Real>& level = levels[depth];
    level.smooth_first(source);
    if (level.restriction) {
      level.restrict_residual(source);
      cycle(depth + 1, level.coarse_source.data(), level.coarse_solution.data());
      level.correct();
    }
    level.smooth_last(source, solution);
  }
};

template <class Real>
AlgebraicMultigrid<Real>::AlgebraicMultigrid(const SparseRows& matrix, Device& device, const Communicator& communicator)
    : hierarchy_(std::make_unique<Hierarchy>(device)) {
  std::vector<amg::HostLevel> levels = amg::coarsen(matrix, communicator);
  amg::GpuProducts<Real>& gpu = hierarchy_->gpu;
  gpu.load(communicator);
  for (amg::HostLevel& level : levels) {
    if (amg::is_small(level.matrix.get(), communicator)) {
      hierarchy_->coarsest.emplace(petsc::split_rows<double>(level.matrix.get()), device, gpu, communicator);
      return;
    }
    hierarchy_->levels.push_back(move_to_device(std::move(level), device, gpu, communicator));
  }
}

template <class Real>
AlgebraicMultigrid<Real>::~AlgebraicMultigrid() = default;

template <class Real>
void AlgebraicMultigrid<Real>::apply(const Real* right_hand_side, Real* solution) {
  hierarchy_->cycle(0, right_hand_side, solution);
}

template class AlgebraicMultigrid<double>;
template class AlgebraicMultigrid<float>;

}  // namespace lobatto
