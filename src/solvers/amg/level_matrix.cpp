#include "solvers/amg/level_matrix.h"

namespace lobatto::amg {

template <class Real>
LevelMatrix<Real>::LevelMatrix(const SplitRows<Real>& matrix, Device& device, const GpuProducts<Real>& gpu,
                               const Communicator& communicator)
    : device_(&device), gpu_(&gpu), rows_(matrix.own.rows()), exchange_(matrix.ghosts, device, communicator) {
  communicator.together([&] {
    if (gpu.usable()) {
      sliced_ = gpu.slice(matrix.own);
    } else {
      own_ = upload(matrix.own.offsets, matrix.own);
    }
    upload_ghost_part(matrix.ghost);
  });
}

template <class Real>
auto LevelMatrix<Real>::upload(const std::vector<Index>& offsets, const LocalRows<Real>& entries) const -> Compressed {
  return {Array<Index>(*device_, offsets), Array<int>(*device_, entries.columns),
          Array<Real>(*device_, entries.values)};
}

template <class Real>
void LevelMatrix<Real>::upload_ghost_part(const LocalRows<Real>& ghost) {
  std::vector<int> rows;
  std::vector<Index> offsets{0};
  for (int row = 0; row < ghost.rows(); ++row) {
    if (ghost.length(row) == 0) continue;
    rows.push_back(row);
    offsets.push_back(ghost.offsets[row + 1]);
  }
  ghost_ = upload(offsets, ghost);
  ghost_rows_ = Array<int>(*device_, rows);
}

template <class Real>
void LevelMatrix<Real>::multiply(const Real* in, const kernels::ProductUse<Real>& use) {
  exchange_.begin(in);
  if (gpu_->usable()) {
    gpu_->multiply(sliced_, in, use);
  } else {
    device_->for_each(rows_, kernels::RowProduct<Real>{own_.view(), in, use});
  }
  if (const Real* ghosts = exchange_.finish())
    device_->for_each(ghost_rows_.size(),
                      kernels::AddGhostProduct<Real>{ghost_.view(), ghost_rows_.data(), ghosts, use});
}

template class LevelMatrix<double>;
template class LevelMatrix<float>;

}  // namespace lobatto::amg
