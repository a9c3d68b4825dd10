#include "physics/heat/carried_terms.h"

#include <map>
#include <string>
#include <utility>

#include "basis/second_derivatives.h"
#include "kernels/laws/heat_material.h"
#include "model/binding/material_borders.h"
#include "model/forms/diffusion.h"
#include "model/sampling/face_normals.h"
#include "operators/bound_term.h"
#include "physics/heat/laws/carried_laws.h"
#include "physics/heat/material_table.h"

namespace lobatto {
namespace {

/// [face][axis]: the normal at its middle, which points out of the cell that names it.
std::vector<double> outward_normals(const CellSet& faces) {
  const Quadrature middle = quadrature_with(faces.shape, 1);
  std::map<int, FaceNormals> of_side;
  std::vector<double> normals;
  for (int member = 0; member < faces.size(); ++member) {
    const EntityKind kind{faces.mesh, faces.block, faces.mesh->dimension - 1, faces.faces[member]};
    const Point normal = of_side.try_emplace(kind.index, kind, middle.points).first->second(faces.cells[member])[0];
    normals.insert(normals.end(), normal.begin(), normal.end());
  }
  return normals;
}

}  // namespace

CarriedHeatTerms::CarriedHeatTerms(const HeatSpaces& spaces, double scale, const CarriedHeatTerms* twin)
    : scale_(scale), table_(material_table(spaces.model(), spaces.backend().device(), HeatTerms::carried)) {
  if (twin) {
    for (const Patch& patch : twin->cells_) cells_.push_back(patch.with(table_));
    return;
  }
  const HeatModel& model = spaces.model();
  const Mesh& mesh = *model.mesh;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = model.material_of[block];
    CellSet moving = select_cells(mesh, block, [&](int cell) { return model.materials[materials[cell]].moves(); });
    if (mesh.communicator.any(moving.size() > 0))
      cells_.emplace_back(spaces.backend(), std::move(moving), table_, &materials);
  }
  const auto carries_latent_heat = [&](int index) {
    return model.materials[index].moves() && model.materials[index].melts();
  };
  for (const CellSet& faces : face_sets(mesh, material_borders(mesh, model.material_of, carries_latent_heat)))
    borders_.emplace_back(spaces.backend(), faces, table_, &model.material_of[faces.block]);
}

void CarriedHeatTerms::set_stage_time(const StageTime& stage_time) { set_material_times(*table_, stage_time); }

void CarriedHeatTerms::set_smoothing(double width) { table_->set_constant(kernels::cell_blur, width); }

void CarriedHeatTerms::add_to(HeatBalance& balance, int points, const std::shared_ptr<StoredData>& start) const {
  const Dofs& dofs = *balance.residual.test;
  const int degree = dofs.space().degree;
  const auto part_on = [&](CarriedLawKind kind, const char* what, const Patch& patch) {
    return carried_law_part(kind, term_name(what, patch, dofs), patch, gauss_rule(patch.cells()->shape, points), degree,
                            scale_);
  };
  for (const Patch& patch : cells_) {
    const SubOperator part = part_on(CarriedLawKind::balance, "carried heat", patch);
    const Element& element = lagrange_element(part.cells->shape, degree);
    const Binding u = active_field(dofs, *part.cells, part.rule);
    const Binding at_start{u.restriction, u.basis, start};
    set_coupling_law(balance.add(part, {u}));

    SubOperator& residual = balance.residual.parts.back();
    Binding bend = residual.inputs[0];
    bend.basis =
        second_derivative_basis(lagrange_element(part.cells->shape, part.cells->cell_block().order), part.rule, false);
    residual.inputs.back() = bend;
    residual.inputs.insert(residual.inputs.end(),
                           {{u.restriction, second_derivative_basis(element, part.rule, true)}, at_start});
    const Binding& factors = residual.outputs.emplace_back(room_for_output(dofs.backend(), part, 2));
    balance.second_order.push_back({term_name("upwinded conduction", patch, dofs),
                                    part.cells,
                                    part.rule,
                                    upwind_conduction_law(patch.dimension()),
                                    {{u.restriction, second_derivative_basis(element, part.rule, false)}, factors},
                                    {u}});

    SubOperator& storage =
        balance.storage.parts.emplace_back(part_on(CarriedLawKind::storage, "upwinded storage", patch));
    storage.inputs.insert(storage.inputs.end(), {u, at_start});
    storage.outputs = {u};
  }
  for (const Patch& patch : borders_) {
    SubOperator part = part_on(CarriedLawKind::latent_outflow, "carried latent heat", patch);
    part.inputs.push_back(
        stored(data_from_host(dofs.backend(), [faces = part.cells] { return outward_normals(*faces); })));
    set_coupling_law(balance.add(part, {active_field(dofs, *part.cells, part.rule)}));
  }
}

void CarriedHeatTerms::add_approximation(std::vector<SubOperator>& parts, const Dofs& dofs, int points,
                                         const Dofs& fine, const std::shared_ptr<StoredData>& temperature) const {
  for (const Patch& patch : cells_) {
    const Rule rule = gauss_rule(patch.cells()->shape, points);
    const std::string name = term_name("streamline diffusion", patch, dofs);
    SubOperator factors =
        carried_law_part(CarriedLawKind::factors, "the factors of " + name, patch, rule, fine.space().degree, scale_);
    factors.inputs.push_back(active_field(fine, *patch.cells(), rule));
    factors.inputs.back().data = temperature;
    const Binding u = active_field(dofs, *patch.cells(), rule);
    parts.push_back(
        {name, patch.cells(), rule, {}, {u, stored(data_from_term(dofs.backend(), std::move(factors)))}, {u}});
    set_diffusion_law(parts.back(), GeometryClass::general, 1, true);
  }
}

}  // namespace lobatto
