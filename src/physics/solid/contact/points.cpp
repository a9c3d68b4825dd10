#include "physics/solid/contact/points.h"

#include <algorithm>
#include <array>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/interfaces/paired_nodes.h"
#include "operators/displacements.h"
#include "operators/links.h"
#include "operators/vector_updates.h"
#include "physics/solid/contact/sides.h"

namespace lobatto {
namespace {

/// A node that follows others has no force of its own, so it counts as held.
std::vector<PointBlock> free_directions(const Dofs& dofs) {
  const int n = dofs.components();
  PointBlock all = identity_block;
  if (n == 2) all.back() = 0;
  std::vector<PointBlock> free(dofs.space().count, all);
  const SlantedNodes held = held_nodes(dofs);
  for (std::size_t i = 0; i < held.nodes.size(); ++i)
    for (int k = 0; k < n * n; ++k) free[held.nodes[i]][k / n * 3 + k % n] = held.projectors[i * n * n + k];
  if (dofs.links())
    for (const int node : dofs.links()->given->slaves()) free[node] = {};
  return free;
}

/// Whether any node of the faces follows others. It could not be pushed by itself. Collective.
bool are_linked(const Dofs& dofs, std::span<const Entity> faces) {
  if (!dofs.links()) return false;
  std::vector<bool> follows(dofs.space().count);
  for (const int node : dofs.links()->given->slaves()) follows[node] = true;
  return dofs.communicator().any(std::ranges::any_of(faces, [&](const Entity& face) {
    return std::ranges::any_of(nodes_of_face(dofs.space(), face), [&](int node) -> bool { return follows[node]; });
  }));
}

/// 1 at the surface's nodes, on every rank that has them.
std::vector<std::int32_t> marked_nodes(const ContactSurface& surface) {
  std::vector<std::int32_t> marks(surface.space().count);
  for (const ContactSurface::Face& face : surface.faces())
    for (const std::int32_t node : face.nodes) marks[node] = 1;
  combine_shared(surface.space(), std::span(marks), Combine::max);
  return marks;
}

}  // namespace

ContactPoints::ContactPoints(std::span<const ContactPair> pairs, std::shared_ptr<Dofs> dofs, int quadrature)
    : dofs_(std::move(dofs)) {
  const std::vector<PointBlock> free = free_directions(*dofs_);
  for (const ContactPair& pair : pairs) add_pair(pair, free, quadrature);
  motions_ = motions(dofs_);
  residuals_ = std::make_shared<NodeMap>(*dofs_, static_cast<int>(points_.size()), residual_entries());
  place_points();
  compare_supports(free);
}

void ContactPoints::add_pair(const ContactPair& pair, std::span<const PointBlock> free, int quadrature) {
  const Space& space = dofs_->space();
  PairSurfaces& surfaces = surfaces_.emplace_back();
  surfaces.pair = &pair;
  const std::array is_linked{are_linked(*dofs_, pair.faces), are_linked(*dofs_, pair.others)};
  if (is_linked[0] && (pair.is_rigid() || is_linked[1]))
    throw input_error(
        pair.entry.place, "contact does not work with faces that meet a tie, a bolt's cut or a `rigid` face",
        "Between bodies, one of the two sides may. Name faces that keep clear of them, or mesh the parts together.");
  if (pair.is_rigid()) {
    surfaces.slave.emplace(space, pair.faces, quadrature);
  } else {
    ContactSides sides = choose_sides(pair, space, free, is_linked);
    surfaces.master.emplace(space, sides.masters, quadrature);
    surfaces.mortar.emplace(surfaces.slave.emplace(space, sides.slaves, quadrature), std::move(sides.pairing));
  }
  const std::size_t before = points_.size();
  number_points(surfaces, free);
  if (dofs_->communicator().all(points_.size() == before))
    throw input_error(pair.entry.place, "no node of this contact is free to be pushed",
                      "Contact does not act on faces that are fixed. Between bodies, the faces must "
                      "have about a cell in common.");
}

void ContactPoints::number_points(PairSurfaces& surfaces, std::span<const PointBlock> free) {
  const Space& space = dofs_->space();
  const std::vector<std::int32_t> is_slave = marked_nodes(*surfaces.slave);
  // The two sides of a crack share the nodes of its front.
  const std::vector<std::int32_t> is_master = marked_nodes(surfaces.master ? *surfaces.master : *surfaces.slave);
  std::vector<std::int64_t> names(space.count, -1);
  for (std::int32_t node = 0; node < space.owned_count; ++node) {
    if (is_slave[node] == 0 || free[node] == PointBlock{}) continue;
    const DualMortar::Node opposite = surfaces.mortar ? surfaces.mortar->nodes()[node] : DualMortar::Node{};
    if (surfaces.mortar && (opposite.area == 0 || is_master[node] != 0)) continue;
    names[node] = std::int64_t{dofs_->communicator().rank()} << 32 | std::ssize(points_);
    points_.push_back({static_cast<int>(surfaces_.size()) - 1, node, opposite, free[node]});
  }
  combine_shared(space, std::span(names), Combine::max);
  for (const std::int64_t name : names)
    surfaces.points.push_back({static_cast<int>(name >> 32), name < 0 ? -1 : static_cast<int>(name & 0xffffffff)});
}

std::vector<MapEntry> ContactPoints::slave_entries(const Space& space) const {
  const std::vector<OwnedEntry> owners = owners_of_nodes(space);
  std::vector<MapEntry> entries;
  for (const PairSurfaces& surfaces : surfaces_)
    for (const ContactSurface::Face& face : surfaces.slave->faces()) {
      const auto& table = face_interpolation(face.geometry.shape, space.degree, dofs_->space().degree);
      const std::vector<std::int32_t> columns = nodes_of_face(space, face.geometry.entity);
      for (std::size_t j = 0; j < columns.size(); ++j) {
        dense::Row values(table.size());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = table[i][j];
        values = surfaces.slave->coefficients_of(face, std::move(values));
        for (std::size_t i = 0; i < values.size(); ++i)
          if (const OwnedEntry& row = surfaces.points[face.nodes[i]]; row.index >= 0 && values[i] != 0)
            entries.push_back({row, owners[columns[j]], face.portions[i] * values[i]});
      }
    }
  return entries;
}

std::vector<MapEntry> ContactPoints::residual_entries() const {
  const std::vector<OwnedEntry> owners = owners_of_nodes(dofs_->space());
  std::vector<MapEntry> entries;
  for (const PairSurfaces& surfaces : surfaces_)
    for (const ContactSurface::Face& face : surfaces.slave->faces())
      for (std::size_t j = 0; j < face.nodes.size(); ++j) {
        dense::Row shares(face.nodes.size());
        shares[j] = face.portions[j];
        shares = surfaces.slave->in_contact_basis(face, shares);
        for (std::size_t i = 0; i < shares.size(); ++i)
          if (const OwnedEntry& row = surfaces.points[face.nodes[i]]; row.index >= 0 && shares[i] != 0)
            entries.push_back({row, owners[face.nodes[j]], shares[i]});
      }
  return entries;
}

std::shared_ptr<ContactMotions> ContactPoints::motions(const std::shared_ptr<Dofs>& level) const {
  if (motions_ && level == dofs_) return motions_;
  std::vector<MapEntry> entries = slave_entries(level->space());
  for (const PairSurfaces& surfaces : surfaces_)
    if (surfaces.mortar) surfaces.mortar->add_projection(level->space(), surfaces.points, -1, entries);
  return std::make_shared<ContactMotions>(level, NodeMap(*level, static_cast<int>(points_.size()), entries));
}

void ContactPoints::place_points() {
  dofs_->backend().prepare();  // this may be the first of the device's loops to run
  NodeMap of_slaves(*dofs_, static_cast<int>(points_.size()), slave_entries(dofs_->space()));
  const std::vector<Point> positions = of_slaves(node_coordinates(dofs_->space()));
  for (std::size_t i = 0; i < points_.size(); ++i) points_[i].position = positions[i];
}

void ContactPoints::compare_supports(std::span<const PointBlock> free) {
  for (int axis = 0; axis < dofs_->components(); ++axis) {
    Point unit{};
    unit[axis] = 1;
    std::vector<Point> held;
    held.reserve(free.size());
    for (const PointBlock& projector : free) held.push_back(difference(unit, product_of(projector, unit)));
    const std::vector<Point> alone = motions_->to_points(held);
    for (std::size_t i = 0; i < points_.size(); ++i)
      if (!pair_of(points_[i]).is_rigid() &&
          dot(alone[i], held[points_[i].node]) > 0.6 * held[points_[i].node][axis] + 0.01)
        points_[i].is_held_alone = true;
  }
}

std::vector<Point> ContactPoints::motions_for(const Array<double>& unknowns) const {
  if (!dofs_->links()) return motions_->to_points(unknowns);
  Array<double> values(dofs_->device(), unknowns.size());
  values.copy_from(unknowns);
  unknowns_to_values(*dofs_, values);
  return motions_->to_points(values);
}

void ContactPoints::subtract_forces(std::span<const Point> forces, Array<double>& r) const {
  Array<double> loads = dofs_->zeros<double>();
  motions_->add_forces(Array<double>(dofs_->device(), flattened(forces, dofs_->components())), loads);
  pass_loads_to_masters(*dofs_, loads);
  add_multiple(r, -1, loads);
}

std::vector<Point> ContactPoints::at_nodes(int pair, std::span<const Point> at_points, const Space& space) const {
  std::vector<Point> vectors(space.count);
  for (std::size_t i = 0; i < points_.size(); ++i)
    if (points_[i].pair == pair) vectors[points_[i].node] = at_points[i];
  sum_shared(space, vectors);
  return vectors;
}

}  // namespace lobatto
