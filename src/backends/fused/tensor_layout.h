#pragma once

#include "backends/term.h"

namespace lobatto {

/// Where kernels/fused/tensor.h keeps a team's cells in its scratch, in numbers.
struct TensorLayout {
  int x_stride = 1;
  int y_stride = 0;
  int z_stride = 0;
  int array_stride = 0;
  int cell_stride = 0;
  int cell_data_offset = 0;
  int cell_data_stride = 0;
  int rule_offset = 0;  ///< of the coordinates along a line, then the weights
  int size = 0;
};

/// The smallest layout.
TensorLayout packed_layout(const TermSpec& spec, int cells);

/// The layout of at most `max_size` numbers with the fewest bank conflicts in a GPU's shared memory, found by counting
/// them for every order of the axes and a range of paddings; the packed one if none is that small.
TensorLayout padded_layout(const TermSpec& spec, int cells, int max_size);

/// The shared memory that staging the cells' point data takes (kernels/gpu/tensor_team.h); 0 if they cannot be staged.
int staged_bytes(const TermSpec& spec, int cells);

/// Whether two threads can share a line's points in the stage that applies the law.
bool can_halve_lines(const TermSpec& spec);

/// How many lines of a cell the stage that applies the law works on.
int law_lines(const TermSpec& spec);

}  // namespace lobatto
