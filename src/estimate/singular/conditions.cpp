#include "estimate/singular/conditions.h"

#include <algorithm>

#include "estimate/data/body.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "mesh/hanging.h"
#include "model/case/contacts.h"
#include "model/interfaces/tie_entries.h"
#include "model/physics.h"
#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

void add_groups_below_cells(const Mesh& mesh, const GroupNames& names, std::vector<const Group*>& groups) {
  for (const auto& [name, place] : names)
    for (const Group* group : matching_groups(mesh, name, 0, mesh.dimension - 1)) groups.push_back(group);
}

bool is_switched_on(const Value& entry, std::string_view key) {
  const Value* member = entry.find(key);
  return member != nullptr && member->text != "false";
}

bool has_unknown_density(const Value& load, const Equation& equation) {
  return equation.is(EquationKind::solid) ? load.key != "traction" && load.key != "pressure" : load.key == "power";
}

bool is_on_axis(const Mesh& mesh, const Entity& face) {
  return mesh.is_axisymmetric && bounding_box(entity_coordinates(mesh, 1, face)).upper[0] <= 0;
}

}  // namespace

Point FaceCondition::free_part(Point flux, const Point& normal) const {
  if (fixes_normal) flux = plus_scaled(flux, -dot(flux, normal), normal);
  for (int axis = 0; axis < 3; ++axis) flux[axis] *= 1 - fixed_axes[axis];
  return flux;
}

bool has_member(std::span<const Group* const> groups, int dimension, const Entity& entity) {
  return std::ranges::any_of(groups, [&](const Group* group) {
    return held_dimension(*group) == dimension && std::ranges::binary_search(group->members, entity);
  });
}

Conditions::Conditions(const Equation& equation) : equation_(&equation) {
  const Case& input = equation.evidence().input;
  for (const Value& keys : entries_of(input.document, "boundaries")) {
    BoundEntry entry{&keys};
    const GroupNames names = names_of(keys.find("groups"));
    FaceCondition condition;
    add_fixed(keys, condition);
    if (keys.find(equation.names().fixed) != nullptr)
      entry.held = boundary_groups(mesh(), names);
    else if (condition.fixes_any())
      add_groups_below_cells(mesh(), names, entry.held);
    if (std::ranges::any_of(keys.children, [&](const Value& member) { return is_load(member); }))
      add_groups_below_cells(mesh(), names, entry.loaded);
    entries_.push_back(std::move(entry));
  }
  if (const Group* seams = tied_seams_of(mesh())) tied_.push_back(seams);
  for (const ContactEntry& contact : contacts_of(input))
    for (const GroupNames& side : {contact.groups, contact.with})
      if (contact.is_tied || equation.is(EquationKind::solid))
        add_groups_below_cells(mesh(), side, contact.is_tied ? tied_ : touching_);
}

bool Conditions::is_load(const Value& member) const {
  const EquationNames& names = equation_->names();
  return equation_->physics().keys.boundary.member(member.key) != nullptr && member.key != names.fixed &&
         member.key != "symmetry" && std::ranges::count(names.terminals, member.key) == 0;
}

void Conditions::add_fixed(const Value& entry, FaceCondition& condition) const {
  const EquationNames& names = equation_->names();
  if (std::ranges::any_of(names.terminals, [&](std::string_view key) { return is_switched_on(entry, key); }))
    condition.fixed_axes.fill(1);
  const bool is_solid = equation_->is(EquationKind::solid);
  if (is_solid && is_switched_on(entry, "symmetry")) condition.fixes_normal = true;
  const Value* fixed = entry.find(names.fixed);
  if (fixed == nullptr) return;
  if (fixed->meaning || fixed->kind == Value::Kind::list) {
    condition.fixed_axes.fill(1);
    const bool is_even = fixed->meaning && !fixed->meaning->varies_in_space();
    condition.fixed_value = is_even ? equation_->number(entry, names.fixed, {}) : NAN;
    return;
  }
  if (fixed->find("normal") != nullptr) condition.fixes_normal = true;
  for (int axis = 0; axis < 3; ++axis)
    if (fixed->find(std::string_view("xyz").substr(axis, 1)) != nullptr) condition.fixed_axes[axis] = 1;
}

void Conditions::add_loads(const Value& entry, const Point& at, FaceCondition& condition) const {
  const bool has_loads = equation_->evidence().input.study.has_loads;
  for (const Value& member : entry.children) {
    if (!is_load(member)) continue;
    const bool is_density = !equation_->is(EquationKind::solid) || member.key == "traction" || member.key == "force";
    const std::vector<const Expression*> parts = expressions_in(member);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const double value = parts[i]->roughly(at, equation_->time(), equation_->temperature());
      condition.is_loaded = condition.is_loaded || !parts[i]->is_zero();
      condition.has_uneven_load = condition.has_uneven_load || parts[i]->varies_in_space();
      if (has_loads && is_density && member.find("ambient") == nullptr && i < 3) condition.load[i] += value;
    }
    if (member.key == "moment" || member.key == "bearing") condition.has_uneven_load = true;
    if (has_unknown_density(member, *equation_)) condition.has_unknown_density = true;
    if (member.find("ambient") != nullptr) add_exchange(member, at, condition);
  }
  if (has_loads && equation_->is(EquationKind::solid)) condition.pressure += equation_->number(entry, "pressure", at);
}

void Conditions::add_exchange(const Value& record, const Point& at, FaceCondition& condition) const {
  const double film = film_coefficient(*equation_, record, at);
  condition.ambient = equation_->number(record, "ambient", at);
  condition.film += film;
  condition.from_ambient += film * condition.ambient;
}

FaceCondition Conditions::on_face(const Entity& face, const Point& at) const {
  const int dimension = mesh().dimension - 1;
  FaceCondition condition;
  for (const BoundEntry& entry : entries_) {
    if (has_member(entry.held, dimension, face)) add_fixed(*entry.keys, condition);
    if (has_member(entry.loaded, dimension, face)) add_loads(*entry.keys, at, condition);
  }
  if (equation_->is(EquationKind::solid) && is_on_axis(mesh(), face)) condition.fixes_normal = true;
  condition.is_tied = has_member(tied_, dimension, face);
  condition.may_touch = has_member(touching_, dimension, face);
  condition.hangs = is_unmatched(mesh(), face);
  condition.is_periodic = std::ranges::any_of(
      mesh().periodic, [&](const PeriodicEntity& one) { return one.dimension == dimension && one.entity == face; });
  return condition;
}

Point Conditions::unsupported_part(Point load, const Point& at, std::span<const TouchingCell> cells) const {
  FaceCondition held;
  for (const BoundEntry& entry : entries_)
    if (!entry.held.empty() && lies_on(mesh(), entry.held, at)) add_fixed(*entry.keys, held);
  std::vector<Point> normals;
  for (const TouchingCell& touch : cells)
    for (const TouchingCell::Face& face : touch.faces)
      if (on_face(face.entity, at).fixes_normal) normals.push_back(face.normal);
  load = held.free_part(load, {});
  for (const Point& normal : from_all_ranks(mesh().communicator, normals)) load = held.free_part(load, normal);
  return load;
}

bool Conditions::holds_all(const BoundEntry& entry) const {
  FaceCondition condition;
  add_fixed(*entry.keys, condition);
  return std::count(condition.fixed_axes.begin(), condition.fixed_axes.begin() + mesh().dimension, 1) ==
         mesh().dimension;
}

bool Conditions::holds(const Entity& cell) const {
  return std::ranges::any_of(entries_, [&](const BoundEntry& entry) {
    return has_member(entry.held, mesh().dimension, cell) && holds_all(entry);
  });
}

}  // namespace lobatto
