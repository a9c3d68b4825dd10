#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "physics/solid/contact/point_state.h"
#include "physics/solid/contact/points.h"
#include "physics/solid/rigid_modes.h"

namespace lobatto {

/// How the loads move a part that nothing stops.
enum class Escape { lifts_off, slips_away };

/// The parts of a mesh that only contact holds. While too few of their points touch, they have rigid motions, and the
/// Jacobian is singular. Where the loads drive such a motion, the first points that it would bring into contact, or to
/// rest, are taken to be there already. Any other is pinned. Everything is collective.
class LooseParts {
 public:
  /// The points must outlive this object.
  LooseParts(const SolidModel& model, const ContactPoints& points);

  /// Forgets the iterates so far.
  void restart() { undriven_ = 0; }

  /// Changes the states so that no rigid motion is left. `unbalanced` is the residual that they give, and `load` the
  /// sum of the sizes of the forces on the nodes.
  std::optional<Escape> hold(std::span<const CoulombLaw> laws, std::span<PointState> states,
                             const Array<double>& unbalanced, double load);

 private:
  /// An amount of each of the motions that the supports allow.
  using Motion = std::vector<double>;

  struct Part {
    PartExtent extent;
    int first = 0;  ///< its first motion's place in a Motion
    std::vector<RigidMode> modes{};
  };

  void find_modes(const SolidModel& model, const Parts& parts);
  void place_points(const Parts& parts);
  /// Calls visit(place in a Motion, how far that motion moves the point along the direction).
  template <class Visit>
  void for_each_mode(std::size_t point, const Point& direction, const Visit& visit) const;
  Point motion_at(std::size_t point, const Motion& motion) const;
  /// An orthonormal basis of the motions that the points do not resist.
  std::vector<Motion> free_motions(std::span<const CoulombLaw> laws, std::span<const PointState> states) const;
  /// The work of the unbalanced loads along each motion.
  Motion drive_of(const Array<double>& unbalanced) const;
  /// False if no point is in the way.
  bool block(const Motion& motion, std::span<const CoulombLaw> laws, std::span<PointState> states) const;
  Escape escape_along(const Motion& motion, std::span<const PointState> states) const;
  void pin(const Motion& motion, std::span<PointState> states) const;

  const ContactPoints* points_;
  std::vector<Part> parts_;
  int mode_count_ = 0;
  double size_ = 0;                        ///< of the largest part
  std::vector<int> node_parts_;            ///< -1 for a node that is no displacement of its own
  std::vector<std::array<int, 2>> sides_;  ///< the parts at each point; -1 for a rigid shape
  double undriven_ = 0;                    ///< the drive that the last iterate's pins have taken
};

}  // namespace lobatto
