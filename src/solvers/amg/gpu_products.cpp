#include "solvers/amg/gpu_products.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/exchange.h"
#include "base/log.h"
#include "kernels/loops/slices.h"
#include "kernels/sparse_shape.h"

namespace lobatto::amg {
namespace {

using kernels::slice_threads;
using kernels::sparse_thread_bits;
using kernels::sparse_threads;

int blocks_for(int rows, int height_bits) { return (rows + (1 << height_bits) - 1) >> height_bits; }

/// A row gets more threads while the GPU has idle ones, until each has one batch of entries. Very long rows, as at a
/// high degree, get more in any case: their lengths differ widely, and a slice with fewer rows has less padding.
int choose_height_bits(Index rows, Index entries, const GpuInfo& gpu) {
  constexpr int long_share = 32, least_bits = 3;
  const Index room = Index{gpu.multiprocessors} * multiprocessor_threads;
  int bits = sparse_thread_bits;
  for (Index threads = rows; bits > least_bits; threads *= 2, --bits)
    if (entries <= threads * (2 * threads <= room ? kernels::sparse_batch * 3 / 4 : long_share)) break;
  return bits;
}

}  // namespace

template <class Real>
GpuProducts<Real>::GpuProducts(Device& device) : gpu_(dynamic_cast<GpuDevice*>(&device)) {
  if (!gpu_) return;
  build_ = gpu_->compiler().request(fmt::format(R"(#include "kernels/gpu/sparse.h"
using namespace lobatto::kernels;
using Real = {};
LOBATTO_KERNEL(sparse_threads) amg_sliced(const SlicedRows<Real> matrix, const Real* in, const ProductUse<Real> use) {{
  sliced_product(matrix, in, use);
}}
LOBATTO_KERNEL(sparse_threads) amg_inverse(const InverseProduct<Real> inverse) {{ inverse_product(inverse); }}
)",
                                                type_name<Real>()));
}

template <class Real>
void GpuProducts<Real>::load(const Communicator& communicator) {
  if (!gpu_) return;
  gpu_->compiler().finish();
  std::string failure;
  try {
    sliced_ = gpu_->load(*build_, "amg_sliced", sparse_threads, sparse_threads * sizeof(Real));
    inverse_ = gpu_->load(*build_, "amg_inverse", sparse_threads, sparse_threads * sizeof(double));
    const kernels::InverseProduct<Real> no_rows{};
    gpu_->launch(inverse_, 1, {&no_rows});
  } catch (const KernelFailure& reason) {
    failure = reason.what();
    gpu_ = nullptr;
  }
  if (communicator.all(usable())) return;
  log::notice(fmt::format("the algebraic multigrid falls back to slower GPU kernels: {}",
                          std::ranges::max(distinct_texts(communicator, {failure}))));
}

template <class Real>
SlicedMatrix<Real> GpuProducts<Real>::slice(const BlockMatrix& matrix) const {
  const int rows = matrix.shape.rows * matrix.shape.height;
  const kernels::Slicing slicing{matrix.view(), choose_height_bits(rows, matrix.values.size(), gpu_->info())};
  const Index threads = Index{blocks_for(rows, slicing.height_bits)} * sparse_threads;
  Array<Index> starts(*gpu_, threads / slice_threads + 1);
  gpu_->for_each(starts.size() - 1, kernels::SizeSlice{slicing, starts.data()});
  Array<int> columns(*gpu_, sum_up(starts));
  Array<Real> values(*gpu_, columns.size());
  gpu_->for_each(threads, kernels::FillSlice<Real>{slicing, starts.data(), columns.data(), values.data()});
  return {rows, slicing.height_bits, std::move(starts), std::move(columns), std::move(values)};
}

template <class Real>
void GpuProducts<Real>::multiply(const SlicedMatrix<Real>& matrix, const Real* in,
                                 const kernels::ProductUse<Real>& use) const {
  if (matrix.rows == 0) return;
  const kernels::SlicedRows<Real> rows{matrix.rows, matrix.height_bits, matrix.slice_starts.data(),
                                       matrix.columns.data(), matrix.values.data()};
  gpu_->launch(sliced_, blocks_for(matrix.rows, matrix.height_bits), {&rows, &in, &use});
}

template <class Real>
void GpuProducts<Real>::multiply(const kernels::InverseProduct<Real>& inverse) const {
  const int blocks = std::max(blocks_for(inverse.dense_rows, kernels::dense_height_bits),
                              blocks_for(inverse.diagonal_rows, sparse_thread_bits));
  if (blocks > 0) gpu_->launch(inverse_, blocks, {&inverse});
}

template class GpuProducts<double>;
template class GpuProducts<float>;

}  // namespace lobatto::amg
