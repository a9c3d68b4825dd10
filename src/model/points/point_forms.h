#pragma once

#include <memory>
#include <vector>

#include "model/points/case_points.h"
#include "operators/form.h"

namespace lobatto {

/// The sub-operators of a case's points, at any degree. They start at t = 0. Everything is collective.
class PointForms {
 public:
  /// `points` must outlive this.
  PointForms(const CasePoints& points, Backend& backend);

  /// Times `scale`: for loads the sum over the points of v . f, and else that of c v . u.
  void add_to(Form& form, PointRole role, double scale) const;

  /// Moves the points and changes their values, in place: operators that were made from the parts follow.
  void set_time(double time);

 private:
  struct Group;

  const CasePoints* points_;
  Backend* backend_;
  double time_ = 0;
  std::vector<std::shared_ptr<Group>> groups_;
};

}  // namespace lobatto
