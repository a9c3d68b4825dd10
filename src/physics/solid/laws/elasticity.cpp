#include "physics/solid/laws/elasticity.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/laws/orthotropy.h"
#include "kernels/laws/solid_coefficients.h"
#include "operators/bound_term.h"
#include "physics/solid/laws/strain_kinds.h"

namespace lobatto {
namespace {

void append_elastic_data(const CellBlock& block, int cell, GeometryClass geometry, const kernels::ElasticModuli& moduli,
                         double scale, std::vector<double>& data) {
  const std::array<kernels::Vector3<double>, 8> terms = multilinear_terms(block, cell);
  const kernels::Vector3<double> tangents[3] = {terms[1], terms[2], terms[4]};
  if (geometry == GeometryClass::affine) {
    return with_dimension<2>(dimension_of(block.shape), [&](auto dimension) {
      constexpr int dim = decltype(dimension)::value;
      double factors[kernels::elastic_factor_count(dim)];
      kernels::elastic_factors(kernels::frame_of<dim>(tangents), moduli, scale, factors);
      data.insert(data.end(), std::begin(factors), std::end(factors));
    });
  }
  double size = 1;
  for (const kernels::Vector3<double>& tangent : tangents) size *= std::cbrt(std::sqrt(dot(tangent, tangent)));
  for (int n = 3; n < 24; ++n) data.push_back(terms[n / 3][n % 3] / size);
  data.push_back(scale * moduli.mu * size);
  data.push_back(moduli.lambda / moduli.mu);
}

/// The cell data of AffineAnisotropicElasticity.
void append_anisotropic_data(const CellBlock& block, int cell, const kernels::Orthotropy& material, double scale,
                             std::vector<double>& data) {
  const std::array<kernels::Vector3<double>, 8> terms = multilinear_terms(block, cell);
  const kernels::Vector3<double> tangents[3] = {terms[1], terms[2], terms[4]};
  double factors[kernels::Strains<3, false>::factor_count];
  kernels::anisotropic_factors<3, false>(kernels::frame_of<3>(tangents), 0, material, scale, factors);
  data.insert(data.end(), std::begin(factors), std::end(factors));
}

/// The cells of the sets whose materials are orthotropic, or those whose materials are not. Collective.
std::vector<ClassOfCells> sets_of_kind(std::span<const ClassOfCells> sets, bool is_orthotropic,
                                       const std::vector<ElasticMaterial>& materials,
                                       const std::vector<std::vector<int>>& material_of) {
  std::vector<ClassOfCells> chosen;
  for (const auto& [geometry, all] : sets) {
    const Mesh& mesh = *all.mesh;
    CellSet cells = select_cells(mesh, all.block, [&, &set = all](int cell) {
      const ElasticMaterial& material = materials[material_of[set.block][cell]];
      return !material.is_left_out && material.orthotropy.empty() != is_orthotropic &&
             std::ranges::binary_search(set.cells, cell);
    });
    const bool has_own_law = !is_orthotropic || (geometry == GeometryClass::affine && mesh.dimension == 3);
    if (mesh.communicator.any(cells.size() > 0))
      chosen.push_back({has_own_law ? geometry : GeometryClass::general, std::move(cells)});
  }
  return chosen;
}

std::vector<CellGroup> isotropic_groups(Backend& backend, std::vector<ClassOfCells> sets,
                                        const std::vector<ElasticMaterial>& materials,
                                        const std::vector<std::vector<int>>& material_of, bool plane_stress,
                                        double scale) {
  std::vector<std::vector<Expression>> table;
  std::vector<kernels::ElasticModuli> moduli;
  for (const ElasticMaterial& material : materials) {
    const kernels::ElasticKind kind = material.is_mixed ? kernels::elastic_mixed
                                      : plane_stress    ? kernels::elastic_plane_stress
                                                        : kernels::elastic_plain;
    table.push_back({material.young, material.poisson, Expression(kind)});
    moduli.push_back(kernels::moduli_of_kind(material.young({}), material.poisson({}), kind));
  }
  const auto append = [moduli, scale](const CellBlock& block, int cell, GeometryClass geometry, int material,
                                      std::vector<double>& data) {
    append_elastic_data(block, cell, geometry, moduli[material], scale, data);
  };
  return group_cells(backend, std::move(sets), material_of,
                     std::make_shared<const DeviceExpressions>(backend.device(), table, 3), append);
}

std::vector<CellGroup> orthotropic_groups(Backend& backend, std::vector<ClassOfCells> sets,
                                          const std::vector<ElasticMaterial>& materials,
                                          const std::vector<std::vector<int>>& material_of, double scale) {
  std::vector<std::vector<Expression>> table;
  std::vector<kernels::Orthotropy> constants;  // they count only for materials that are constant
  for (const ElasticMaterial& material : materials) {
    const std::vector<Expression>& row = table.emplace_back(material.orthotropy);
    constants.emplace_back([&](int column) { return row.empty() || !row[column].is_constant() ? 0 : row[column]({}); });
  }
  const auto append = [constants, scale](const CellBlock& block, int cell, GeometryClass, int material,
                                         std::vector<double>& data) {
    append_anisotropic_data(block, cell, constants[material], scale, data);
  };
  return group_cells(backend, std::move(sets), material_of,
                     std::make_shared<const DeviceExpressions>(backend.device(), table, kernels::orthotropic_columns),
                     append);
}

}  // namespace

Elasticity::Elasticity(Backend& backend, const Mesh& mesh, const std::vector<ElasticMaterial>& materials,
                       const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale,
                       bool store_all)
    : backend_(&backend), scale_(scale) {
  std::vector<bool> must_store;
  must_store.reserve(materials.size());
  for (const ElasticMaterial& material : materials)
    must_store.push_back(store_all || !material.young.is_constant() || !material.poisson.is_constant() ||
                         !all_constant(material.orthotropy));
  std::vector<ClassOfCells> sets = sort_cells(mesh, material_of, must_store);
  const auto is_apart = [](const ElasticMaterial& material) {
    return material.is_left_out || !material.orthotropy.empty();
  };
  if (std::ranges::any_of(materials, is_apart)) {
    orthotropic_ =
        orthotropic_groups(backend, sets_of_kind(sets, true, materials, material_of), materials, material_of, scale);
    sets = sets_of_kind(sets, false, materials, material_of);
  }
  isotropic_ = isotropic_groups(backend, std::move(sets), materials, material_of, plane_stress, scale);
}

SubOperator Elasticity::part_on(const CellGroup& group, bool is_orthotropic, const Dofs& dofs, int points) const {
  const int degree = dofs.space().degree;
  const Shape shape = group.cells->shape;
  const bool is_polynomial = group.geometry == GeometryClass::affine && shape != Shape::pyramid;
  const Rule rule = gauss_rule(shape, is_polynomial ? std::min(points, degree + 1) : points);
  const Binding u = active_field(dofs, *group.cells, rule);
  SubOperator part = group.part(is_orthotropic ? "orthotropic elasticity" : "elasticity", degree, rule, u);
  is_orthotropic ? set_anisotropic_law(part, group.geometry) : set_elasticity_law(part, group.geometry);
  if (!group.patch) return part;

  const std::string name = "the factors of " + part.name;
  SubOperator factors = with_strains_of(*group.cells->mesh, [&](auto dimension, auto hoop) {
    constexpr int dim = decltype(dimension)::value;
    constexpr bool has_hoop = decltype(hoop)::value;
    return is_orthotropic ? group.patch->evaluating<kernels::OrthotropicFactors<dim, has_hoop>>(name, rule, scale_)
                          : group.patch->evaluating<kernels::ElasticFactors<dim, has_hoop>>(name, rule, scale_);
  });
  part.inputs = {u, stored(data_from_term(*backend_, std::move(factors)))};
  return part;
}

bool Elasticity::changes_in_time() const {
  const auto changes = [](const CellGroup& group) { return group.patch && group.patch->changes_in_time(); };
  return std::ranges::any_of(isotropic_, changes) || std::ranges::any_of(orthotropic_, changes);
}

void Elasticity::set_time(double time) const {
  for (const auto* groups : {&isotropic_, &orthotropic_})
    for (const CellGroup& group : *groups)
      if (group.patch) group.patch->set_time(time);
}

std::vector<SubOperator> Elasticity::parts(const Dofs& dofs, int points) const {
  std::vector<SubOperator> parts;
  parts.reserve(isotropic_.size() + orthotropic_.size());
  for (const CellGroup& group : isotropic_) parts.push_back(part_on(group, false, dofs, points));
  for (const CellGroup& group : orthotropic_) parts.push_back(part_on(group, true, dofs, points));
  return parts;
}

}  // namespace lobatto
