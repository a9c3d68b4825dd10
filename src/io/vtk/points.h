#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/vtk/cell_layout.h"
#include "space/space.h"

namespace lobatto::vtk {

/// Consecutive cells of one block, which one thread works on. Their distinct points are its slots, numbered as the
/// cells first reach them. A point is the chunk's own if no earlier chunk has it.
struct Chunk {
  /// An index into `slots` or `points`.
  using Index = std::uint16_t;

  int block = 0;
  int first_cell = 0;
  int cell_count = 0;
  std::int32_t first_point = 0;        ///< its own points are numbered from here on
  std::vector<Index> slots{};          ///< [cell][point of the block's layout]
  std::vector<std::int32_t> points{};  ///< [slot]
  std::vector<Index> sources{};        ///< [own point]: where `slots` first has it
  std::vector<Index> borrowed{};       ///< the slots that are not its own, by ascending point
};

/// What this rank has of a node that another rank has too.
struct HaloPoint {
  int region = 0;
  double place = 0;  ///< tells the images of a periodic node apart
  std::int32_t point = 0;
};

/// The points of one rank's piece, numbered as the cells first reach them. Cells that share a node share its point,
/// unless they are in different regions or on opposite sides of a periodic mesh.
class PiecePoints {
 public:
  /// `regions` is [block][cell], or empty for one region. `is_periodic` must be the same on all ranks. The space must
  /// outlive this. Does not communicate.
  PiecePoints(const Space& space, std::span<const std::vector<int>> regions, bool is_periodic);

  const Space& space() const { return *space_; }
  std::int32_t count() const { return count_; }
  const CellLayout& layout(int block) const { return layouts_[block]; }
  /// In the order of the cells.
  std::span<const Chunk> chunks() const { return chunks_; }

  /// The points of the node space().halo.nodes[entry].
  std::span<const HaloPoint> on_halo(std::size_t entry) const {
    return std::span(halo_points_).subspan(halo_starts_[entry], halo_starts_[entry + 1] - halo_starts_[entry]);
  }
  /// Two places are the same if they are no further apart.
  double tolerance() const { return tolerance_; }

 private:
  class Numbering;

  const Space* space_;
  double tolerance_;
  std::vector<CellLayout> layouts_;
  std::vector<Chunk> chunks_;
  std::vector<HaloPoint> halo_points_;
  std::vector<std::size_t> halo_starts_{0};
  std::int32_t count_ = 0;
};

}  // namespace lobatto::vtk
