#include "physics/solid/mixed/linear_pressure.h"

#include <fmt/core.h>

#include <utility>

#include "kernels/laws/mixed_coefficients.h"
#include "operators/bound_term.h"
#include "physics/solid/laws/strain_kinds.h"

namespace lobatto {

LinearPressure::LinearPressure(const SolidModel& model, std::span<const MixedMaterial> materials, Backend& backend,
                               double scale)
    : scale_(scale) {
  std::vector<std::vector<Expression>> rows(materials.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!materials[i].has_pressure()) continue;
    const SolidMaterial& material = model.materials[i];
    rows[i] = {material.young, material.poisson, Expression(materials[i].pressure_unit)};
    if (material.expansion.is_zero()) continue;
    rows[i].insert(rows[i].end(), {material.expansion, material.temperature, material.reference_temperature});
    expands_ = true;
  }
  patches_ = mixed_patches(model, materials, backend,
                           std::make_shared<const DeviceExpressions>(backend.device(), rows, kernels::mixed_columns));
}

PressureBlocks LinearPressure::blocks(const MixedUnknowns& unknowns, int points) const {
  PressureBlocks blocks(unknowns);
  for (const Patch& patch : patches_) {
    const Rule rule = gauss_rule(patch.cells()->shape, points);
    const std::string name = fmt::format("the data of the pressure unknown on {}", name_of(patch.cells()->shape));
    SubOperator data = with_strains_of(*patch.cells()->mesh, [&](auto dim, auto has_hoop) {
      return patch.evaluating<kernels::PressureData<decltype(dim)::value, decltype(has_hoop)::value>>(name, rule,
                                                                                                      scale_);
    });
    blocks.add(patch.cells(), rule, data_from_term(patch.backend(), std::move(data)));
  }
  return blocks;
}

std::vector<SubOperator> LinearPressure::thermal_load(const MixedUnknowns& unknowns, int points) const {
  if (!expands_) return {};
  std::vector<SubOperator> parts;
  for (const Patch& patch : patches_) {
    const Rule rule = gauss_rule(patch.cells()->shape, points);
    const std::string name = fmt::format("the thermal change of volume on {}", name_of(patch.cells()->shape));
    parts.push_back(with_dimension<2>(patch.dimension(), [&](auto dim) {
      return patch.evaluating<kernels::ThermalDilatation<decltype(dim)::value>>(name, rule, scale_);
    }));
    parts.back().outputs = {unknowns.pressure_field(*patch.cells(), rule)};
  }
  return parts;
}

void LinearPressure::set_time(double time) const {
  for (const Patch& patch : patches_) patch.set_time(time);
}

}  // namespace lobatto
