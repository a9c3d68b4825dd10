#include "bench/bake_off.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bench/swirl.h"
#include "mesh/load/load_mesh.h"
#include "model/forms/mass.h"
#include "physics/maxwell/laws/curl_curl.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

bool is_on_edges(const BakeOffSpec& spec) { return spec.problem == 7; }
bool is_on_nodes(const BakeOffSpec& spec) { return spec.problem == 5 || spec.problem == 6; }

int components_of(const BakeOffSpec& spec) { return spec.problem % 2 == 1 ? 1 : 3; }

double linear_field(const Point& at) { return at[0] + 2 * at[1] + 3 * at[2]; }

/// Component c is c + 1 times linear_field().
Array<double> linear_fields(const Dofs& dofs) {
  std::vector<double> values;
  values.reserve(dofs.size());
  for (const Point& at : node_coordinates(dofs.space()))
    for (int c = 0; c < dofs.components(); ++c) values.push_back((c + 1) * linear_field(at));
  return {dofs.device(), values};
}

Mesh warped_cube(const BakeOffSpec& spec, const Communicator& communicator) {
  const int dimension = dimension_of(spec.shape);
  if (components_of(spec) > dimension)
    throw input_error({}, "BP2, BP4, BP6 and solids have three components, and are posed in 3D",
                      "Use --shape hex, or an odd --bp.");
  if (is_on_edges(spec) && !(has_nedelec_element(spec.shape) && spec.degree <= max_nedelec_degree))
    throw input_error({}, "there is no such edge element",
                      fmt::format("Use --shape hex or tet, and a degree of at most {}.", max_nedelec_degree));
  if (is_on_nodes(spec) && !is_tensor(spec.shape))
    throw input_error({}, "BP5 and BP6 integrate on the Gauss-Lobatto nodes of hexahedra or quadrilaterals",
                      "Use --shape hex, or --bp 3 or 4.");
  if (spec.degree > max_degree(spec.shape))
    throw input_error({}, fmt::format("degree {} is too high for this shape", spec.degree),
                      fmt::format("Use at most {}.", max_degree(spec.shape)));
  if (spec.cloud.points > 0 && spec.problem > 2)
    throw input_error({}, "--points times the mass operator", "Use --bp 1 or 2.");
  const int cells_per_cube = is_tensor(spec.shape) ? 1 : dimension == 2 ? 2 : 6;
  // An edge space has about three unknowns for each node, and on tetrahedra some more.
  const double unknowns_per_node =
      is_on_edges(spec) ? 3 + (is_tensor(spec.shape) ? 0 : (3 + 1.0 / spec.degree) / spec.degree) : components_of(spec);
  const double cells = std::round(
      spec.cloud.points > 0 ? std::pow(spec.cloud.points / spec.cloud.points_a_cell / cells_per_cube, 1.0 / dimension)
                            : (std::pow(spec.dofs / unknowns_per_node, 1.0 / dimension) - 1) / spec.degree);
  MeshSource source;
  source.box.emplace();
  source.box->cells.assign(dimension, static_cast<int>(std::clamp(cells, 1.0, 1e9)));
  source.box->shape = spec.shape;
  source.box->warp = spec.warp;
  return load_mesh(source, communicator);
}

}  // namespace

BakeOff::BakeOff(const BakeOffSpec& spec, Backend& backend)
    : spec_(spec), mesh_(warped_cube(spec, backend.communicator())) {
  const auto dofs =
      std::make_shared<Dofs>(backend,
                             std::make_shared<const Space>(is_on_edges(spec) ? make_edge_space(mesh_, spec.degree)
                                                                             : make_space(mesh_, spec.degree)),
                             components_of(spec));
  form_ = {dofs, dofs, {}};
  material_of_ = {std::vector<int>(mesh_.blocks[0].count)};
  if (spec.cloud.points > 0) {
    form_.parts = {cloud_.emplace(make_point_cloud(spec.cloud, *dofs, linear_field)).part};
  } else if (!spec.solid.empty()) {
    form_.parts = solid_.emplace(spec.solid, dofs, spec.solid_points, material_of_, spec.stored_geometry).parts();
  } else if (is_on_edges(spec)) {
    form_ =
        CurlCurl("curl-curl", backend, mesh_, {{Expression(1), Expression(1)}}, material_of_, 1, spec.stored_geometry)
            .form(dofs, spec.degree + 2);
  } else if (spec.problem <= 2) {
    const Patch patch(
        backend, select_cells(mesh_, 0),
        std::make_shared<const DeviceExpressions>(backend.device(), std::vector(1, std::vector{Expression(1)}), 1));
    form_.parts = {mass_part("mass", patch, *dofs, gauss_rule(spec.shape, spec.degree + 2), 1)};
  } else {
    const std::vector<DiffusionMaterial> materials{{{Expression(1)}, Expression(0)}};
    laplacian_.emplace("the Laplacian", backend, mesh_, materials, material_of_, 1, spec.stored_geometry);
    form_.parts = laplacian_->parts(*dofs, {spec.degree + 2, is_on_nodes(spec)});
  }
}

void BakeOff::verify(const std::function<void(const Array<double>&, Array<double>&)>& apply) const {
  // The warp leaves the cube's boundary where it is.
  const Dofs& dofs = *form_.test;
  const Array<double> u = is_on_edges(spec_) ? swirl_on(form_.test) : linear_fields(dofs);
  Array<double> product(dofs.device(), dofs.size());
  apply(u, product);

  const double of_value = cloud_ ? cloud_->energy : mesh_.dimension == 3 ? 61.0 / 6 : 8.0 / 3;
  const double of_gradient = mesh_.dimension == 3 ? 14 : 5;
  const double exact = is_on_edges(spec_) ? swirl_energy
                       : solid_           ? solid_->energy()
                                : (spec_.problem <= 2 ? of_value : of_gradient) * (dofs.components() == 1 ? 1 : 14);
  const double energy = dofs.dot(u, product);
  // At degree 1, two Lobatto points do not integrate a trilinear cell's volume exactly, and its edge space does not
  // contain the swirl.
  const double tolerance = spec_.problem >= 5 && spec_.degree == 1 && is_tensor(spec_.shape) ? 1e-2 : 1e-8;
  if (!(std::abs(energy - exact) <= tolerance * exact))
    throw std::logic_error(fmt::format("{} at degree {} gave u . A u = {}, not {}",
                                       solid_ ? spec_.solid : fmt::format("BP{}", spec_.problem), spec_.degree, energy,
                                       exact));
}

}  // namespace lobatto
