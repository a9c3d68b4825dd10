#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/systems/load_level.h"
#include "physics/solid/contact/loose_parts.h"

namespace lobatto {

/// Decides at each of Newton's iterates which points touch, stick and slip, and keeps the history of their friction.
/// Forces are scaled as the solid's forms are. Everything is collective.
class ActiveSet {
 public:
  /// The points must outlive this object. `stiffness` is that of the cells at each point.
  ActiveSet(const SolidModel& model, const ContactPoints& points, std::span<const double> stiffness,
            bool is_finite_strain);

  /// Starts an attempt at `level` from the accepted equilibrium, whose unknowns are `u`. The supports will move by
  /// `shift`.
  void begin(const LoadLevel& level, const Array<double>& u, const Array<double>& shift);
  /// Subtracts the contact forces from `r`, which has all the other forces at u.
  void resolve(const Array<double>& u, Array<double>& r);
  /// Tells that Newton's method steps from the last iterate. Says so if the last few have all had a part that nothing
  /// stops.
  std::optional<Escape> step();
  void accept(const LoadLevel& level);
  /// Takes these for the forces of the accepted equilibrium.
  void restore(const LoadLevel& level, const Array<double>& u, std::vector<Point> forces);

  std::span<const CoulombLaw> laws() const { return laws_; }
  /// Of the last iterate.
  std::span<const PointState> states() const { return states_; }
  std::span<const Point> accepted_forces() const { return accepted_forces_; }
  std::span<const Point> accepted_normals() const { return accepted_normals_; }

 private:
  /// Gives the laws their gaps and normals, and the motions without slip. `motions` are those of `u`.
  void place_shapes(const LoadLevel& level, const Array<double>& u, std::span<const Point> motions);
  /// For each point, what a sphere's curvature adds to the gap of a function that is spread over several nodes.
  std::vector<double> spreads(const PlacedShape& sphere, const Array<double>& u) const;
  void ease_overlaps(double factor);
  void find_reaches();
  void remember(const LoadLevel& level, std::span<const Point> motions, std::vector<Point> forces);
  Touch first_touch(std::size_t point) const;
  Touch later_touch(std::size_t point) const;
  void limit_growth();
  std::vector<Point> forces() const;
  /// r = others - the forces of the states.
  void balance(const Array<double>& others, Array<double>& r) const;
  /// Whether the choices that depart from the law make r look converged.
  bool hides_violation(const Array<double>& r) const;

  const SolidModel* model_;
  const ContactPoints* points_;
  bool is_finite_strain_;
  double least_gap_;  ///< anything smaller is the rounding of the mesh
  LooseParts loose_parts_;
  std::vector<CoulombLaw> laws_;
  std::vector<double> reaches_;  ///< the gaps up to which points touch at an attempt's first iterate
  std::vector<PointState> states_;
  std::optional<std::vector<PointState>> stepped_from_;
  std::optional<Escape> escape_;
  int escapes_ = 0;  ///< in a row
  bool has_shift_ = false;

  double accepted_time_ = 0;
  bool has_touched_ = false;  ///< some accepted force is not 0
  std::vector<Point> accepted_forces_, accepted_normals_;
};

}  // namespace lobatto
