#pragma once

#include "model/systems/load_level.h"
#include "operators/operator.h"
#include "physics/solid/discrete.h"

namespace lobatto {

/// The loads that do not follow the body, and the given displacements, at any point of a path. The constructor's
/// arguments must outlive it. All methods are collective.
///
/// The unknown of a path is the displacement minus a translation that is common to the supports, and grows with the
/// load factor. So a large rigid translation costs neither digits nor load steps.
class PathLoads {
 public:
  /// At finite strain the pressures follow the body, and are left out. Starts compiling.
  PathLoads(const SolidModel& model, DiscreteSolid& solid, bool is_finite_strain);

  /// Makes the unknown relative to this translation, which is that at the full load.
  void translate(const Point& translation);
  const Point& translation() const { return translation_; }

  /// For the two methods below, and for the expressions of all the solid's forms.
  void set_level(const LoadLevel& level);
  /// The part of the bolts' preloads that acts, whatever the level. It is 0 unless they are being tightened.
  void set_tightening(double fraction) { tightening_ = fraction; }
  /// In every row.
  void subtract_from(Array<double>& r);
  double norm();

  std::span<const Restraint> restraints() const { return solid_->restraints; }
  bool supports_change() const { return supports_change_; }
  bool has_moving_supports() const { return has_moving_supports_; }
  /// The given displacements at the full load, with 0 along every free direction.
  Array<double> given_at(double time) const;
  /// What the constrained entries of the unknown move by.
  Array<double> shift(const LoadLevel& from, const LoadLevel& to) const;

 private:
  Operator<double> make_loading() const;
  const Array<double>& full_load();

  const SolidModel* model_;
  DiscreteSolid* solid_;
  bool is_finite_strain_;
  Operator<double> loading_;
  bool supports_change_;
  bool has_moving_supports_;
  Point translation_{};
  LoadLevel level_;
  double tightening_ = 0;
  Array<double> load_;               ///< includes the springs' force against the translation
  std::optional<double> load_time_;  ///< of `load_`
  double load_norm_ = 0;
};

}  // namespace lobatto
