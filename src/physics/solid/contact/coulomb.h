// Signorini's condition and Coulomb's law at one contact point, as a projection onto the cone of friction (Alart and
// Curnier). The force that is projected is the point's own residual, less a stiffness times its gap and its slip. At a
// solution the force is the residual, so the gap and the slip of a point that sticks are 0 whatever the stiffness.
#pragma once

#include <array>
#include <cstdint>

#include "base/point.h"

namespace lobatto {

/// A 3 by 3 matrix, row by row.
using PointBlock = std::array<double, 9>;

inline constexpr PointBlock identity_block{1, 0, 0, 0, 1, 0, 0, 0, 1};

Point product_of(const PointBlock& block, const Point& vector);
/// block += factor vector vectorᵀ
void add_square(PointBlock& block, double factor, const Point& vector);

/// Without friction, a point that touches is slipping.
enum class Touch : std::uint8_t { open, sticking, slipping };

/// The arguments of the methods are the point's `residual`, which is the force that would balance it, and its `motion`:
/// its displacement, less that of the body opposite.
struct CoulombLaw {
  /// The force before it is projected.
  struct Trial {
    double gap = 0;
    Point normal{};  ///< of length 1, and into the point's body
    double push = 0;
    Point shear{};
    Point slip{};  ///< since the last equilibrium
    /// False if the supports decide the gap.
    bool can_touch = false;
  };

  struct Slopes {
    PointBlock by_residual{}, by_motion{};
  };

  Trial trial(const Point& residual, const Point& motion) const;
  /// Which part of the cone the trial is projected onto.
  Touch touch_of(const Trial& found) const;
  /// The force on the point's body, if it touches in this way.
  Point force(const Trial& found, Touch touch) const;
  Slopes slopes(const Point& residual, const Point& motion, Touch touch) const;

  /// The projector onto the directions in which the contact resists a motion.
  PointBlock resisted(const Trial& found, Touch touch) const;
  /// Symmetric springs that stand in for the contact.
  PointBlock springs(const Trial& found, Touch touch) const;

  double stiffness = 0;
  double friction = 0;
  PointBlock free = identity_block;  ///< the projector onto the directions that no support holds
  /// Whether the point may slip along a direction that a support holds. Its residual says nothing of the shear there.
  bool is_dragged = false;

  double gap = 0;     ///< with no motion
  Point normal{};     ///< of a flat counterpart
  double radius = 0;  ///< of a sphere; 0 for anything flat
  Point arm{};        ///< from the sphere's centre to the point, with no motion

  Point stuck_at{};  ///< the motion that has no slip
  Point last_force{};
};

}  // namespace lobatto
