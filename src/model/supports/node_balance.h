#pragma once

#include <array>

#include "base/point.h"
#include "kernels/matrix3.h"

namespace lobatto {

/// The orthogonal projector on the directions along which an entity is constrained.
class ConstrainedDirections {
 public:
  /// Adds a unit direction, unless the projector already spans it to within rounding.
  void add(const Point& direction);

  Point project(const Point& vector) const;
  const kernels::Matrix3<double>& projector() const { return projector_; }

 private:
  kernels::Matrix3<double> projector_{};
};

/// Divides the reaction at one node among the entities that constrain it, each along its own directions.
///
/// Each entity e first takes its estimate f_e. The remainder r is divided into parts d_e that minimise the sum of
/// |d_e|^2 / w_e. With weights w_e and projectors P_e, that gives d_e = w_e P_e m, where (sum of w_e P_e) m = r.
/// Entities of a lower dimension take only what those of a higher one cannot, as if their weights were infinitely
/// smaller.
///
/// All members are doubles that are sums over the entities, so a NodeBalance can be summed over ranks like an array.
class NodeBalance {
 public:
  struct Claim {
    int dimension = 0;
    ConstrainedDirections directions;
    double weight = 0;
    Point estimate{};
  };

  struct Division {
    std::array<Point, 4> multipliers{};  ///< m, by dimension
    Point even_share{};                  ///< each claim's equal part of the force outside all constrained directions

    Point part_of(const Claim& claim) const;
  };

  void add(const Claim& claim);

  /// The sum of the claims' estimates, each along its own directions.
  const Point& estimates() const { return estimates_; }

  /// The parts of all the claims add up to `total`.
  Division divide(const Point& total) const;

 private:
  double claims_ = 0;
  Point estimates_{};
  std::array<kernels::Matrix3<double>, 4> projectors_{};  ///< the sum of P_e, by dimension
  std::array<kernels::Matrix3<double>, 4> weighted_{};    ///< the sum of w_e P_e, by dimension
};

}  // namespace lobatto
