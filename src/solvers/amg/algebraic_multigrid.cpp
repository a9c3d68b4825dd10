#include "solvers/amg/algebraic_multigrid.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/phase.h"
#include "solvers/amg/coarsening.h"
#include "solvers/amg/dense_inverse.h"
#include "solvers/amg/gathering.h"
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

/// [level]. The finest stays where its vectors are.
std::vector<int> gathering_strides(const std::vector<amg::HostLevel>& levels, const Device& device,
                                   const Communicator& communicator) {
  std::vector<int> strides{1};
  for (std::size_t i = 1; i < levels.size(); ++i) {
    Mat matrix = levels[i].matrix.get();
    MatInfo info;
    PetscInt rows = 0;
    check(MatGetInfo(matrix, MAT_GLOBAL_SUM, &info));
    check(MatGetSize(matrix, &rows, nullptr));
    const double entries = amg::is_small(matrix, communicator) ? 1.0 * rows * rows : info.nz_used;
    strides.push_back(amg::gathering_stride(entries, strides.back(), device.is_host(), communicator));
  }
  return strides;
}

/// `stride` gathers the level, and `next_stride` the one below. Frees the host's matrices as it goes.
template <class Real>
Level<Real> move_to_device(amg::HostLevel host, int stride, int next_stride, Device& device,
                           const amg::GpuProducts<Real>& gpu, const Communicator& communicator) {
  const auto move = [&](petsc::Matrix& from, int row_stride, int column_stride, std::optional<LevelMatrix<Real>>& to) {
    const amg::SplitRows<Real> rows = amg::gathered_rows<Real>(from.get(), row_stride, column_stride, communicator);
    from = {};
    to.emplace(rows, device, gpu, communicator);
  };
  Mat interpolation = host.interpolation.get();
  const amg::PolynomialSmoother smoother = amg::make_smoother(host.matrix.get(), host.smoothing);
  Level<Real> level;
  level.weights.assign(smoother.weights.begin(), smoother.weights.end());
  check(
      MatDiagonalScale(host.matrix.get(), nullptr, petsc::vector_over(smoother.inverse_diagonal, communicator).get()));
  move(host.matrix, stride, stride, level.matrix);
  if (interpolation) {
    petsc::Matrix restriction;
    check(MatTranspose(interpolation, MAT_INITIAL_MATRIX, restriction.out()));
    move(restriction, next_stride, stride, level.restriction);
    check(MatDiagonalScale(interpolation, petsc::vector_over(smoother.diagonal, communicator).get(), nullptr));
    move(host.interpolation, stride, next_stride, level.interpolation);
  }
  const int coarse_rows = level.restriction ? level.restriction->rows() : 0;
  const std::vector<double> inverse_diagonal = amg::gathered_entries(smoother.inverse_diagonal, stride, communicator);
  communicator.together([&] {
    level.inverse_diagonal = Array<Real>(device, std::vector<Real>(inverse_diagonal.begin(), inverse_diagonal.end()));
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
  std::vector<int> ranks_by_level;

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
  const Phase phase("AmgSetup");
  std::vector<amg::HostLevel> levels = amg::coarsen(matrix, communicator);
  amg::GpuProducts<Real>& gpu = hierarchy_->gpu;
  gpu.load(communicator);
  const std::vector<int> strides = gathering_strides(levels, device, communicator);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const int stride = strides[i], next_stride = strides[std::min(i + 1, levels.size() - 1)];
    hierarchy_->ranks_by_level.push_back((communicator.size() - 1) / stride + 1);
    if (Mat rows = levels[i].matrix.get(); amg::is_small(rows, communicator)) {
      hierarchy_->coarsest.emplace(amg::gathered_rows<double>(rows, stride, stride, communicator), device, gpu,
                                   communicator);
      return;
    }
    hierarchy_->levels.push_back(move_to_device(std::move(levels[i]), stride, next_stride, device, gpu, communicator));
  }
}

template <class Real>
std::vector<int> AlgebraicMultigrid<Real>::ranks_by_level() const {
  return hierarchy_->ranks_by_level;
}

template <class Real>
AlgebraicMultigrid<Real>::~AlgebraicMultigrid() = default;

template <class Real>
void AlgebraicMultigrid<Real>::apply(const Real* right_hand_side, Real* solution) {
  const Phase phase("AmgCycle");
  hierarchy_->cycle(0, right_hand_side, solution);
}

template class AlgebraicMultigrid<double>;
template class AlgebraicMultigrid<float>;

}  // namespace lobatto
