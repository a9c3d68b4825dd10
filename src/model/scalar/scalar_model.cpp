#include "model/scalar/scalar_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "mesh/groups.h"
#include "model/interfaces/ties.h"
#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

bool share_a_face(const Mesh& mesh, const std::vector<Entity>& some, const std::vector<Entity>& others) {
  std::vector<Entity> both;
  std::set_intersection(some.begin(), some.end(), others.begin(), others.end(), std::back_inserter(both));
  return mesh.communicator.any(!both.empty());
}

}  // namespace

std::vector<Entity> ScalarModel::faces_named(const GroupNames& groups) const {
  return members_of(named_groups(*mesh, groups, mesh->dimension - 1, mesh->dimension - 1));
}

void ScalarModel::add_contact(const GroupNames& groups, const Expression& resistance,
                              const std::vector<std::vector<Entity>>& loaded) {
  const int dimension = mesh->dimension - 1;
  Contact contact{faces_named(groups), resistance};
  const Place& place = resistance.place();

  const std::vector<Batch> sides = batches_from_all_sides(*mesh, dimension, contact.faces);
  if (mesh->communicator.any(std::any_of(sides.begin(), sides.end(), [](const Batch& one) { return one.sides != 2; })))
    throw input_error(place, "resistance is for faces between two cells, and some of these are not",
                      fmt::format("{} Between parts that do not share their faces, give the resistance in an entry of "
                                  "`contacts` that has `tied: true`.",
                                  words.for_outer_resistance));
  for (const Contact& other : contacts)
    if (share_a_face(*mesh, contact.faces, other.faces))
      throw input_error(place, "some of these faces already have a resistance",
                        "Give each face one: that of layers in series is their sum.");

  bool has_more = false;
  for (const std::vector<Entity>& faces : loaded) has_more = share_a_face(*mesh, contact.faces, faces) || has_more;
  for (const FixedValue& entry : fixed)
    has_more = share_a_face(*mesh, contact.faces, members_with_dimension(entry.groups, dimension)) || has_more;
  if (has_more)
    throw input_error(
        place, fmt::format("these faces have a load or a {} too, but a resistance gives them two sides", words.unknown),
        fmt::format("Keep one or the other. {}", words.for_loaded_resistance));
  contacts.push_back(std::move(contact));
}

void ScalarModel::add_ties(const Case& input) {
  for (const ContactEntry& entry : contacts_of(input)) {
    if (!entry.is_tied)
      throw input_error(entry.place, fmt::format("{} across faces that may slide or part is not built", words.flow),
                        "Add `tied: true`. If nothing is to cross them, leave the entry out of this case or stage, and "
                        "state `mesh.seams: apart`.");
    if (entry.resistance && entry.resistance->depends_on(kernels::variable_time))
      throw input_error(entry.resistance->place(), "the resistance of a tie cannot change in time",
                        "Give it one value, or mesh the parts together and give their faces a `resistance`.");
  }
  std::vector<const Group*> held;
  for (const FixedValue& entry : fixed) held.insert(held.end(), entry.groups.begin(), entry.groups.end());
  ties = bind_ties(input, *mesh, held);
}

bool ScalarModel::has_resistive_ties() const { return ties && !ties->resistive().empty(); }

std::vector<Entity> ScalarModel::seams() const {
  std::vector<Entity> faces;
  for (const Contact& contact : contacts) faces.insert(faces.end(), contact.faces.begin(), contact.faces.end());
  std::sort(faces.begin(), faces.end());
  return faces;
}

}  // namespace lobatto
