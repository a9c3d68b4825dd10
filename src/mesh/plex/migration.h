#pragma once

#include <compare>
#include <vector>

#include "mesh/mesh.h"
#include "mesh/plex/handles.h"

namespace lobatto::plex {

/// Where a cell is before it moves.
struct CellAddress {
  int rank = 0;
  int block = 0;
  int cell = 0;

  auto operator<=>(const CellAddress&) const = default;
};

/// Moves cells, and whatever is stored by cell, through a star forest for each block: its roots are the cells where
/// they are, and its leaves the cells where they will be. Everything here is collective.
class Migration {
 public:
  /// This rank gets the cells at `arrivals`, in the order of their addresses.
  Migration(const Mesh& mesh, std::vector<CellAddress> arrivals);

  /// Moves the cells with their coordinates, groups and periodic entities. CellBlock::partition_boundary_count becomes
  /// 0.
  void move(Mesh& mesh) const;

  /// Moves a table of one block, with `width` values for each cell.
  template <class T>
  void move(int block, std::size_t width, std::vector<T>& table) const {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % sizeof(int) == 0);
    std::vector<T> moved;
    communicator_.together([&] {
      require_indexable(std::max(blocks_[block].before, blocks_[block].after) * width * sizeof(T));
      moved.resize(blocks_[block].after * width);
    });
    if (width > 0) broadcast_items(blocks_[block].forest, width * sizeof(T), table.data(), moved.data());
    table = std::move(moved);
  }

 private:
  struct Block {
    StarForest forest;
    int before = 0, after = 0;  ///< this rank's cells
  };

  /// Throws if PETSc could not index a table of this size.
  static void require_indexable(std::size_t bytes);

  /// Moves records of which a cell may have any number. `cell_of` gives a reference to a record's cell.
  template <class Record, class CellOf>
  std::vector<Record> move_records(int block, std::vector<Record> records, const CellOf& cell_of) const;

  void move_cells(Mesh& mesh) const;
  void move_groups(Mesh& mesh) const;
  void move_periodic_entities(Mesh& mesh) const;

  Communicator communicator_;
  std::vector<Block> blocks_;
};

}  // namespace lobatto::plex
