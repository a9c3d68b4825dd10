#include "solvers/amg/algebraic_multigrid.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/phase.h"
#include "kernels/loops/vector.h"
#include "operators/sparse/ghost_columns.h"
#include "solvers/amg/coarsening.h"
#include "solvers/amg/dense_inverse.h"
#include "solvers/amg/level_matrix.h"
#include "solvers/amg/petsc_objects.h"

namespace lobatto {
namespace {

using amg::LevelMatrix;

/// A level that is smoothed. It works on y = D x, with the smoother's diagonal D taken into its matrices, so that a
/// step is y += w (b - A D⁻¹ y): one product, which reads one vector. Only the last step divides by D.
template <class Real>
struct Level {
  std::optional<LevelMatrix<Real>> matrix;                      ///< A D⁻¹
  std::optional<LevelMatrix<Real>> restriction, interpolation;  ///< Pᵀ and D P; absent if coarsening stalled here
  std::optional<LevelMatrix<Real>> inverse_blocks;              ///< D⁻¹, unless it is diagonal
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
    step(source, weights.back(), inverse_blocks ? spare.data() : solution, inverse_diagonal.data());
    if (inverse_blocks) inverse_blocks->multiply(spare.data(), {.out = solution});
    iterate.swap(spare);  // an even number of swaps in all: every cycle uses the same pointers
  }
};

/// On coarse levels a rank has too little work to pay for its messages, so each run of so many ranks leaves its rows to
/// the first of them. This is the least power of two, from the finer level's on, that leaves each enough entries.
int gathering_stride(const amg::GalerkinLevel& level, int finer_stride) {
  const Communicator& communicator = level.matrix.communicator;
  const MatrixShape& shape = level.matrix.local.shape;
  const double rows = communicator.sum(1.0 * shape.rows * shape.height);
  const double entries =
      level.is_dense ? rows * rows : static_cast<double>(communicator.sum(level.matrix.local.values.size()));
  // A product with so many takes about as long as a round of messages: on a core, and on a GPU, which must also be
  // waited for.
  PetscReal fewest = level.matrix.device().is_host() ? 2e4 : 2e6;
  petsc::check_options(PetscOptionsGetReal(nullptr, nullptr, "-coarse_entries_per_rank", &fewest, nullptr));
  int stride = finer_stride;
  while (stride < communicator.size() && entries * stride < fewest * communicator.size()) stride *= 2;
  return stride;
}

/// `stride` gathers the level, and `next_stride` the one below.
template <class Real>
Level<Real> lay_out(amg::GalerkinLevel given, int stride, int next_stride, const amg::GpuProducts<Real>& gpu) {
  Level<Real> level;
  const std::vector<double> weights = amg::weights_of(given.smoothing);
  level.weights.assign(weights.begin(), weights.end());
  DistributedMatrix matrix = gathered(std::move(given.matrix), stride, stride);
  Device& device = matrix.device();
  const Communicator communicator = matrix.communicator;
  const int block_size = matrix.local.shape.block_size();
  amg::JacobiBlocks jacobi = amg::jacobi_blocks(matrix, weights[0]);
  scale_blocks(nullptr, matrix.local, GhostColumns(matrix).extended(jacobi.inverse.values, block_size).data());
  level.matrix.emplace(std::move(matrix), gpu);
  level.iterate = Array<Real>(device, level.matrix->rows());
  level.spare = Array<Real>(device, level.matrix->rows());
  if (block_size == 1) {
    level.inverse_diagonal = Array<Real>(device, level.matrix->rows());
    device.for_each(level.matrix->rows(),
                    kernels::Scale<Real, double>{{}, level.inverse_diagonal.data(), 1, jacobi.inverse.values.data()});
  } else {
    level.inverse_blocks.emplace(DistributedMatrix{std::move(jacobi.inverse), {}, communicator}, gpu);
  }
  if (!given.interpolation) return level;

  level.restriction.emplace(gathered(std::move(*given.restriction), next_stride, stride), gpu);
  DistributedMatrix interpolation = gathered(std::move(*given.interpolation), stride, next_stride);
  scale_blocks(jacobi.diagonal.values.data(), interpolation.local, nullptr);
  level.interpolation.emplace(std::move(interpolation), gpu);
  level.coarse_source = Array<Real>(device, level.restriction->rows());
  level.coarse_solution = Array<Real>(device, level.restriction->rows());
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
AlgebraicMultigrid<Real>::AlgebraicMultigrid(DistributedMatrix matrix, const Dofs* displacements)
    : hierarchy_(std::make_unique<Hierarchy>(matrix.device())) {
  const Phase phase("AmgSetup");
  const Communicator communicator = matrix.communicator;
  amg::GpuProducts<Real>& gpu = hierarchy_->gpu;
  gpu.load(communicator);
  std::vector<amg::GalerkinLevel> levels = amg::coarsen(std::move(matrix), displacements);
  int stride = 1;  // the finest level stays where its vectors are
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const int next_stride = i + 1 < levels.size() ? gathering_stride(levels[i + 1], stride) : stride;
    hierarchy_->ranks_by_level.push_back((communicator.size() - 1) / stride + 1);
    if (levels[i].is_dense) {
      hierarchy_->coarsest.emplace(gathered(std::move(levels[i].matrix), stride, stride), gpu);
    } else {
      hierarchy_->levels.push_back(lay_out(std::move(levels[i]), stride, next_stride, gpu));
    }
    stride = next_stride;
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
