#pragma once

#include <span>
#include <vector>

#include "mesh/search/locate.h"
#include "model/points/points_entry.h"

namespace lobatto {

/// Of an entry's one point.
Point position_at(const PointsEntry& entry, double time);

enum class Presence {
  absent,
  hovering,  ///< absent too, though it runs along the surface and close to it
  present
};

/// Where the mesh ends, for moving points with `outside: skip`. Such a point counts while it is in a cell. It also
/// counts while it runs along the surface, no further out than the true surface may be: facets fall short of a curved
/// wall, and numbers are rounded.
class PathBoundary {
 public:
  /// The furthest that such a point may be from a cell, as a part of that cell's diagonal.
  static constexpr double reach = 0.1;

  /// The mesh must outlive this. `duration` is that of the run. Collective.
  PathBoundary(const Mesh& mesh, double duration);

  const PointLocator& locator() const { return locator_; }
  const Mesh& mesh() const { return locator_.mesh(); }
  /// This rank's cells that touch the surface.
  std::span<const Entity> cells() const { return cells_; }
  /// Gives a point the coordinates that the mesh's space lacks.
  Point on_level(Point at) const;

  /// At each of these times, which all ranks give. Collective.
  std::vector<Presence> presence(const PointsEntry& entry, std::span<const double> times) const;
  /// The same, where all ranks know the locations already.
  std::vector<Presence> presence(const PointsEntry& entry, std::span<const double> times,
                                 std::span<const Location> locations) const;

  /// How far the true surface may stray from the facets.
  struct Slack {
    double distance = 0;
    double sine = 0;  ///< of the angle between them
  };

 private:
  Presence presence_at(const PointsEntry& entry, double time, const Location& location) const;

  PointLocator locator_;
  double instant_;  ///< short enough to find a velocity
  Point level_;
  std::vector<Slack> slacks_;  ///< [local vertex]
  std::vector<Entity> cells_;
};

}  // namespace lobatto
