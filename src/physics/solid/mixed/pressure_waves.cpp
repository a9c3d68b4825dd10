#include "physics/solid/mixed/pressure_waves.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/binding/material_borders.h"
#include "model/forms/diffusion.h"
#include "model/forms/mass.h"
#include "model/sampling/entity_index.h"
#include "model/sampling/face_normals.h"
#include "operators/bound_term.h"

namespace lobatto {
namespace {

/// Of kernels::DiffusionFactors.
constexpr int shift_column = 3, diffusion_columns = 6;

/// The faces that bound a material with a pressure, and that no support holds along their normal. Collective.
std::vector<Entity> faces_free_to_move(const SolidModel& model, std::span<const MixedMaterial> materials) {
  const Mesh& mesh = *model.mesh;
  EntityIndex::Entries entries;
  for (int i = 0; i < std::ssize(model.supports); ++i) entries.add(i, model.supports[i].groups);
  const EntityIndex supported(std::move(entries));
  const std::vector<Entity> borders =
      material_borders(mesh, model.material_of, [&](int material) { return materials[material].has_pressure(); });
  std::vector<Entity> faces;
  for (const Batch& batch : batches_of(mesh, mesh.dimension - 1, borders)) {
    const Point centre = reference_centre(batch.entity().shape);
    FaceNormals normals(batch, {&centre, 1});
    for (const int cell : batch.cells) {
      const Entity face{batch.block, cell, batch.index};
      double held = 0;
      for (const EntityIndex::Entry& entry : supported.find(batch.dimension, face)) {
        const Support& support = model.supports[entry.list];
        held += support.surface ? 1 : std::pow(dot(support.direction, normals(cell)[0]), 2);
      }
      if (held < 0.9) faces.push_back(face);
    }
  }
  std::ranges::sort(faces);
  return faces;
}

}  // namespace

PressureWaves::PressureWaves(const MixedUnknowns& unknowns, double scale) : unknowns_(&unknowns), scale_(scale) {
  const SolidModel& model = unknowns.model();
  Backend& backend = unknowns.all()->backend();
  const int degree = unknowns.displacements()->space().degree;
  std::vector<std::vector<Expression>> in_cells, on_faces;
  for (const MixedMaterial& material : unknowns.materials()) {
    const double square = material.pressure_unit * material.pressure_unit, mobility = square / material.density;
    in_cells.push_back(
        {Expression(), Expression(material.compliance), Expression(square), Expression(), Expression(mobility)});
    on_faces.push_back({Expression(mobility * degree * (degree + 1) / material.cell_size)});
  }
  coefficients_ = std::make_shared<DeviceExpressions>(backend.device(), in_cells, diffusion_columns);
  cells_ = mixed_patches(model, unknowns.materials(), backend, coefficients_);
  const auto penalties = std::make_shared<const DeviceExpressions>(backend.device(), on_faces, 1);
  for (CellSet& faces : face_sets(*model.mesh, faces_free_to_move(model, unknowns.materials()))) {
    const std::vector<int>* rows = &model.material_of[faces.block];
    free_faces_.emplace_back(backend, std::move(faces), penalties, rows);
  }
}

void PressureWaves::set_shift(double shift) { coefficients_->set_constant(shift_column, shift); }

Form PressureWaves::form() const {
  const std::shared_ptr<Dofs>& dofs = unknowns_->pressures();
  const auto rule_for = [&](const Patch& patch) { return gauss_rule(patch.cells()->shape, dofs->space().degree + 1); };
  Form form{dofs, dofs, {}};
  for (const Patch& patch : cells_) {
    const Rule rule = rule_for(patch);
    const std::string name = term_name("the pressure's Laplacian", patch, *dofs);
    SubOperator factors = with_dimension<2>(patch.dimension(), [&](auto dim) {
      return patch.evaluating<kernels::DiffusionFactors<decltype(dim)::value, true>>("the factors of " + name, rule,
                                                                                     scale_);
    });
    const Binding p = active_field(*dofs, *patch.cells(), rule);
    SubOperator part{name, patch.cells(), rule, {}, {p, stored(data_from_term(dofs->backend(), std::move(factors)))},
                     {p}};
    set_diffusion_law(part, GeometryClass::general, /*components=*/1, /*has_reaction=*/true);
    form.parts.push_back(std::move(part));
  }
  for (const Patch& faces : free_faces_)
    form.parts.push_back(mass_part("the pressure's free faces", faces, *dofs, rule_for(faces), scale_));
  return form;
}

}  // namespace lobatto
