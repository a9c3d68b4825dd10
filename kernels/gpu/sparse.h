// The products of kernels/loops/sparse.h with coalesced loads, and several threads to a row where rows are few.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/loops/sparse.h"
#include "kernels/sparse_shape.h"

namespace lobatto::kernels {

/// Gives each of the first `height` threads the sum over its row's threads, in a fixed order.
template <class T>
LOBATTO_HD T sum_over_row(T mine, int height) {
  if (height == sparse_threads) return mine;
  T* partial = shared_memory<T>();
  partial[thread_index()] = mine;
  barrier();
  if (thread_index() < height)
    for (int other = thread_index() + height; other < sparse_threads; other += height) mine += partial[other];
  return mine;
}

template <class Real>
LOBATTO_HD Real share_of_row(const SlicedRows<Real>& matrix, const Real* in) {
  const int slice = block_index() * (sparse_threads / slice_threads) + thread_index() / slice_threads;
  const Index start = matrix.slice_starts[slice];
  const int* columns = matrix.columns + start + thread_index() % slice_threads;
  const Real* values = matrix.values + start + thread_index() % slice_threads;
  Real sum = 0;
  _Pragma("unroll 1") for (int left = static_cast<int>((matrix.slice_starts[slice + 1] - start) / slice_threads);
                           left > 0; left -= sparse_batch) {
    int column[sparse_batch];
    Real value[sparse_batch], entry[sparse_batch];
    LOBATTO_UNROLL
    for (int k = 0; k < sparse_batch; ++k) {
      const int place = k * slice_threads;
      column[k] = k < left ? columns[place] : 0;
      value[k] = k < left ? values[place] : Real(0);
    }
    LOBATTO_UNROLL
    for (int k = 0; k < sparse_batch; ++k) entry[k] = k < left ? in[column[k]] : Real(0);
    LOBATTO_UNROLL
    for (int k = 0; k < sparse_batch; ++k) sum += value[k] * entry[k];
    columns += Index{sparse_batch} * slice_threads;
    values += Index{sparse_batch} * slice_threads;
  }
  return sum;
}

template <class Real>
LOBATTO_HD void sliced_product(const SlicedRows<Real>& matrix, const Real* in, const ProductUse<Real>& use) {
  const int height = 1 << matrix.height_bits;
  const int row = block_index() * height + thread_index();
  const bool stores = thread_index() < height && row < matrix.rows;
  // Loaded first, since a small level's time is the length of its chain of loads.
  const Real rest = stores ? use.rest(row) : Real(0), factor = stores ? use.factor(row) : Real(0);
  const Real product = sum_over_row(share_of_row(matrix, in), height);
  if (stores) use.out[row] = factor * (use.weight * product + rest);
}

/// The grid has a thread for each diagonal row, too.
template <class Real>
LOBATTO_HD void inverse_product(const InverseProduct<Real>& inverse) {
  constexpr int height = 1 << dense_height_bits;
  const int row = block_index() * height + thread_index() % height;
  const bool is_dense = row < inverse.dense_rows;
  const double share = is_dense ? inverse.partial_sum(row, thread_index() / height, sparse_threads / height) : 0.0;
  const double sum = sum_over_row(share, height);
  if (is_dense && thread_index() < height) inverse.out[inverse.rows[row]] = static_cast<Real>(sum);
  const int diagonal_row = block_index() * sparse_threads + thread_index();
  if (diagonal_row < inverse.diagonal_rows) inverse(inverse.dense_rows + diagonal_row);
}

}  // namespace lobatto::kernels
