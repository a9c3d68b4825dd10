#include "physics/solid/contact/tractions.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/interfaces/paired_nodes.h"

namespace lobatto {
namespace {

/// A face that is turned away takes a share of a node's force only if no other face can.
constexpr double turned_away = 1e-9;

/// The part of a face's function that bears the force on its node, from the face's index and measure.
using Bearing = std::function<double(std::size_t face, const ContactSurface::Measure& measure, std::size_t node)>;

/// The areas that bear the forces on a surface's nodes.
struct BearingAreas {
  BearingAreas(const ContactSurface& surface, std::span<const Point> displacements, const Bearing& bearing)
      : of_nodes(surface.space().count) {
    for (std::size_t index = 0; index < surface.faces().size(); ++index) {
      const ContactSurface::Face& face = surface.faces()[index];
      const ContactSurface::Measure measure = surface.measure(face, displacements);
      dense::Row& areas = of_faces.emplace_back(measure.shares);
      for (std::size_t i = 0; i < areas.size(); ++i) of_nodes[face.nodes[i]] += areas[i] *= bearing(index, measure, i);
    }
    combine_shared(surface.space(), std::span(of_nodes), Combine::sum);
  }

  std::vector<dense::Row> of_faces;
  std::vector<double> of_nodes;
};

/// Faces bear if they lie across these directions at their nodes, to within the angle of this cosine.
Bearing lying_across(const ContactSurface& surface, std::span<const Point> directions, double cosine) {
  return [&surface, directions, cosine](std::size_t face, const ContactSurface::Measure& measure, std::size_t node) {
    const Point& direction = directions[surface.faces()[face].nodes[node]];
    return std::abs(dot(measure.normal, direction)) > cosine * length_of(direction) ? 1 : turned_away;
  };
}

Bearing opposite_master(const ContactSurface& slave, const DualMortar& mortar) {
  auto whole = std::make_shared<const BearingAreas>(slave, std::span<const Point>(), [](auto&&...) { return 1; });
  return [&mortar, whole](std::size_t face, const ContactSurface::Measure& /*measure*/, std::size_t node) {
    return mortar.covered(face)[node] / whole->of_faces[face][node];
  };
}

/// Shares the forces on the functions of the contact basis among the faces.
void share_forces(const ContactSurface& surface, const BearingAreas& areas, std::span<const Point> forces,
                  std::vector<Tractions::FaceForce>& shared) {
  for (std::size_t index = 0; index < surface.faces().size(); ++index) {
    const ContactSurface::Face& face = surface.faces()[index];
    Point total{};
    for (std::size_t i = 0; i < face.nodes.size(); ++i)
      if (const double area = areas.of_nodes[face.nodes[i]]; area != 0)
        total = plus_scaled(total, areas.of_faces[index][i] / area, forces[face.nodes[i]]);
    shared.push_back({face.geometry.entity, total});
  }
}

/// Raises the pressures at the nodes of another space to the first components of those of the surface.
void merge_pressures(const ContactSurface& surface, std::span<const Point> own, const Space& space,
                     std::vector<double>& pressures) {
  for (const ContactSurface::Face& face : surface.faces()) {
    const std::vector<std::int32_t> nodes = nodes_of_face(space, face.geometry.entity);
    for (std::size_t i = 0; i < nodes.size(); ++i)
      pressures[nodes[i]] = std::max(pressures[nodes[i]], own[face.nodes[i]][0]);
  }
}

/// The result of a map to the owned nodes, in the surface's contact basis.
std::vector<Point> on_surface(const ContactSurface& surface, std::vector<Point> owned) {
  owned.resize(surface.space().count);
  sum_shared(surface.space(), owned);
  return surface.in_contact_basis(owned);
}

}  // namespace

ContactTractions::ContactTractions(const ContactPoints& points) : points_(&points) {
  const Dofs& dofs = points.dofs();
  const int nodes = dofs.space().owned_count;
  for (const PairSurfaces& surfaces : points.surfaces()) {
    std::optional<ToMaster>& maps = to_masters_.emplace_back();
    if (!surfaces.mortar) continue;
    std::vector<MapEntry> entries;
    surfaces.mortar->add_projection(dofs.space(), surfaces.points, -1, entries);
    for (MapEntry& entry : entries) std::swap(entry.row, entry.column);
    maps.emplace(ToMaster{{dofs, nodes, entries}, {dofs, nodes, surfaces.mortar->overlaps()}});
  }
}

Tractions ContactTractions::operator()(std::span<const Point> forces, std::span<const Point> normals,
                                       std::span<const Point> displacements, const Space& space) {
  Tractions result{std::vector<double>(space.count), {}};
  for (int pair = 0; pair < std::ssize(to_masters_); ++pair) {
    const PairSurfaces& surfaces = points_->surfaces()[pair];
    const ContactSurface& slave = *surfaces.slave;
    const std::vector<Point> on_nodes = points_->at_nodes(pair, forces), inward = points_->at_nodes(pair, normals);
    const BearingAreas areas(
        slave, displacements,
        surfaces.mortar ? opposite_master(slave, *surfaces.mortar) : lying_across(slave, inward, 0.5));
    share_forces(slave, areas, on_nodes, result.forces);
    std::vector<Point> pressures(on_nodes.size(), {0, 1, 0});  // the 1 gives the area that the master shares
    for (std::size_t node = 0; node < pressures.size(); ++node)
      if (areas.of_nodes[node] > 0) pressures[node][0] = dot(on_nodes[node], inward[node]) / areas.of_nodes[node];
    merge_pressures(slave, pressures, space, result.pressures);
    if (!surfaces.master) continue;

    const ContactSurface& master = *surfaces.master;
    const std::vector<Point> opposite = on_surface(master, to_masters_[pair]->forces(forces));
    share_forces(master, {master, displacements, lying_across(master, opposite, 0.3)}, opposite, result.forces);
    pressures = on_surface(master, to_masters_[pair]->pressures(pressures));
    const BearingAreas whole(master, {}, [](auto&&...) { return 1; });
    for (std::size_t node = 0; node < pressures.size(); ++node)
      if (whole.of_nodes[node] > 0) pressures[node][0] /= std::max(pressures[node][1], 0.3 * whole.of_nodes[node]);
    merge_pressures(master, pressures, space, result.pressures);
  }
  combine_shared(space, std::span(result.pressures), Combine::max);
  return result;
}

}  // namespace lobatto
