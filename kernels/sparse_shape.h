// What the host and the kernels of kernels/gpu/sparse.h agree on.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// A block has 2^height_bits rows, which share its threads: thread t serves row t % 2^height_bits.
constexpr int sparse_thread_bits = 8;
constexpr int sparse_threads = 1 << sparse_thread_bits;
constexpr int dense_height_bits = 2;

/// The entries that a thread loads before it waits for any.
constexpr int sparse_batch = 8;

/// A slice's threads have their entries interleaved, and padded with zeros to the same number.
constexpr int slice_threads = 32;

/// Sliced ELL. A row's entries are dealt to its threads in turn.
template <class Real>
struct SlicedRows {
  int rows;
  int height_bits;
  const Index* slice_starts;  ///< one more than the slices
  const int* columns;
  const Real* values;
};

}  // namespace lobatto::kernels
