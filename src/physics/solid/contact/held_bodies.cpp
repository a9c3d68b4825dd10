#include "physics/solid/contact/held_bodies.h"

#include <memory>

#include "model/sampling/named_groups.h"
#include "physics/solid/contact/pairs.h"
#include "physics/solid/free_motions.h"
#include "physics/solid/rigid_modes.h"

namespace lobatto {
namespace {

void add_side(const ContactPair& pair, const GroupNames& names, std::span<const Entity> faces, SolidModel& model) {
  const int dimension = model.dimension();
  const FixedValue side{named_groups(*model.mesh, names, dimension - 1, dimension - 1), Expression()};
  if (pair.entry.friction.value > 0) {
    for (int axis = 0; axis < dimension; ++axis) model.supports.push_back({side, coordinate_axes[axis]});
  } else if (pair.entry.plane) {
    model.supports.push_back({side, pair.shape_at(0).normal});
  } else {
    model.supports.push_back(
        {side, {}, 0, std::make_shared<const SlidingSurface>(*model.mesh, faces, Periods::joined)});
  }
}

}  // namespace

void require_held(const SolidCase& input, const SolidModel& model) {
  const std::vector<ContactPair> pairs = bind_contact_pairs(input, *model.mesh);
  if (pairs.empty()) return require_constrained(model, input.boundaries_place);
  SolidModel held = model;
  for (const ContactPair& pair : pairs) {
    add_side(pair, pair.entry.groups, pair.faces, held);
    if (!pair.is_rigid()) add_side(pair, pair.entry.with, pair.others, held);
  }
  require_constrained(held, input.boundaries_place);
}

}  // namespace lobatto
