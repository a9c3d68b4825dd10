#pragma once

#include <memory>
#include <vector>

#include "io/table/point_file.h"
#include "mesh/search/placed_points.h"
#include "model/points/points_entry.h"

namespace lobatto {

class PathBoundary;

/// What a point does. One may do several things.
enum class PointRole {
  load,    ///< a force; or a power, with the conductance times the ambient
  ground,  ///< a conductance, or a spring's stiffness
  mass
};

struct PointItem {
  PlacedPoints::Held place;
  Point at{};
  Point numbers{};  ///< a force's components, or one number; after a conductance, its ambient
};

/// A case's `points`, bound to its mesh, which must outlive them. Each is with the one rank that has its cell.
class CasePoints {
 public:
  CasePoints() = default;
  /// Reads the files, locates the points and checks their values at t = 0. Collective; so are its errors.
  CasePoints(const Case& input, const std::vector<PointsEntry>& entries, const PointKeys& keys, const Mesh& mesh);

  /// These are the same on all ranks.
  bool has(PointRole role) const;
  /// Whether any such point's place or value depends on t.
  bool varies(PointRole role) const { return moving_count(role) > 0 || varies_at_rest(role); }
  bool varies_at_rest(PointRole role) const;
  int moving_count(PointRole role) const;
  /// Over all ranks: the points that have a part in the operator or the mass, and the others. Collective.
  double count_in_operator() const { return count(true); }
  double count_of_loads_alone() const { return count(false); }
  const std::vector<PointsEntry>& given() const { return given_; }

  /// This rank's points that move, or those that stay, by block and cell. Those that stay are always the same, and in
  /// the same order. Collective; so are its errors.
  std::vector<PointItem> items(PointRole role, bool moving, double time) const;

  /// This rank's points that tie the body to the ground at t = 0. Collective.
  std::vector<PointItem> anchors() const;

  /// Of the first entry that has a conductance, but no ambient. Call it before the next.
  std::optional<Place> place_without_ambient() const;
  /// Counts the ambients from this temperature.
  void subtract_from_ambients(double datum);
  /// Multiplies the first component of each load by t.
  void ramp_loads();

  /// It finds every moving point that counts.
  const PointLocator& locator() const;
  /// There is one if some moving point has `outside: skip`.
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
