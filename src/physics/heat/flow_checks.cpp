#include "physics/heat/flow_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "expression/features/transitions.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/sampling/entity_index.h"
#include "model/sampling/face_normals.h"
#include "physics/heat/material_table.h"

namespace lobatto {
namespace {

void refuse_narrow_peaks(const Expression& coefficient, const HeatModel& model) {
  for (const Interval& peak : peaks_of(coefficient, model.ranges))
    if (window_around(peak, model).width() > 1.25 * peak.width())
      throw input_error(
          coefficient.place(),
          fmt::format("{} has a narrow peak at T = {:.4g}, whose heat a moving material would lose between the nodes",
                      coefficient.key(), peak.middle()),
          "Give that heat as `latent_heat: {energy, from, to}`, which is carried in full.");
}

/// The outer faces of one material through which it flows in with no boundary condition.
struct BareInflow {
  double capacity_rate = 0;  ///< the integral of rho c times the speed at which it enters
  double conductivity = 0;   ///< the integral of the conductivity across the same faces
};

BareInflow bare_inflow(const HeatModel& model, int index, std::span<const Entity> bare_faces, int count) {
  const Mesh& mesh = *model.mesh;
  const HeatMaterial& material = model.materials[index];
  std::array<double, 2> sums{};
  for (const Batch& batch : batches_of(mesh, mesh.dimension - 1, bare_faces)) {
    MappedRule rule(batch, count);
    FaceNormals normals_of(batch, rule.points());
    for (const int cell : batch.cells) {
      if (model.material_of[batch.block][cell] != index) continue;
      const std::span<const double> weights = rule.weights(cell);
      const std::span<const Point> positions = rule.positions(cell), normals = normals_of(cell);
      for (std::size_t point = 0; point < weights.size(); ++point) {
        const EvaluationPoint here{positions[point], 0, model.typical_temperature};
        const Point velocity{here.of(material.velocity[0]), here.of(material.velocity[1]),
                             here.of(material.velocity[2])};
        const double speed = -dot(velocity, normals[point]);
        // The facets of a curved wall let a flow along it in and out at small angles.
        if (!(speed > std::sqrt(dot(velocity, velocity)) / 2)) continue;
        sums[0] += weights[point] * speed * here.of(material.density) * here.of(material.specific_heat);
        sums[1] -=
            weights[point] * dot(flux_of(tensor_at(material.conductivity, here), normals[point]), normals[point]);
      }
    }
  }
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  return {sums[0], sums[1]};
}

std::vector<Entity> faces_without_condition(const HeatModel& model) {
  const Mesh& mesh = *model.mesh;
  const int dimension = mesh.dimension - 1;
  EntityIndex::Entries entries;
  for (const FixedValue& fixed : model.fixed) entries.add(0, fixed.groups);
  for (const PeriodicEntity& side : mesh.periodic) entries.all.push_back({side.dimension, side.entity, 0});
  const EntityIndex held(std::move(entries)), loaded = index_faces(model.loads, mesh);
  std::vector<const Group*> outer = matching_groups(mesh, "boundary", dimension, dimension);
  std::erase_if(outer, [](const Group* group) { return group->has_inner_faces; });  // a file's own group of that name
  std::vector<Entity> faces = members_of(outer);
  std::erase_if(faces, [&](const Entity& face) { return held.has(dimension, face) || loaded.has(dimension, face); });
  return faces;
}

// Such an inlet learns its temperature only by conduction against the flow, which fades as exp(-Péclet number).
void require_inlet_conditions(const HeatCase& input, const HeatModel& model) {
  constexpr double highest_peclet = 20;
  const std::vector<Entity> bare_faces = faces_without_condition(model);
  const double size = std::max({model.ranges[0].width(), model.ranges[1].width(), model.ranges[2].width()});
  for (int index = 0; index < std::ssize(model.materials); ++index) {
    const std::vector<Expression>& velocity = model.materials[index].velocity;
    if (velocity.empty() || std::ranges::any_of(velocity, &Expression::awaits_fields)) continue;
    const BareInflow inflow = bare_inflow(model, index, bare_faces, input.quadrature.value);
    if (model.mesh->communicator.any(inflow.capacity_rate * size > highest_peclet * inflow.conductivity))
      throw input_error(velocity[0].place(),
                        "this material flows into the body through faces with no boundary condition, so nothing says "
                        "how warm it arrives",
                        "Give the inlet a temperature. If it really is to be left free, give it `heat_flux: 0`.");
  }
}

}  // namespace

void check_flow(const HeatCase& input, const HeatModel& model) {
  for (const HeatMaterial& material : model.materials)
    if (material.moves())
      for (const Expression& coefficient : {material.density, material.specific_heat})
        refuse_narrow_peaks(coefficient, model);
  if (model.carries_heat() && input.analysis == Analysis::steady) require_inlet_conditions(input, model);
}

}  // namespace lobatto
