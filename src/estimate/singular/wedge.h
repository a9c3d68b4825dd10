// Near the tip of a wedge, a solution is a sum of terms r^lambda f(theta). Its gradient is unbounded if some exponent
// has a real part below 1 (Williams, J. Appl. Mech. 19, 1952; Dempsey and Sinclair, J. Elasticity 9, 1979).
#pragma once

#include <array>
#include <vector>

namespace lobatto {

/// A sector of one isotropic material.
struct WedgeSector {
  double angle = 0;
  double modulus = 1;  ///< a conductivity, or a shear modulus
  double kolosov = 0;  ///< in plane strain, 3 - 4 nu
};

/// Which parts of the unknown a flank of a wedge fixes. The rest of its flux is given.
struct WedgeFlank {
  bool fixes_normal = false;
  bool fixes_radial = false;
  bool fixes_along = false;  ///< the displacement along the edge, or a scalar

  bool operator==(const WedgeFlank&) const = default;
};

struct Wedge {
  std::vector<WedgeSector> sectors;  ///< from the first flank to the second
  bool is_closed = false;            ///< the last sector joins the first, and there are no flanks
  std::array<WedgeFlank, 2> flanks{};
};

/// The least real part of an exponent, to 0.02; or 1 if there is none below 0.99. The first is for a scalar or for
/// antiplane shear, and the second for displacements in the wedge's plane.
double scalar_exponent(const Wedge& wedge);
double plane_exponent(const Wedge& wedge);

/// Joins like sectors, and takes out the kinks that facets leave in a smooth wall or interface: an angle that is nearly
/// straight, or nearly right, becomes so.
Wedge idealised(const Wedge& wedge);

double opening_of(const Wedge& wedge);

}  // namespace lobatto
