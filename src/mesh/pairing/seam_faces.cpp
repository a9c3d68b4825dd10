#include "mesh/pairing/seam_faces.h"

#include <algorithm>

#include "base/exchange.h"
#include "mesh/check/touch/faceting.h"
#include "mesh/check/touch/tolerances.h"
#include "mesh/pairing/tied_faces.h"

namespace lobatto {
namespace {

const touch::Facet& facet_of(const touch::Surface& surface, const Entity& face) {
  return *std::ranges::lower_bound(surface.outer_faces().own(), face, {}, &touch::Facet::entity);
}

bool has_marked_vertex(const touch::Facet& face, const std::vector<bool>& marks) {
  return std::any_of(face.local_vertices.begin(), face.local_vertices.begin() + face.corner_count,
                     [&](std::int32_t vertex) { return marks[vertex]; });
}

/// How far the face may be from the curved surface that it stands for.
double faceting_of(const touch::Surface& surface, const touch::Facet& face) {
  return 2 * touch::Bulge(surface.outer_faces(), face).bound() + 0.1 * face.sag;
}

/// Across hairlines, and across the gaps that the facets of a curved surface explain.
FacePairing seam_pairing(const touch::Surface& surface, std::span<const Entity> faces, double known_gap) {
  const touch::Tolerances tolerances(bounding_box(surface.mesh()));
  PairingLimits limits = tie_limits(0);
  limits.gap = [&, widest = limits.gap](const FaceSummary& face) {
    const touch::Facet& facet = facet_of(surface, face.entity);
    return std::min(std::max(tolerances.hairline(facet.width), known_gap) + faceting_of(surface, facet), widest(face));
  };
  FacePairing pairing(surface.mesh(), faces, faces, limits);
  pairing.remove_segments(
      [&](int slave, const FaceSegment& segment) { return !is_substantial(pairing, slave, segment); });
  return pairing;
}

}  // namespace

SeamFaces seam_faces(const touch::Surface& surface, const touch::Touches& touches, std::span<const Entity> candidates,
                     double known_gap) {
  if (!surface.fills_space()) return {};
  const FacePairing pairing = seam_pairing(surface, candidates, known_gap);
  const std::vector<bool> is_at_touch = surface.marked(touches.vertices);
  const auto touches_another = [&](const FaceSummary& face) {
    return static_cast<char>(has_marked_vertex(facet_of(surface, face.entity), is_at_touch));
  };
  const std::vector<char> master_touches = pairing.ask_masters(touches_another);
  const auto is_faceted = [&](const FaceSummary& face) {
    return static_cast<char>(faceting_of(surface, facet_of(surface, face.entity)) > 1e-9 * face.radius);
  };
  const std::vector<char> master_is_faceted = pairing.ask_masters(is_faceted);
  SeamFaces faces;
  for (const OuterFace& face : pairing.slaves()) {
    const auto holds_for_a_segment = [&](char of_slave, const std::vector<char>& of_masters) {
      return std::ranges::any_of(pairing.segments(face.index), [&](const FaceSegment& segment) {
        return of_slave != 0 || of_masters[segment.master] != 0;
      });
    };
    if (!holds_for_a_segment(touches_another(face), master_touches)) continue;
    faces.all.push_back(face.entity);
    if (holds_for_a_segment(is_faceted(face), master_is_faceted)) faces.faceted.push_back(face.entity);
  }
  return faces;
}

std::vector<Entity> unlike_faces(const touch::Surface& surface, const touch::Touches& touches) {
  if (!surface.fills_space()) return {};
  const std::vector<bool> is_at_touch = surface.marked(touches.vertices);
  std::vector<Entity> near;
  for (const touch::Facet& face : surface.outer_faces().own())
    if (has_marked_vertex(face, is_at_touch)) near.push_back(face.entity);
  const FacePairing pairing = seam_pairing(surface, near, 0);
  std::vector<Entity> faces;
  for (const OuterFace& face : pairing.slaves()) {
    const auto is_twin = [&](const FaceSegment& segment) {
      const OuterFace& other = pairing.masters()[segment.master];
      return other.shape == face.shape && segment.area > 0.9 * std::max(face.area, other.area);
    };
    const std::vector<FaceSegment>& segments = pairing.segments(face.index);
    if (!segments.empty() && std::ranges::none_of(segments, is_twin)) faces.push_back(face.entity);
  }
  return faces;
}

}  // namespace lobatto
