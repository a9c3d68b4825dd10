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
  if (!is_constant(material.reaction) || !std::all_of(material.tensor.begin(), material.tensor.end(), is_constant))
    return std::nullopt;
  ConstantCoefficients constants{{}, scale * material.reaction({})};
  for (std::size_t i = 0; i < material.tensor.size(); ++i) constants.tensor[i] = scale * material.tensor[i]({});
  if (material.tensor.size() == 1) constants.tensor[3] = constants.tensor[5] = constants.tensor[0];
  return constants;
}

std::shared_ptr<const DeviceExpressions> expressions_of(Device& device,
                                                        const std::vector<DiffusionMaterial>& materials) {
  std::vector<std::vector<Expression>> rows;
  for (const DiffusionMaterial& material : materials) {
    rows.push_back({material.reaction});
    rows.back().insert(rows.back().end(), material.tensor.begin(), material.tensor.end());
  }
  return std::make_shared<const DeviceExpressions>(device, rows, 7);
}

/// A class with few cells costs more in launches and lost locality than it saves, so it joins the next one up.
void merge_rare_classes(std::vector<GeometryClass>& classes, const Communicator& communicator) {
  std::array<std::int64_t, 3> counts{};
  for (const GeometryClass each : classes) ++counts[static_cast<int>(each)];
  communicator.reduce(std::span<std::int64_t>(counts), MPI_SUM);
  for (int from = 0; from < 2; ++from) {
    const int to = counts[from + 1] > 0 ? from + 1 : 2;
    if (counts[from] >= counts[to] / 2) continue;
    std::replace(classes.begin(), classes.end(), static_cast<GeometryClass>(from), static_cast<GeometryClass>(to));
    counts[to] += counts[from];
  }
}

const char* adjective(GeometryClass geometry) {
  return geometry == GeometryClass::affine ? "affine" : geometry == GeometryClass::trilinear ? "trilinear" : "general";
}

}  // namespace

Diffusion::Diffusion(std::string name, Backend& backend, const Mesh& mesh,
                     const std::vector<DiffusionMaterial>& materials, const std::vector<std::vector<int>>& material_of,
                     double scale, bool store_all)
    : name_(std::move(name)),
      backend_(&backend),
      scale_(scale),
      has_reaction_(
          std::any_of(materials.begin(), materials.end(), [](const auto& each) { return !each.reaction.is_zero(); })) {
  Constants constants;
  for (const DiffusionMaterial& material : materials) constants.push_back(constants_of(material, scale));
  const auto expressions = expressions_of(backend.device(), materials);

  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>* rows = &material_of[block];
    std::vector<GeometryClass> classes =
        store_all ? std::vector(rows->size(), GeometryClass::general) : classify_cells(mesh.blocks[block]);
    for (std::size_t cell = 0; cell < classes.size(); ++cell)
      if (!constants[(*rows)[cell]]) classes[cell] = GeometryClass::general;
    merge_rare_classes(classes, mesh.communicator);

    for (const GeometryClass geometry : {GeometryClass::affine, GeometryClass::trilinear, GeometryClass::general}) {
      CellSet cells = select_cells(mesh, block, [&](int cell) { return classes[cell] == geometry; });
      if (!mesh.communicator.any(cells.size() > 0)) continue;
      Group& group = groups_.emplace_back(Group{geometry, nullptr, nullptr, std::nullopt});
      if (geometry == GeometryClass::general) {
        group.cells = group.patch.emplace(backend, std::move(cells), expressions, rows).cells();
        continue;
      }
      group.cells = std::make_shared<const CellSet>(std::move(cells));
      group.cell_data =
          data_from_host(backend, [set = group.cells, geometry, constants, rows, has_reaction = has_reaction_] {
            const auto append = geometry == GeometryClass::affine ? append_affine_data : append_trilinear_data;
            std::vector<double> data;
            for (const int cell : set->cells)
              append(set->cell_block(), cell, *constants[(*rows)[cell]], has_reaction, data);
            return data;
          });
    }
  }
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
        fmt::format("{} on {} {}, degree {}", name_, adjective(group.geometry), name_of(shape), space.degree);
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
