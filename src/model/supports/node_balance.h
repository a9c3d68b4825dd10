#pragma once

#include <array>

#include "base/point.h"
#include "kernels/matrix3.h"

namespace lobatto {

/// The orthogonal projector on the directions along which something is held.
class HeldDirections {
 public:
  /// Widens it by a direction of length 1, unless it has that already, but for rounding.
  void add(const Point& direction);

  Point project(const Point& vector) const;
  const kernels::Matrix3<double>& projector() const { return projector_; }

 private:
  kernels::Matrix3<double> projector_{};
};

/// Divides the force on one node among the entities that hold it, each along its own directions.
///
/// Each entity e first takes its estimate f_e. The rest r is divided so that the sum of |d_e|^2 / w_e is least, with
/// weights w_e and projectors P_e: d_e = w_e P_e m, where (sum of w_e P_e) m = r. Entities of a lower dimension take
/// only what those of a higher one cannot, as if their weights were infinitely smaller.
///
/// It holds only doubles, which are all sums over the entities; so it may be summed over ranks like an array.
class NodeBalance {
 public:
  struct Claim {
    int dimension = 0;
    HeldDirections directions;
    double weight = 0;
    Point estimate{};
  };

  struct Division {
    std::array<Point, 4> multipliers{};  ///< m, by dimension
    Point even_share{};                  ///< of what no entity's directions can take

    Point part_of(const Claim& claim) const;
  };

  void add(const Claim& claim);

  /// The parts of all the claims add up to `total`.
  Division divide(const Point& total) const;

 private:
  double claims_ = 0;
  Point estimates_{};
  std::array<kernels::Matrix3<double>, 4> projectors_{};  ///< by dimension
  std::array<kernels::Matrix3<double>, 4> weighted_{};    ///< likewise
};

}  // namespace lobatto
