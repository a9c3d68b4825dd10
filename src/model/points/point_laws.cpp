#include "model/points/point_laws.h"

#include <fmt/core.h>

#include <utility>

#include "kernels/laws/mass.h"
#include "kernels/laws/relay.h"
#include "model/forms/patch.h"
#include "operators/bound_term.h"

namespace lobatto {
namespace {

std::string title_at_points(const std::string& name, const PointSet& points, const Dofs& dofs) {
  return fmt::format("{} at points in {}, degree {}", name, name_of(points.spec().shape), dofs.space().degree);
}

}  // namespace

SubOperator mass_at_points(const std::string& name, const std::shared_ptr<const PointSet>& points, const Dofs& dofs,
                           Binding factors) {
  const Binding u = points->field(dofs.shared_space());
  SubOperator part = at_points(title_at_points(name, *points, dofs), points, {u, std::move(factors)}, {u});
  with_dimension<1>(dofs.components(),
                    [&](auto count) { part.set_linear_law(kernels::StoredMass<decltype(count)::value>{}); });
  return part;
}

SubOperator load_at_points(const std::string& name, const std::shared_ptr<const PointSet>& points, const Dofs& dofs,
                           Binding loads) {
  SubOperator part =
      at_points(title_at_points(name, *points, dofs), points, {std::move(loads)}, {points->field(dofs.shared_space())});
  part.law = with_dimension<1>(dofs.components(), [](auto count) {
    constexpr int components = decltype(count)::value;
    return handle_of(kernels::Relay<kernels::PointData<components>, kernels::Values<components>>{});
  });
  return part;
}

std::vector<double> values_at_points(std::span<const std::shared_ptr<const PointSet>> sets,
                                     const std::shared_ptr<Dofs>& dofs, const Array<double>& field) {
  const auto borrowed = std::make_shared<StoredData>(dofs->backend(), [&] {
    Array<double> copy(dofs->device(), field.size());
    copy.copy_from(field);
    return copy;
  });
  std::vector<double> values;
  for (const auto& points : sets) {
    Binding u = points->field(dofs->shared_space());
    u.data = borrowed;
    SubOperator part = at_points(title_at_points("values", *points, *dofs), points, {u}, {});
    part.law = handle_of(kernels::Relay<kernels::Values<1>, kernels::PointData<1>>{});
    const std::vector<double> more = data_from_term(dofs->backend(), std::move(part))->get<double>()->download();
    values.insert(values.end(), more.begin(), more.end());
  }
  return values;
}

}  // namespace lobatto
