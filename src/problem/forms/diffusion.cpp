#include "problem/forms/diffusion.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "operators/bound_term.h"

namespace lobatto {
namespace {

using Constants = std::vector<std::optional<ConstantCoefficients>>;

std::optional<ConstantCoefficients> constants_of(const DiffusionMaterial& material, double scale) {
  const auto is_constant = [](const Expression& value) { return value.is_constant(); };
  if (!is_constant(material.reaction) || !is_constant(material.density) || !is_constant(material.specific_heat) ||
      !std::all_of(material.tensor.begin(), material.tensor.end(), is_constant))
    return std::nullopt;
  ConstantCoefficients constants{{}, scale * material.reaction({})};
  for (std::size_t i = 0; i < material.tensor.size(); ++i) constants.tensor[i] = scale * material.tensor[i]({});
  if (material.tensor.size() == 1) constants.tensor[3] = constants.tensor[5] = constants.tensor[0];
  return constants;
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
  std::vector<double> capacities;  // where they are constant
  capacities.reserve(materials.size());
  for (const DiffusionMaterial& material : materials)
    capacities.push_back(scale * material.density({}) * material.specific_heat({}));
  expressions_ = expressions_of(backend.device(), materials);
  std::vector<bool> must_store;
  for (const auto& known : constants) must_store.push_back(store_all || !known);

  for (ClassOfCells& each : sort_cells(mesh, material_of, must_store)) {
    const std::vector<int>* rows = &material_of[each.cells.block];
    const GeometryClass geometry = each.geometry;
    Group& group = groups_.emplace_back(Group{geometry, nullptr, nullptr, std::nullopt});
    if (geometry == GeometryClass::general) {
      group.cells = group.patch.emplace(backend, std::move(each.cells), expressions_, rows).cells();
      continue;
    }
    group.cells = std::make_shared<const CellSet>(std::move(each.cells));
    group.cell_data = data_from_host(backend, [set = group.cells, geometry, constants, capacities, shift = shift_, rows,
                                               has_reaction = has_reaction_] {
      const auto append = geometry == GeometryClass::affine ? append_affine_data : append_trilinear_data;
      std::vector<double> data;
      for (const int cell : set->cells) {
        ConstantCoefficients here = *constants[(*rows)[cell]];
        here.reaction += *shift * capacities[(*rows)[cell]];
        append(set->cell_block(), cell, here, has_reaction, data);
      }
      return data;
    });
  }
}

void Diffusion::set_shift(double shift) {
  *shift_ = shift;
  expressions_->set_constant(3, shift);
}

Rule Diffusion::rule_for(const Group& group, int degree, PointChoice points) const {
  const Shape shape = group.cells->shape;
  if (points.collocated) return nodal_rule(lagrange_element(shape, degree));
  if (group.geometry != GeometryClass::affine || shape == Shape::pyramid) return gauss_rule(shape, points.count);
  return gauss_rule(shape, std::min(points.count, degree + (has_reaction_ && !is_tensor(shape) ? 2 : 1)));
}

std::vector<SubOperator> Diffusion::parts(const Dofs& dofs, PointChoice points) const {
  const Space& space = dofs.space();
  std::vector<SubOperator> parts;
  for (const Group& group : groups_) {
    const Shape shape = group.cells->shape;
    const Rule rule = rule_for(group, space.degree, points);
    const std::string name =
        fmt::format("{} on {} {}, degree {}", name_, name_of(group.geometry), name_of(shape), space.degree);
    const Binding u = active_field(dofs, *group.cells, rule);
    SubOperator& part =
        parts.emplace_back(SubOperator{name, group.cells, rule, {}, {u, stored(group.cell_data), Binding{}}, {u}});
    set_diffusion_law(part, group.geometry, dofs.components(), has_reaction_);
    if (!group.patch) continue;

    SubOperator factors = with_dimension<1>(rule.dimension, [&](auto dimension) {
      constexpr int dim = decltype(dimension)::value;
      const std::string title = "the factors of " + name;
      return has_reaction_ ? group.patch->evaluating<kernels::DiffusionFactors<dim, true>>(title, rule, scale_)
                           : group.patch->evaluating<kernels::DiffusionFactors<dim, false>>(title, rule, scale_);
    });
    part.inputs = {u, stored(data_from_term(*backend_, std::move(factors)))};
  }
  return parts;
}

}  // namespace lobatto
