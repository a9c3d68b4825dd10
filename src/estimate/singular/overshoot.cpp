#include "estimate/singular/overshoot.h"

#include <algorithm>
#include <cmath>

#include "estimate/singular/corners.h"
#include "estimate/sizes.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "mesh/search/box_tree.h"

namespace lobatto {
namespace {

/// Under a strip load, the stresses overshoot by up to 15% of the pressure, and the shear by 9%. At the corner of a
/// patch in 3D, two such overshoots multiply.
double overshoot_of(double value, double jump, int dimension) {
  return std::clamp(0.25 * value, 0.125 * jump, (dimension == 3 ? 0.3 : 0.15) * jump);
}

/// The diagonal of the smallest entry of `boundaries` that loads faces at a point. Collective.
double width_of_load(const Point& at, const Conditions& conditions) {
  const Mesh& mesh = conditions.mesh();
  double width = HUGE_VAL;
  for (const BoundEntry& entry : conditions.entries()) {
    if (entry.loaded.empty() || !lies_on(mesh, entry.loaded, at)) continue;
    BoundingBox box{at, at};
    for (const Group* group : entry.loaded)
      for (const Entity& member : group->members)
        for (const Point& node : entity_coordinates(mesh, group->dimension, member)) enlarge(box, node, node);
    for (const BoundingBox& other : from_all_ranks(mesh.communicator, std::vector{box}))
      enlarge(box, other.lower, other.upper);
    width = std::min(width, length_of(difference(box.upper, box.lower)));
  }
  return width;
}

bool has_loaded_face(const TouchingCell& touch, const Conditions& conditions) {
  return std::ranges::any_of(touch.faces, [&](const TouchingCell::Face& face) {
    return conditions.on_face(face.entity, touch.inside).is_loaded;
  });
}

}  // namespace

bool is_on_loaded_face(std::span<const TouchingCell> cells, const Conditions& conditions) {
  return conditions.mesh().communicator.any(
      std::ranges::any_of(cells, [&](const TouchingCell& touch) { return has_loaded_face(touch, conditions); }));
}

std::optional<Overshoot> overshoot_at(const Spot& spot, const Neighbourhood& around, const Conditions& conditions,
                                      const Answer& answer) {
  std::vector<TouchingCell> cells = around.cells_at(spot);
  if (!is_on_loaded_face(cells, conditions)) return std::nullopt;
  const std::optional<Corner> corner = corner_at(spot, cells, conditions);
  if (!corner || corner->cause != SingularCause::rim_of_pressure) return std::nullopt;
  const double load = imbalance_at(spot, cells, conditions, {}).load;
  const double jump = std::isnan(corner->clash) ? load : corner->clash;
  if (!(jump > 0.01 * load)) return std::nullopt;

  double compliance = 0;
  for (const TouchingCell& touch : cells) {
    const Moduli moduli = conditions.equation().moduli(touch.cell, touch.inside);
    compliance = std::max(compliance, (1 + moduli.poisson) / moduli.modulus);
  }
  const bool is_strain = conditions.equation().role_of(answer) == FieldRole::gradient;
  const double factor = is_strain ? conditions.mesh().communicator.max(compliance) : 1;
  return Overshoot{spot.at, overshoot_of(length_of_entries(answer.values), jump * factor, conditions.mesh().dimension),
                   around.size() < 0.1 * width_of_load(spot.at, conditions), std::move(cells)};
}

void allow_for(const Overshoot& overshoot, const Answer& answer, const Mesh& mesh) {
  std::vector<double>& part = (*answer.error)[ErrorSource::data];
  part.resize(answer.values.size());
  for (double& entry : part) entry += overshoot.error;
  // The estimate of the space has seen some of the same error.
  for (double& entry : (*answer.error)[ErrorSource::space]) entry = std::max(entry - overshoot.error, entry / 10);
  const double count = mesh.communicator.sum(static_cast<double>(overshoot.cells.size()));
  CellNumbers& shares = own_shares(*answer.error, mesh);
  for (const TouchingCell& touch : overshoot.cells)
    shares[touch.cell.block][touch.cell.cell] += overshoot.error / count;
}

}  // namespace lobatto
