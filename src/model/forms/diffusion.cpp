#include "model/forms/diffusion.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "operators/bound_term.h"

namespace lobatto {
namespace {

using Constants = std::vector<std::optional<ConstantCoefficients>>;

std::optional<ConstantCoefficients> constants_of(const DiffusionMaterial& material, double scale) {
  if (!material.reaction.is_constant() || !material.density.is_constant() || !material.specific_heat.is_constant() ||
      !all_constant(material.tensor))
    return std::nullopt;
  ConstantCoefficients constants{{}, scale * material.reaction({})};
  for (std::size_t i = 0; i < material.tensor.size(); ++i) constants.tensor[i] = scale * material.tensor[i]({});
  if (material.tensor.size() == 1) constants.tensor[3] = constants.tensor[5] = constants.tensor[0];
  return constants;
}

std::vector<double> numbers_of(const Constants& constants, bool has_reaction) {
  std::vector<double> numbers{has_reaction ? 1.0 : 0.0};
  for (const std::optional<ConstantCoefficients>& material : constants) {
    const auto [tensor, reaction] = material.value_or(ConstantCoefficients());
    numbers.insert(numbers.end(), tensor.begin(), tensor.end());
    numbers.push_back(reaction);
  }
  return numbers;
}

std::shared_ptr<DeviceExpressions> expressions_of(Device& device, const std::vector<DiffusionMaterial>& materials) {
  std::vector<std::vector<Expression>> rows;
  for (const DiffusionMaterial& material : materials) {
    rows.push_back({material.reaction, material.density, material.specific_heat, Expression()});
    rows.back().insert(rows.back().end(), material.tensor.begin(), material.tensor.end());
  }
  return std::make_shared<DeviceExpressions>(device, rows, 10);
}

}  // namespace

Diffusion::Diffusion(std::string name, Backend& backend, const Mesh& mesh,
                     const std::vector<DiffusionMaterial>& materials, const std::vector<std::vector<int>>& material_of,
                     double scale, bool store_all)
    : name_(std::move(name)),
      backend_(&backend),
      scale_(scale),
      has_reaction_(std::any_of(materials.begin(), materials.end(),
                                [](const auto& each) { return !each.reaction.is_zero() || !each.density.is_zero(); })) {
  Constants constants;
  for (const DiffusionMaterial& material : materials) constants.push_back(constants_of(material, scale));
  std::vector<double> capacities;  // scale * density * specific_heat; used only for constant materials
  capacities.reserve(materials.size());
  for (const DiffusionMaterial& material : materials)
    capacities.push_back(scale * material.density({}) * material.specific_heat({}));
  expressions_ = expressions_of(backend.device(), materials);
  std::vector<bool> must_store;
  for (const auto& known : constants) must_store.push_back(store_all || !known);

  const auto append = [constants, capacities, shift = shift_, has_reaction = has_reaction_](
                          const CellBlock& block, int cell, GeometryClass geometry, int material,
                          std::vector<double>& data) {
    ConstantCoefficients here = *constants[material];
    here.reaction += *shift * capacities[material];
    const auto append_to = geometry == GeometryClass::affine ? append_affine_data : append_trilinear_data;
    append_to(block, cell, here, has_reaction, data);
  };
  const bool follows_shift = std::ranges::any_of(capacities, [](double capacity) { return capacity != 0; });
  groups_ = group_cells(backend, mesh, material_of, must_store, expressions_, append,
                        follows_shift ? std::vector<double>() : numbers_of(constants, has_reaction_));
}

void Diffusion::set_shift(double shift) {
  *shift_ = shift;
  expressions_->set_constant(3, shift);
}

Rule Diffusion::rule_for(const CellGroup& group, int degree, PointChoice points) const {
  const Shape shape = group.cells->shape;
  if (points.collocated) return nodal_rule(lagrange_element(shape, degree));
  if (group.geometry != GeometryClass::affine || shape == Shape::pyramid) return gauss_rule(shape, points.count);
  return gauss_rule(shape, std::min(points.count, degree + (has_reaction_ && !is_tensor(shape) ? 2 : 1)));
}

std::vector<SubOperator> Diffusion::parts(const Dofs& dofs, PointChoice points) const {
  const Space& space = dofs.space();
  std::vector<SubOperator> parts;
  for (const CellGroup& group : groups_) {
    const Rule rule = rule_for(group, space.degree, points);
    const Binding u = active_field(dofs, *group.cells, rule);
    SubOperator& part = parts.emplace_back(group.part(name_, space.degree, rule, u));
    set_diffusion_law(part, group.geometry, dofs.components(), has_reaction_);
    if (!group.patch) continue;

    SubOperator factors = with_dimension<1>(rule.dimension, [&](auto dimension) {
      constexpr int dim = decltype(dimension)::value;
      const std::string title = "the factors of " + part.name;
      return has_reaction_ ? group.patch->evaluating<kernels::DiffusionFactors<dim, true>>(title, rule, scale_)
                           : group.patch->evaluating<kernels::DiffusionFactors<dim, false>>(title, rule, scale_);
    });
    part.inputs = {u, stored(data_from_term(*backend_, std::move(factors)))};
  }
  return parts;
}

}  // namespace lobatto
