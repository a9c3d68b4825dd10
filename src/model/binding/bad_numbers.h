#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "model/case/case.h"
#include "model/sampling/checked_value.h"
#include "solvers/multigrid.h"

namespace lobatto {

/// Calls check(points) for each count of quadrature points that the operator or a level of multigrid may use, the
/// case's own first.
inline void for_each_point_count(const Case& input, const std::function<void(int points)>& check) {
  std::set<int> others;
  for (const int degree : multigrid_degrees(input.degree.value)) others.insert({degree + 1, degree + 2});
  others.erase(input.quadrature.value);
  check(input.quadrature.value);
  for (const int points : others) check(points);
}

/// Explains a number in the equations that is not finite. `check` throws an Error if it finds the coefficient that
/// causes it. Otherwise the Error says to look at the `suspects`, such as "the moduli, the loads". Collective.
[[noreturn]] inline void throw_bad_coefficient(const Case& input, std::string_view suspects,
                                               const std::function<void(int points)>& check) {
  for_each_point_count(input, check);
  throw beyond_double_precision(input.materials_place, suspects);
}

}  // namespace lobatto
