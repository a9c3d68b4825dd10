#pragma once

#include <functional>

#include "operators/form.h"

namespace lobatto {

struct PointCloudSpec {
  double points = 0;  ///< about how many, over all ranks; 0 for none
  int points_a_cell = 64;
  bool is_crowded = false;  ///< half of all points are in every hundredth cell
};

/// A mass operator at random points, with random weights.
struct PointCloud {
  SubOperator part;
  Index points = 0;   ///< over all ranks
  double energy = 0;  ///< the sum over the points of weight times u^2
};

/// The mesh must have one block, and `u` must be linear. Collective.
PointCloud make_point_cloud(const PointCloudSpec& spec, const Dofs& dofs, const std::function<double(const Point&)>& u);

}  // namespace lobatto
