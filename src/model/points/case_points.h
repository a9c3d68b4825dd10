#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "io/table/point_file.h"
#include "mesh/search/placed_points.h"
#include "model/points/points_entry.h"

namespace lobatto {

class PathBoundary;

/// What a point contributes to the equations. One point may have several roles.
enum class PointRole {
  load,    ///< a force, or a power plus the conductance times the ambient
  ground,  ///< a conductance, or a spring's stiffness
  mass
};

struct PointItem {
  PlacedPoints::Held place;
  Point at{};
  Point numbers{};  ///< a force's components, or one number; a conductance is followed by its ambient
};

/// A case's `points`, bound to its mesh, which must outlive them. Each point belongs to the rank that has its cell.
class CasePoints {
 public:
  /// The force per mass at a place.
  using Acceleration = std::function<Point(const Point& at)>;

  CasePoints() = default;
  /// Reads the files, locates the points and checks their values at t = 0. Collective, and throws on every rank.
  CasePoints(const Case& input, const std::vector<PointsEntry>& entries, const PointKeys& keys, const Mesh& mesh,
             const Acceleration& acceleration = nullptr);

  /// Whether any point has this role. This and the three queries below give the same answer on all ranks.
  bool has(PointRole role) const;
  /// Whether the position or value of any point with this role depends on t.
  bool varies(PointRole role) const { return moving_count(role) > 0 || varies_at_rest(role); }
  bool varies_at_rest(PointRole role) const;
  int moving_count(PointRole role) const;
  /// The number of points, over all ranks, that enter the operator or the mass, and of those that only give loads.
  /// Collective.
  double count_in_operator() const { return count(true); }
  double count_of_loads_alone() const { return count(false); }
  const std::vector<PointsEntry>& given() const { return given_; }

  /// This rank's moving points, or its stationary ones, sorted by block and cell. The stationary points are the same,
  /// and in the same order, at all times. Collective, and throws on every rank.
  std::vector<PointItem> items(PointRole role, bool moving, double time) const;

  /// This rank's points with a positive conductance or stiffness to the ground at t = 0. Collective.
  std::vector<PointItem> anchors() const;

  /// The place of the first entry that has a conductance but no ambient. Call it before subtract_from_ambients().
  std::optional<Place> place_without_ambient() const;
  /// Makes the ambient temperatures relative to `datum`.
  void subtract_from_ambients(double datum);
  /// Multiplies the first component of each load by t.
  void ramp_loads();

  /// A locator that reaches far enough outside the mesh to find every active moving point.
  const PointLocator& locator() const;
  /// Exists only if some moving point has `outside: skip`.
  const PathBoundary& boundary() const { return *boundary_; }
  const Mesh& mesh() const { return locator_->mesh(); }

 private:
  struct Entry;

  double count(bool in_operator) const;

  std::vector<PointsEntry> given_;
  std::shared_ptr<const PointLocator> locator_;
  std::shared_ptr<const PathBoundary> boundary_;
  std::vector<std::shared_ptr<const Entry>> entries_;
};

}  // namespace lobatto
