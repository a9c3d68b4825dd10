#include "physics/solid/contact/sides.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "mesh/geometry/vectors.h"
#include "model/interfaces/paired_nodes.h"

namespace lobatto {
namespace {

/// Calls visit(slave, segment) for each of this rank's segments.
template <class Visit>
void visit_segments(const FacePairing& pairing, const Visit& visit) {
  for (int slave = 0; slave < std::ssize(pairing.slaves()); ++slave)
    for (const FaceSegment& segment : pairing.segments(slave)) visit(pairing.slaves()[slave], segment);
}

bool is_unpaired(const FacePairing& pairing) { return pairing.mesh().communicator.all(pairing.masters().empty()); }

FacePairing pair_within_reach(const Mesh& mesh, std::span<const Entity> slaves, std::span<const Entity> masters) {
  // An unlimited search tests every slave against every master.
  constexpr double most_tests = 1e8, reach = 0.05;
  const auto count = [&](std::span<const Entity> faces) {
    return mesh.communicator.sum(static_cast<double>(faces.size()));
  };
  if (count(slaves) * count(masters) > most_tests) {
    const BoundingBox box = bounding_box(mesh);
    const double gap = reach * length_of(difference(box.upper, box.lower));
    FacePairing near(mesh, slaves, masters, {.gap = [gap](const FaceSummary&) { return gap; }});
    if (!is_unpaired(near)) return near;
  }
  return {mesh, slaves, masters, {}};
}

/// The far sides of two bodies face each other too, and seem to overlap by more than the slave is thick.
void remove_far_sides(FacePairing& pairing, std::span<const Entity> slaves) {
  bool is_deep = false;
  visit_segments(pairing,
                 [&](const OuterFace& face, const FaceSegment& segment) { is_deep |= -segment.gap > face.depth; });
  if (!pairing.mesh().communicator.any(is_deep)) return;
  const FacePairing through = pair_within_reach(pairing.mesh(), slaves, slaves);
  pairing.remove_segments([&](int slave, const FaceSegment& segment) {
    return std::ranges::any_of(through.segments(slave),
                               [&](const FaceSegment& back) { return back.gap < 0 && segment.gap < 0.9 * back.gap; });
  });
}

ContactSides paired_sides(const Mesh& mesh, std::span<const Entity> slaves, std::span<const Entity> masters) {
  ContactSides sides{slaves, masters, pair_within_reach(mesh, slaves, masters)};
  remove_far_sides(sides.pairing, slaves);
  return sides;
}

/// The number of master faces for each slave face, where the two are nearest.
double fineness_of_masters(const FacePairing& pairing) {
  const Communicator& communicator = pairing.mesh().communicator;
  double nearest = std::numeric_limits<double>::infinity();
  visit_segments(pairing,
                 [&](const OuterFace&, const FaceSegment& segment) { nearest = std::min(nearest, segment.gap); });
  nearest = std::max(communicator.min(nearest), 0.0);
  std::array<double, 2> counts{};
  visit_segments(pairing, [&](const OuterFace& face, const FaceSegment& segment) {
    const OuterFace& master = pairing.masters()[segment.master];
    if (segment.gap > nearest + 0.1 * std::max(face.radius, master.radius)) return;
    counts[0] += segment.area / face.area;
    counts[1] += segment.area / master.area;
  });
  communicator.reduce(std::span<double>(counts), MPI_SUM);
  return counts[1] / counts[0];
}

/// The part of the faces that cannot move along their normals.
double held_part(const Space& space, std::span<const Entity> faces, std::span<const PointBlock> free) {
  std::array<double, 2> counts{0, static_cast<double>(faces.size())};
  for (const OuterFace& face : outer_faces_of(*space.mesh, faces)) {
    const auto is_held = [&](std::int32_t node) { return length_of(product_of(free[node], face.normal)) < 0.5; };
    if (std::ranges::all_of(nodes_of_face(space, face.entity), is_held)) ++counts[0];
  }
  space.mesh->communicator.reduce(std::span<double>(counts), MPI_SUM);
  return counts[0] / counts[1];
}

}  // namespace

ContactSides choose_sides(const ContactPair& pair, const Space& space, std::span<const PointBlock> free,
                          std::array<bool, 2> must_be_master) {
  const Mesh& mesh = *space.mesh;
  ContactSides sides = paired_sides(mesh, pair.faces, pair.others);
  if (is_unpaired(sides.pairing))
    throw input_error(pair.entry.place, "no faces of this contact lie opposite each other",
                      "Name faces that look at each other. Between bodies they can slide only a little.");
  const double more_held = held_part(space, pair.faces, free) - held_part(space, pair.others, free);
  const bool swaps = std::abs(more_held) > 0.5 ? more_held > 0 : fineness_of_masters(sides.pairing) > 1.3;
  if (must_be_master[1] || (!swaps && !must_be_master[0])) return sides;
  return paired_sides(mesh, pair.others, pair.faces);
}

}  // namespace lobatto
