#pragma once

#include <cstdint>
#include <vector>

#include "base/point.h"

namespace lobatto {

/// A face of the mesh file, or a cell of a shell or a space curve, that only approximates a smooth wall.
struct WallFacet {
  std::int64_t source_id = 0;  ///< of its cell
  int region = 0;              ///< stands for the groups that its cell is in
  int other_region = -1;       ///< the same beyond the face; -1 if it is an outer one
  Point centre{};
  Point inward{};     ///< a unit normal; 0 for a cell
  double radius = 0;  ///< of a sphere about the centre that holds its corners
  double kink = 0;    ///< the largest angle to a neighbour that the smooth wall lacks, in radians
  double gap = 0;     ///< the volume that it wrongly adds or leaves out, less what the far side of a thin wall makes up
  double thickness = 0;  ///< of the body behind it, if that is thin and curves with it; else 0
  double sag = 0;        ///< its greatest distance from the smooth wall
};

/// What a mesh file's facets do to its shape. It names cells by CellBlock::source_ids, so it holds for any refinement
/// and any partition.
struct Facets {
  static constexpr int filter_words = 1 << 14;

  /// Each is on the home_rank() of its source_id; they ascend by that.
  std::vector<WallFacet> facets;
  /// About the relative error of the volume, plus that of the outer area.
  double shape_error = 0;
  /// A bit for each source_id, modulo their number, that has a facet on some rank.
  std::vector<std::int64_t> filter = std::vector<std::int64_t>(filter_words);

  void add_to_filter(std::int64_t id) { filter[id >> 6 & (filter_words - 1)] |= std::int64_t{1} << (id & 63); }
  bool may_have(std::int64_t id) const { return (filter[id >> 6 & (filter_words - 1)] >> (id & 63) & 1) != 0; }
};

}  // namespace lobatto
