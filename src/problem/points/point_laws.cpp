#include "problem/points/point_laws.h"

#include <fmt/core.h>

#include <utility>

#include "kernels/laws/mass.h"
#include "kernels/laws/relay.h"
#include "problem/forms/patch.h"

namespace lobatto {
namespace {

std::string title_at_points(const std::string& name, const PointSet& points, const Dofs& dofs) {
  return fmt::format("{} at points in {}, degree {}", name, name_of(points.spec().shape), dofs.space().degree);
}

}  // namespace

SubOperator mass_at_points(const std::string& name, const std::shared_ptr<const PointSet>& points, const Dofs& dofs,
                           Binding factors) {
  const Binding u = points->field(dofs.space());
  SubOperator part = at_points(title_at_points(name, *points, dofs), points, {u, std::move(factors)}, {u});
  with_dimension<1>(dofs.components(),
                    [&](auto count) { part.set_linear_law(kernels::StoredMass<decltype(count)::value>{}); });
  return part;
}

SubOperator load_at_points(const std::string& name, const std::shared_ptr<const PointSet>& points, const Dofs& dofs,
                           Binding loads) {
  SubOperator part =
      at_points(title_at_points(name, *points, dofs), points, {std::move(loads)}, {points->field(dofs.space())});
  part.law = with_dimension<1>(dofs.components(), [](auto count) {
    constexpr int components = decltype(count)::value;
    return handle_of(kernels::Relay<kernels::PointData<components>, kernels::Values<components>>{});
  });
  return part;
}

}  // namespace lobatto
