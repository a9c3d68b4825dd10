#pragma once

#include <span>
#include <vector>

#include "mesh/search/locate.h"
#include "model/points/points_entry.h"

namespace lobatto {

/// The position of the single point that an entry gives with `at`.
Point position_at(const PointsEntry& entry, double time);

enum class PathStatus {
  inactive,
  near_surface,  ///< inactive too, though it moves along the surface and close to it
  active
};

/// Decides whether a moving point with `outside: skip` is active. Such a point is active while it is in a cell. It is
/// also active while it moves along the surface, no further out than the true surface may be: facets fall short of a
/// curved wall, and coordinates are rounded.
class PathBoundary {
 public:
  /// The furthest that an active point may be from a cell, as a fraction of that cell's diagonal.
  static constexpr double reach = 0.1;

  /// The mesh must outlive this. `duration` is that of the run. Collective.
  PathBoundary(const Mesh& mesh, double duration);

  const PointLocator& locator() const { return locator_; }
  const Mesh& mesh() const { return locator_.mesh(); }
  /// This rank's cells that touch the surface.
  std::span<const Entity> cells() const { return cells_; }
  /// Replaces the coordinates beyond the mesh's space dimension by those of the mesh.
  Point on_level(Point at) const;

  /// The status of the entry's point at each of these times. All ranks must pass the same times. Collective.
  std::vector<PathStatus> status(const PointsEntry& entry, std::span<const double> times) const;
  /// The same, when all ranks already know the point's location at each time.
  std::vector<PathStatus> status(const PointsEntry& entry, std::span<const double> times,
                                 std::span<const Location> locations) const;

  /// How far the true surface may deviate from the facets.
  struct Slack {
    double distance = 0;
    double sine = 0;  ///< of the angle between the surface and a facet
  };

 private:
  PathStatus status_at(const PointsEntry& entry, double time, const Location& location) const;

  PointLocator locator_;
  double time_increment_;  ///< the time increment for finding a velocity by differences
  Point level_;
  std::vector<Slack> slacks_;  ///< [local vertex]
  std::vector<Entity> cells_;
};

}  // namespace lobatto
