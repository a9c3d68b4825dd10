#pragma once

#include <filesystem>
#include <vector>

#include "io/checkpoint/checkpoint_file.h"
#include "model/systems/state.h"
#include "space/space.h"

namespace lobatto {

/// Puts a State into a checkpoint file, and takes it out again on any partition of the same mesh. Everything is
/// collective, and throws on every rank.
class SavedState {
 public:
  /// Each nodal array has `components` values at each node of `space`.
  SavedState(const Space& space, int components);

  /// Writes the state, with rank 0's `entries` beside it.
  Writers write(const std::filesystem::path& file, const State& state, CheckpointEntries entries) const;

  /// Returns `state` with its numbers, and with the values of the arrays that it lists. A cell array that comes
  /// with values keeps them if the file lacks it.
  State read(const CheckpointFile& file, State state) const;

 private:
  KeyedRows node_rows(const State& state) const;
  void read_nodal_arrays(const CheckpointFile& file, State& state) const;

  const Space* space_;
  int components_;
  std::vector<RowKey> node_keys_;
};

}  // namespace lobatto
