#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "mesh/mesh.h"
#include "mesh/search/box_tree.h"
#include "mesh/search/rank_directory.h"

namespace lobatto {

/// A point outside the mesh is still found if it is within this fraction of a cell's size (the diagonal of its bounding
/// box). That covers the gap between a circle and about 25 straight cells around it.
inline constexpr double locate_reach = 0.02;

struct Location {
  int rank = -1;  ///< -1 if the point is outside
  int block = 0;
  int cell = 0;
  Point reference{};    ///< of the point, or of the nearest that the cell has
  double distance = 0;  ///< between those; 0 if the point is in the cell or on its boundary, to rounding

  bool found() const { return rank >= 0; }
};

using CellFilter = std::function<bool(int block, int cell)>;

/// Search trees over a mesh's cells and over its ranks. Build it once, and use it for any number of sets of points,
/// such as those of each time step. It borrows the mesh.
class PointLocator {
 public:
  /// Over the cells that `wanted` accepts, or all. With a `reach` of 0, it finds only the points in them. Collective.
  explicit PointLocator(const Mesh& mesh, const CellFilter& wanted = {}, double reach = locate_reach);

  const Mesh& mesh() const { return *mesh_; }

  /// For each of this rank's points, the cell that contains it, or else the nearest within reach. A tie goes to the
  /// first cell in the mesh file, so the result does not depend on the partition. Any rank may ask for any points, or
  /// none; they are sent only to the ranks near them. A coordinate that the mesh's space lacks may be 0. Collective.
  std::vector<Location> locate(std::span<const Point> points) const;

 private:
  struct Claim;
  enum class Effort { inside, nearest };

  void locate_batch(std::span<const Point> given, std::span<Location> locations) const;
  std::vector<Claim> search_ranks(std::span<const Point> points, Effort effort) const;
  std::vector<Claim> search_cells(std::span<const Point> points, Effort effort) const;
  void search_cells(std::span<const Point> points, Effort effort, std::span<Claim> best) const;

  const Mesh* mesh_;
  double reach_;
  Point level_{};  ///< of the coordinates that the mesh's space lacks
  std::vector<Entity> cells_;
  BoxTree cell_tree_;
  std::optional<RankDirectory> ranks_;  ///< if there are several
};

/// The same for one point, which every rank gives and every rank gets the result for. Collective.
std::optional<Location> locate(const Mesh& mesh, const Point& point, const CellFilter& wanted = {});

}  // namespace lobatto
