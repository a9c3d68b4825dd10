#pragma once

#include <array>

#include "cluster/plan/census.h"
#include "problem/case/case.h"

namespace lobatto {

/// What a case's unrefined mesh tells of the refined one.
struct Survey {
  Census census;
  int space_dimension = 0;
  int geometry_order = 1;
  std::array<double, 3> geometry_shares{};  ///< of the cells, by GeometryClass
  bool schwarz = false;                     ///< whether multigrid would smooth with Schwarz's method
};

/// Checks all of a case against its unrefined mesh, or against a box with fewer cells in place of a large one.
/// Collective; so are its errors.
Survey survey_case(const Case& input, const Communicator& communicator);

}  // namespace lobatto
