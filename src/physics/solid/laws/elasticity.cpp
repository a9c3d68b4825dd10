#include "physics/solid/laws/elasticity.h"

#include <algorithm>
#include <cmath>
#include <utility>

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

}  // namespace

Elasticity::Elasticity(Backend& backend, const Mesh& mesh, const std::vector<ElasticMaterial>& materials,
                       const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale,
                       bool store_all)
    : backend_(&backend), scale_(scale) {
  std::vector<std::vector<Expression>> table;
  std::vector<kernels::ElasticModuli> moduli;
  std::vector<bool> must_store;
  for (const ElasticMaterial& material : materials) {
    table.push_back({material.young, material.poisson, Expression(plane_stress ? 1 : 0)});
    moduli.push_back(kernels::elastic_moduli(material.young({}), material.poisson({}), plane_stress));
    must_store.push_back(store_all || !material.young.is_constant() || !material.poisson.is_constant());
  }
  const auto expressions = std::make_shared<const DeviceExpressions>(backend.device(), table, 3);

  const auto append = [moduli, scale](const CellBlock& block, int cell, GeometryClass geometry, int material,
                                      std::vector<double>& data) {
    append_elastic_data(block, cell, geometry, moduli[material], scale, data);
  };
  groups_ = group_cells(backend, mesh, material_of, must_store, expressions, append);
}

std::vector<SubOperator> Elasticity::parts(const Dofs& dofs, int points) const {
  const int degree = dofs.space().degree;
  std::vector<SubOperator> parts;
  for (const CellGroup& group : groups_) {
    const Shape shape = group.cells->shape;
    const bool is_polynomial = group.geometry == GeometryClass::affine && shape != Shape::pyramid;
    const Rule rule = gauss_rule(shape, is_polynomial ? std::min(points, degree + 1) : points);
    const Binding u = active_field(dofs, *group.cells, rule);
    SubOperator& part = parts.emplace_back(group.part("elasticity", degree, rule, u));
    set_elasticity_law(part, group.geometry);
    if (!group.patch) continue;

    SubOperator factors = with_strains_of(*group.cells->mesh, [&](auto dim, auto has_hoop) {
      using Law = kernels::ElasticFactors<decltype(dim)::value, decltype(has_hoop)::value>;
      return group.patch->evaluating<Law>("the factors of " + part.name, rule, scale_);
    });
    part.inputs = {u, stored(data_from_term(*backend_, std::move(factors)))};
  }
  return parts;
}

}  // namespace lobatto
