#include "physics/heat/anchors.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/binding/unconstrained_parts.h"
#include "model/interfaces/ties.h"
#include "model/sampling/describe.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

/// Marks the parts in which the coefficient is nonzero somewhere. Bad values are left for check_coefficients to report.
void anchor_by(const Expression& coefficient, std::span<const Batch> batches, int count, const Parts& parts,
               std::vector<std::int32_t>& anchored) {
  const bool is_nonlinear = coefficient.depends_on(kernels::variable_temperature);
  for (const Batch& batch : batches) {
    MappedRule rule(batch, count);
    for (const int cell : batch.cells) {
      std::int32_t& mark = anchored[parts.part[batch.block][cell]];
      if (mark != 0) continue;
      const std::span<const Point> positions = rule.positions(cell);
      mark = std::any_of(positions.begin(), positions.end(), [&](const Point& at) {
        const bool is_on_axis = batch.mesh->is_axisymmetric && at[0] <= 0;  // faces there have no area
        return !is_on_axis && (is_nonlinear || coefficient(at) != 0);
      });
    }
  }
}

/// [part]: 1 if something determines the level of its temperature, else 0.
std::vector<std::int32_t> anchored_parts(const HeatModel& model, int count, const Parts& parts) {
  const Mesh& mesh = *model.mesh;
  std::vector<std::int32_t> anchored(parts.count);
  for (const FixedValue& fixed : model.fixed)
    for (const Group* group : fixed.groups)
      for (const Entity& member : group->members) anchored[parts.part[member.block][member.cell]] = 1;
  for (const PointItem& tie : model.points.anchors()) anchored[parts.part[tie.place.block][tie.place.cell]] = 1;
  mesh.communicator.reduce(std::span(anchored), MPI_MAX);  // lets the search below skip these parts

  for (const FaceLoad& load : model.loads) {
    const std::vector<Batch> faces = batches_of(mesh, mesh.dimension - 1, load.faces);
    if (!load.coefficient.is_zero()) anchor_by(load.coefficient, faces, count, parts, anchored);
    if (load.radiation) anchor_by(load.radiation->emissivity, faces, count, parts, anchored);
    if (load.flux.depends_on(kernels::variable_temperature)) anchor_by(load.flux, faces, count, parts, anchored);
  }
  mesh.communicator.reduce(std::span(anchored), MPI_MAX);
  if (std::find(anchored.begin(), anchored.end(), 0) == anchored.end()) return anchored;

  const MaterialCells cells = cells_by_material(mesh, model.material_of, model.materials.size());
  for (int index = 0; index < std::ssize(model.materials); ++index) {
    const HeatMaterial& material = model.materials[index];
    if (!material.reaction.is_zero()) anchor_by(material.reaction, cells[index], count, parts, anchored);
    if (material.source.depends_on(kernels::variable_temperature))
      anchor_by(material.source, cells[index], count, parts, anchored);
  }
  mesh.communicator.reduce(std::span(anchored), MPI_MAX);
  return anchored;
}

}  // namespace

void check_anchored(const HeatModel& model, int count, const Place& place) {
  const Mesh& mesh = *model.mesh;
  const Parts parts = tied_parts(mesh, model.ties.get());
  const std::vector<std::int32_t> anchored = anchored_parts(model, count, parts);
  const auto unanchored = std::count(anchored.begin(), anchored.end(), 0);
  if (unanchored == 0) return;
  if (parts.count == 1)
    throw input_error(
        place, "nothing fixes the temperature, so it could take any level",
        "Give some boundary a temperature or convection, some material a reaction, or some points a conductance.");
  const int part = first_unconstrained_part(mesh, parts, anchored);
  const std::string cells = describe_cells(mesh, [&](int block, int cell) { return parts.part[block][cell] == part; });
  throw input_error(place,
                    fmt::format("nothing fixes the temperature of {} of the mesh's {} separate parts; {} has {}",
                                unanchored, parts.count, unanchored == 1 ? "it" : "the first", cells),
                    "Give each part a temperature, convection or a reaction. Parts that should touch must share their "
                    "nodes: in Gmsh, join them with BooleanFragments or Coherence.");
}

}  // namespace lobatto
