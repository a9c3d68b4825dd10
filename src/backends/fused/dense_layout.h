#pragma once

#include <vector>

#include "backends/term.h"

namespace lobatto {

/// As kernels::DensePlace.
struct DensePlace {
  int first_row = 0;
  int first_point_row = 0;
  int thread_nodes = 1;
};

/// How kernels/fused/dense.h cuts up a team's work, and where it keeps it in the scratch.
struct DenseLayout {
  bool is_gpu = false;
  int cells = 1;
  int thread_cells = 1;
  int thread_points = 1;
  int tile_points = 1;
  int row_stride = 1;
  std::vector<DensePlace> inputs = {};
  std::vector<DensePlace> outputs = {};
  int size = 0;  ///< of the scratch, in numbers
};

/// For one pack of cells on a CPU that has vector registers for this many sums.
DenseLayout cpu_dense_layout(const TermSpec& spec, int sums);

/// For a block of a GPU. Throws KernelFailure if not even one cell fits in `max_bytes`.
DenseLayout gpu_dense_layout(const TermSpec& spec, int threads, int max_bytes);

}  // namespace lobatto
