#include "solvers/amg/level_matrix.h"

#include <algorithm>
#include <utility>

#include "kernels/loops/vector.h"
#include "solvers/amg/row_products.h"

namespace lobatto::amg {

template <class Real>
LevelMatrix<Real>::LevelMatrix(DistributedMatrix matrix, const GpuProducts<Real>& gpu)
    : device_(&matrix.device()), gpu_(&gpu), shape_(matrix.local.shape) {
  if (matrix.communicator.any(!matrix.ghosts.empty())) {
    keep_ghost_part(matrix);
    matrix.local = columns_of(matrix.local, 0, matrix.own_columns());
  }
  if (gpu.usable()) {
    sliced_ = gpu.slice(matrix.local);
  } else {
    own_ = rounded(std::move(matrix.local));
  }
}

template <class Real>
auto LevelMatrix<Real>::rounded(BlockMatrix matrix) -> Compressed {
  Array<Real> values(matrix.device(), matrix.values.size());
  matrix.device().for_each(values.size(), kernels::Scale<Real, double>{{}, values.data(), 1, matrix.values.data()});
  return {std::move(matrix.offsets), std::move(matrix.columns), std::move(values)};
}

template <class Real>
kernels::BlockRows<const Real> LevelMatrix<Real>::view_of(const Compressed& part) const {
  const auto rows = static_cast<int>(part.offsets.size() - 1);
  return {rows, shape_.height, shape_.width, part.offsets.data(), part.columns.data(), part.values.data()};
}

template <class Real>
void LevelMatrix<Real>::keep_ghost_part(const DistributedMatrix& matrix) {
  HostRows part = columns_of(matrix.local, matrix.own_columns(), shape_.columns).download();
  const auto owner_of = [&](int column) { return matrix.ghosts[column - matrix.own_columns()]; };
  std::vector<OwnedEntry> used(part.columns.size());
  std::ranges::transform(part.columns, used.begin(), owner_of);
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (int& column : part.columns)
    column = static_cast<int>(std::ranges::lower_bound(used, owner_of(column)) - used.begin());

  std::vector<int> rows;
  for (int row = 0; row < shape_.rows; ++row)
    if (part.offsets[row + 1] > part.offsets[row]) rows.push_back(row);
  part.offsets.erase(std::unique(part.offsets.begin(), part.offsets.end()), part.offsets.end());
  ghost_ = rounded(BlockMatrix(*device_, shape_, part));
  ghost_rows_ = Array<int>(*device_, rows);

  std::vector<OwnedEntry> wanted;
  for (const auto& [rank, node] : used)
    for (int j = 0; j < shape_.width; ++j) wanted.push_back({rank, node * shape_.width + j});
  exchange_.emplace(wanted, *device_, matrix.communicator);
}

template <class Real>
void LevelMatrix<Real>::multiply(const Real* in, const kernels::ProductUse<Real>& use) {
  if (exchange_) exchange_->begin(in);
  if (gpu_->usable()) {
    gpu_->multiply(sliced_, in, use);
  } else {
    multiply_rows(*device_, view_of(own_), in, use);
  }
  if (const Real* ghosts = exchange_ ? exchange_->finish() : nullptr)
    device_->for_each(ghost_rows_.size() * shape_.height,
                      kernels::AddGhostProduct<Real>{view_of(ghost_), ghost_rows_.data(), ghosts, use});
}

template class LevelMatrix<double>;
template class LevelMatrix<float>;

}  // namespace lobatto::amg
