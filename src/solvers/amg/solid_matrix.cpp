#include "solvers/amg/solid_matrix.h"

#include <algorithm>

namespace lobatto::petsc {
namespace {

/// With zeros where fixed components have left gaps, since GAMG reads the rows of a node as one.
CompressedRows in_whole_blocks(const SparseRows& matrix) {
  const int n = matrix.block_size;
  CompressedRows whole;
  whole.block_size = n;
  whole.columns.reserve(matrix.columns.size() + matrix.columns.size() / 16);
  whole.values.reserve(whole.columns.capacity());
  std::vector<std::int64_t> nodes;
  for (std::int64_t first = 0; first < matrix.rows(); first += n) {
    nodes.clear();
    for (std::int64_t k = matrix.offsets[first]; k < matrix.offsets[first + n]; ++k)
      if (nodes.empty() || nodes.back() != matrix.columns[k] / n) nodes.push_back(matrix.columns[k] / n);
    std::sort(nodes.begin(), nodes.end());
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    for (std::int64_t row = first; row < first + n; ++row) {
      std::int64_t next = matrix.offsets[row];
      for (const std::int64_t node : nodes)
        for (std::int64_t column = node * n; column < (node + 1) * n; ++column) {
          whole.columns.push_back(static_cast<PetscInt>(column));
          const bool is_stored = next < matrix.offsets[row + 1] && matrix.columns[next] == column;
          whole.values.push_back(is_stored ? matrix.values[next++] : 0);
        }
      whole.offsets.push_back(static_cast<PetscInt>(whole.values.size()));
    }
  }
  return whole;
}

/// PETSc wants them orthonormal. A mode that the supports have made dependent on the others is left out.
void attach_modes(const SparseRows& matrix, Mat copy, const Communicator& communicator) {
  std::vector<Vector> modes;
  std::vector<Vec> handles;
  for (const std::vector<double>& entries : matrix.rigid_modes) {
    Vector mode;
    check(MatCreateVecs(copy, mode.out(), nullptr));
    check(VecCopy(vector_over(entries, communicator).get(), mode.get()));
    double before = 0, after = 0;
    check(VecNorm(mode.get(), NORM_2, &before));
    for (Vec earlier : handles) {
      double share = 0;
      check(VecDot(mode.get(), earlier, &share));
      check(VecAXPY(mode.get(), -share, earlier));
    }
    check(VecNorm(mode.get(), NORM_2, &after));
    if (!(after > 1e-10 * before)) continue;
    check(VecScale(mode.get(), 1 / after));
    handles.push_back(modes.emplace_back(std::move(mode)).get());
  }
  if (handles.empty()) return;
  Owned<MatNullSpace, MatNullSpaceDestroy> space;
  check(MatNullSpaceCreate(communicator.handle(), PETSC_FALSE, static_cast<PetscInt>(handles.size()), handles.data(),
                           space.out()));
  check(MatSetNearNullSpace(copy, space.get()));
}

}  // namespace

Matrix copy_solid_matrix(const SparseRows& matrix, const Communicator& communicator) {
  const CompressedRows rows = in_whole_blocks(matrix);
  require_index_range(std::ssize(rows.values), "matrix entries on one rank", communicator);
  Matrix copy = copy_matrix(rows, communicator);
  attach_modes(matrix, copy.get(), communicator);
  return copy;
}

}  // namespace lobatto::petsc
