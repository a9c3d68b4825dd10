#pragma once

#include <cmath>

#include "model/fields/field.h"

namespace lobatto {

/// What the search maximises: a scalar field, or its negative. Its values are called heights.
struct Objective {
  Objective(const Field& scalar, double factor, const NodalValues& values)
      : field(&scalar), whole(whole_of(scalar)), sign(factor), solution(values) {}

  Measure::Kind kind() const { return field->measure ? field->measure->kind : Measure::Kind::component; }
  /// The height at one point, from the components of `whole` there.
  double height(const double* components) const {
    return sign * (field->measure ? field->measure->of(components) : *components);
  }
  /// An upper bound on all heights: 0 for the negative of a norm, else infinite.
  double ceiling() const { return kind() == Measure::Kind::norm && sign < 0 ? 0 : HUGE_VAL; }

  const Field* field;
  Field whole;
  double sign;
  NodalValues solution;
  double resolution = 0;  ///< heights that are closer than this need not be told apart
};

/// What is known of the heights on one entity.
struct HeightRange {
  double top_node = 0;
  double bound = 0;      ///< an upper bound over the whole entity
  double overshoot = 0;  ///< a peak within this of the top node may be caused by a jump in the prescribed values
};

}  // namespace lobatto
