#pragma once

#include <vector>

#include "backends/term.h"

namespace lobatto {

/// Whether kernels/fused/columns.h can run the term.
bool suits_columns(const TermSpec& spec);

/// Where that kernel keeps a team's cells in its scratch, in numbers.
struct ColumnLayout {
  bool takes_whole_planes = false;
  int node_y_stride = 0;  ///< before the first stage and after the last
  int y_stride = 0;
  int array_stride = 0;
  int mode_stride = 0;
  int component_stride = 0;
  int cell_stride = 0;
  int cell_data_offset = 0;
  int cell_data_stride = 0;
  int rule_offset = 0;  ///< of the coordinates along a line, then the weights
  int size = 0;
  std::vector<int> first;  ///< where each thread's plane or line starts, in the two stages; -1 for an idle thread
  std::vector<int> second;
};

/// The smallest layout.
ColumnLayout packed_column_layout(const TermSpec& spec, int cells, bool takes_whole_planes);

/// A layout of at most `max_size` numbers with few bank conflicts in a GPU's shared memory; the packed one if none is
/// that small.
ColumnLayout padded_column_layout(const TermSpec& spec, int cells, bool takes_whole_planes, int max_size);

}  // namespace lobatto
