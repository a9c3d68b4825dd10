#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "physics/solid/contact/coupling.h"
#include "physics/solid/contact/dual_mortar.h"
#include "physics/solid/contact/pairs.h"

namespace lobatto {

/// One function of a slave surface's contact basis. It is on the rank that owns its node.
struct ContactPoint {
  int pair = 0;
  std::int32_t node = 0;
  DualMortar::Node opposite{};  ///< between bodies
  PointBlock free{};            ///< the projector onto the directions that no support holds
  Point position{};             ///< the coefficient of the undeformed position
  /// Whether a support holds the node along a direction in which the body opposite is free.
  bool is_held_alone = false;
};

/// The surfaces of one contact pair.
struct PairSurfaces {
  const ContactPair* pair = nullptr;
  std::optional<ContactSurface> slave{};
  std::optional<ContactSurface> master{};  ///< absent for a rigid shape, as is the next
  std::optional<DualMortar> mortar{};
  std::vector<OwnedEntry> points{};  ///< of each node of the space; a negative index for none
};

/// The points of all of a solid's contacts, and the maps to them. Everything is collective.
class ContactPoints {
 public:
  /// The pairs must outlive this object. Throws an Error for a pair none of whose nodes can move.
  ContactPoints(std::span<const ContactPair> pairs, std::shared_ptr<Dofs> dofs, int quadrature);

  const std::vector<ContactPoint>& all() const { return points_; }
  const std::deque<PairSurfaces>& surfaces() const { return surfaces_; }
  const ContactPair& pair_of(const ContactPoint& point) const { return *surfaces_[point.pair].pair; }
  Dofs& dofs() const { return *dofs_; }

  /// On the body's own unknowns, or on those of a level of the preconditioner.
  std::shared_ptr<ContactMotions> motions(const std::shared_ptr<Dofs>& level) const;
  const std::shared_ptr<ContactMotions>& motions() const { return motions_; }
  /// From forces at the nodes to those at the points: a left inverse of the transpose of the motions.
  const std::shared_ptr<NodeMap>& residuals() const { return residuals_; }

  /// The points' motions, for these unknowns.
  std::vector<Point> motions_for(const Array<double>& unknowns) const;
  /// r -= the forces that those at the points put on the unknowns.
  void subtract_forces(std::span<const Point> forces, Array<double>& r) const;

  /// One pair's vectors at the nodes of a space, every copy included; 0 elsewhere. The space numbers the owned nodes
  /// of the surfaces as the points' own does.
  std::vector<Point> at_nodes(int pair, std::span<const Point> at_points, const Space& space) const;
  std::vector<Point> at_nodes(int pair, std::span<const Point> at_points) const {
    return at_nodes(pair, at_points, dofs_->space());
  }

 private:
  void add_pair(const ContactPair& pair, std::span<const PointBlock> free, int quadrature);
  void number_points(PairSurfaces& surfaces, std::span<const PointBlock> free);
  std::vector<MapEntry> slave_entries(const Space& space) const;
  std::vector<MapEntry> residual_entries() const;
  void place_points();
  void compare_supports(std::span<const PointBlock> free);

  std::shared_ptr<Dofs> dofs_;
  std::deque<PairSurfaces> surfaces_;
  std::vector<ContactPoint> points_;
  std::shared_ptr<ContactMotions> motions_;
  std::shared_ptr<NodeMap> residuals_;
};

}  // namespace lobatto
