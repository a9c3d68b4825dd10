#include "physics/maxwell/laws/curl_curl.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "kernels/laws/edge_coefficients.h"
#include "operators/bound_term.h"
#include "operators/edges/edge_fields.h"

namespace lobatto {
namespace {

/// A material's constants, multiplied by the form's scale.
struct EdgeConstants {
  double reaction;
  double reluctivity;
};

void append_edge_data(const CellBlock& block, int cell, GeometryClass geometry, EdgeSlots slots,
                      EdgeConstants constants, std::vector<double>& data) {
  if (geometry == GeometryClass::trilinear) {
    append_trilinear_data(block, cell, {{1, 0, 0, 1, 0, 1}}, false, data);
    const double size = data.back();
    data.pop_back();
    if (slots.values) data.push_back(constants.reaction * size);
    if (slots.curl) data.push_back(constants.reluctivity / size);
    return;
  }
  const std::array<kernels::Vector3<double>, 8> terms = multilinear_terms(block, cell);
  const kernels::Vector3<double> tangents[] = {terms[1], terms[2], terms[4]};
  const auto append = [&, frame = kernels::frame_of<3>(tangents)](bool of_curl, double factor) {
    data.resize(data.size() + 6);
    kernels::edge_metric(frame, of_curl, factor, &data[data.size() - 6]);
  };
  if (slots.values) append(false, constants.reaction);
  if (slots.curl) append(true, constants.reluctivity);
}

SubOperator edge_metrics_part(const Patch& patch, const std::string& name, const Rule& rule, EdgeSlots slots,
                              double scale) {
  if (!slots.values)
    return patch.evaluating<kernels::EdgeMetrics</*has_values=*/false, /*has_curl=*/true>>(name, rule, scale);
  return slots.curl
             ? patch.evaluating<kernels::EdgeMetrics</*has_values=*/true, /*has_curl=*/true>>(name, rule, scale)
             : patch.evaluating<kernels::EdgeMetrics</*has_values=*/true, /*has_curl=*/false>>(name, rule, scale);
}

}  // namespace

CurlCurl::CurlCurl(std::string name, Backend& backend, const Mesh& mesh, const std::vector<CurlCurlMaterial>& materials,
                   const std::vector<std::vector<int>>& material_of, double scale, bool store_all)
    : name_(std::move(name)),
      scale_(scale),
      slots_{.values = false, .curl = materials.front().permeability.has_value()} {
  std::vector<std::vector<Expression>> table;
  std::vector<EdgeConstants> constants;
  std::vector<bool> must_store;
  for (const CurlCurlMaterial& material : materials) {
    const Expression permeability = material.permeability.value_or(Expression(1));
    slots_.values = slots_.values || !material.reaction.is_zero();
    table.push_back({material.reaction, permeability});
    constants.push_back({scale * material.reaction({}), scale / permeability({})});
    must_store.push_back(store_all || !material.reaction.is_constant() || !permeability.is_constant());
  }
  const auto expressions = std::make_shared<const DeviceExpressions>(backend.device(), table, 2);

  const auto append = [slots = slots_, constants](const CellBlock& block, int cell, GeometryClass geometry,
                                                  int material, std::vector<double>& data) {
    append_edge_data(block, cell, geometry, slots, constants[material], data);
  };
  groups_ = group_cells(backend, mesh, material_of, must_store, expressions, append);
}

Form CurlCurl::form(const std::shared_ptr<Dofs>& dofs, int points) const {
  const int degree = dofs->space().degree;
  Form sum{dofs, dofs, {}};
  for (const CellGroup& group : groups_) {
    const Shape shape = group.cells->shape;
    const bool is_affine = group.geometry == GeometryClass::affine;
    const Rule rule = gauss_rule(shape, is_affine ? std::min(points, exact_points(shape, degree)) : points);
    const Binding u = edge_field(*dofs, *group.cells, rule, slots_);
    SubOperator& part = sum.parts.emplace_back(group.part(name_, degree, rule, u));
    set_curl_curl_law(part, group.geometry, slots_);
    if (!group.patch) continue;
    SubOperator metrics = edge_metrics_part(*group.patch, "the metrics of " + part.name, rule, slots_, scale_);
    part.inputs = {u, stored(data_from_term(dofs->backend(), std::move(metrics)))};
  }
  return sum;
}

SubOperator edge_load_part(const Patch& patch, const Dofs& dofs, const Rule& rule, double scale) {
  SubOperator part =
      patch.evaluating<kernels::EdgeLoad>(fmt::format("the current on {}", name_of(patch.cells()->shape)), rule, scale);
  part.outputs = {edge_field(dofs, *patch.cells(), rule, {.values = true})};
  return part;
}

}  // namespace lobatto
