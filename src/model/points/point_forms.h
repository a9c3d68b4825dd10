#pragma once

#include <memory>
#include <vector>

#include "model/points/case_points.h"
#include "operators/form.h"

namespace lobatto {

/// The sub-operators of a case's points, at any degree. They start at t = 0. All methods are collective.
class PointForms {
 public:
  /// `points` must outlive this.
  PointForms(const CasePoints& points, Backend& backend);

  /// Adds `scale` times the sum over the points of v . f for loads, or of c v . u for the other roles.
  void add_to(Form& form, PointRole role, double scale) const;

  /// Moves the points and updates their values in place, so operators that were made from the parts see the change.
  void set_time(double time);

 private:
  struct Group;

  const CasePoints* points_;
  Backend* backend_;
  double time_ = 0;
  std::vector<std::shared_ptr<Group>> groups_;
};

}  // namespace lobatto
