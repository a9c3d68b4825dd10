// Sub-operators at points, for 1 to 3 components.
#pragma once

#include "operators/point_set.h"

namespace lobatto {

/// The sum over the points of c v . u. `factors` are the point data c.
SubOperator mass_at_points(const std::string& name, const std::shared_ptr<const PointSet>& points, const Dofs& dofs,
                           Binding factors);

/// The sum over the points of v . f. `loads` are the point data f.
SubOperator load_at_points(const std::string& name, const std::shared_ptr<const PointSet>& points, const Dofs& dofs,
                           Binding loads);

/// A scalar field at this rank's points of these sets, one set after another. Collective.
std::vector<double> values_at_points(std::span<const std::shared_ptr<const PointSet>> sets,
                                     const std::shared_ptr<Dofs>& dofs, const Array<double>& field);

}  // namespace lobatto
