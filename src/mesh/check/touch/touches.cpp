#include "mesh/check/touch/touches.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "base/large_vector.h"
#include "mesh/check/touch/crossing.h"
#include "mesh/check/touch/faceting.h"
#include "mesh/check/touch/inside.h"
#include "mesh/check/touch/tolerances.h"
#include "mesh/search/nearest_point.h"

namespace lobatto::touch {
namespace {

/// A quadratic facet that spans a quarter of a circle deviates from it by this fraction of its sag.
constexpr double miss_of_curved_facet = 0.05;

/// The true surface may be this many times further from a straight facet than its Bulge says.
constexpr double bulge_margin = 1.4;

/// A facet that was found near a probe. It goes back to the probe's rank, which knows the faces at the probe and
/// decides whether they touch.
struct Sighting {
  enum class Kind { contact, across_hairline, on_true_surface };

  int probe = 0;
  Kind kind = Kind::contact;
  Point offset{};    ///< from the probe to the nearest point of the facet
  double slant = 0;  ///< the most that a face may be turned from the facet, across a hairline
  GlobalName vertices{};
};

/// Whether `offset` leaves a face at right angles, to within `slant`, and not through its own cell.
bool looks_along(const Facet& face, const Point& offset, double slant) {
  const double length = length_of(offset);
  return length_of(difference(offset, face.normal_part(offset))) <= slant * length &&
         dot(offset, face.outward) > -length / 2;
}

/// Whether a point this far from a facet lies between it and the surface that it stands for.
bool is_under_bulge(const Point& from_facet, const Point& bulge, double hairline, double width) {
  const double height = length_of(bulge);
  if (!(height > 0)) return false;
  const double share = dot(from_facet, bulge) / (height * height);
  const double aside = length_of(plus_scaled(from_facet, -share, bulge));
  return share > 0 && share <= bulge_margin && aside <= hairline + std::min(height / 5, width / 4);
}

struct FacetProbe {
  Facet facet;
  BoundingBox bounds{};
  int index = 0;

  BoundingBox box() const { return bounds; }
};

/// By shape and order.
using FacetMaps = std::map<std::pair<Shape, int>, CellMap>;

class TouchFinder {
 public:
  TouchFinder(const Surface& surface, double known_gap)
      : surface_(&surface),
        mesh_(&surface.mesh()),
        facets_(surface.facets().own()),
        tolerances_(bounding_box(*mesh_)),
        known_gap_(known_gap) {
    mesh_->communicator.together([&] { add_probes(); });
    search_facets();
    if (surface.fills_space()) {
      for (PointProbe& probe : probes_) probe.reach = tolerances_.contact(probe.width);
      for (const int probe : probes_in_other_cells(*mesh_, probes_)) touching_[probe] = true;
    }
  }

  Touches touches(const std::vector<bool>& is_settled) const {
    Touches touches;
    const auto counts = [&](std::int32_t vertex) { return is_settled.empty() || !is_settled[vertex]; };
    const auto add_facet = [&](const Facet& facet, const Point& at) {
      if (!std::all_of(facet.local_vertices.begin(), facet.local_vertices.begin() + facet.corner_count, counts)) return;
      touches.on_facets.push_back(at);
      touches.vertices.insert(touches.vertices.end(), facet.vertices.begin(),
                              facet.vertices.begin() + facet.corner_count);
    };
    const auto touching = collected<PointProbe>(std::ssize(probes_), 1024, [&](std::int64_t i, auto& list) {
      if (touching_[i] || (probes_[i].vertex < 0 && is_pinched(*surface_, face_of(probes_[i]))))
        list.push_back(probes_[i]);
    });
    for (const PointProbe& probe : touching) {
      if (probe.vertex < 0) {
        add_facet(face_of(probe), probe.at);
      } else if (counts(surface_->vertices()[probe.index].local)) {
        touches.at_vertices.push_back(probe.at);
        touches.vertices.push_back(probe.vertex);
      }
    }
    for (const auto& [facet, at] : crossings_) add_facet(facets_[facet], at);
    return touches;
  }

 private:
  double hairline(double width) const { return std::max(tolerances_.hairline(width), known_gap_); }

  /// The vertices come first.
  void add_probes() {
    const auto add = [&](const Point& at, double width, std::int64_t vertex, const Entity& face) {
      probes_.push_back(
          {at, width, hairline(width), vertex, mesh_->communicator.rank(), static_cast<int>(probes_.size()), face});
    };
    for (const SurfaceVertex& vertex : surface_->vertices()) add(vertex.at, vertex.width, vertex.number, {});
    // For a straight face of a solid, probing its vertices is enough, unless they all lie on creases, as around a
    // crack.
    const Facets& faces = surface_->outer_faces();
    const auto append_if_probed = [&](std::int64_t index, std::vector<const Facet*>& list) {
      const Facet& face = faces.own()[index];
      if (!surface_->fills_space() || !face.is_straight() || corners_on_creases(faces, face) == face.corner_count)
        list.push_back(&face);
    };
    if (mesh_->dimension > 1) probed_faces_ = collected<const Facet*>(std::ssize(faces.own()), 1024, append_if_probed);
    for (const Facet* face : probed_faces_) add(face->centre, face->width, -1, face->entity);
    touching_.resize(probes_.size());
  }

  const Facet& face_of(const PointProbe& centre) const {
    return *probed_faces_[centre.index - surface_->vertices().size()];
  }

  void search_facets() {
    std::vector<BoundingBox> boxes;
    mesh_->communicator.together([&] {
      bulges_ = unfilled_vector<Bulge>(facets_.size());
      boxes = tabulated<BoundingBox>(std::ssize(facets_), 1024, [&](std::int64_t index) {
        const Facet& facet = facets_[index];
        bulges_[index] = Bulge(surface_->facets(), facet);
        return widened(bounding_box(facet.corner_points()), bulge_margin * bulges_[index].bound() + 2 * facet.sag);
      });
    });
    const BoxSearch search(mesh_->communicator, boxes);
    const auto look = [this, maps = FacetMaps()](int facet, std::span<const PointProbe* const> probes,
                                                 Mail<Sighting>& found) mutable { sight(facet, probes, maps, found); };
    for (const Sighting& sighting : search.find<Sighting, PointProbe>(probes_, look))
      if (is_touch(sighting)) touching_[sighting.probe] = true;
    if (surface_->facets().dimension() > 0) find_crossings(search);
  }

  /// Finds the probes that are near one of this rank's facets.
  void sight(int index, std::span<const PointProbe* const> probes, FacetMaps& maps, Mail<Sighting>& sightings) const {
    const Facet& facet = facets_[index];
    const double slack = bulge_margin * bulges_[index].bound() + miss_of_curved_facet * facet.sag;
    const CellMap* map = nullptr;
    for (const PointProbe* probe : probes) {
      if (facet.has_vertex(probe->vertex) || probe->is_centre_on(facet.rank, facet.entity.block, facet.entity.cell))
        continue;
      Point offset = difference(facet.corners[0], probe->at), reference{};
      if (facet.shape != Shape::point) {
        if (map == nullptr) map = &selected_map(facet, maps);
        const Point target = difference(probe->at, facet.corners[0]), guess = map->guess(target);
        const double aside = probe->reach + std::min(slack, probe->width / 4);
        if (!map->may_reach(guess, aside) || is_well_off(facet, probe->at, probe->reach + slack)) continue;
        reference = NearestPoint(*map, target).thoroughly(tolerances_.contact(probe->width) / 2).reference;
        offset = difference((*map)(reference).offset, target);
      }
      if (const std::optional<Sighting> sighting = sighting_of(*probe, index, reference, offset))
        sightings[probe->rank].push_back(*sighting);
    }
  }

  /// A quick test of the distance from the facet's plane, or its line.
  static bool is_well_off(const Facet& facet, const Point& point, double reach) {
    const auto height = [&](const Point& at) { return length_of(facet.normal_part(difference(at, facet.centre))); };
    double thickness = 0;
    for (const Point& corner : facet.corner_points()) thickness = std::max(thickness, height(corner));
    return height(point) > reach + thickness + facet.sag;
  }

  const CellMap& selected_map(const Facet& facet, FacetMaps& maps) const {
    const int order = mesh_->blocks[facet.entity.block].order;
    CellMap& map = maps.try_emplace({facet.shape, order}, facet.shape, order).first->second;
    if (order == 1)
      map.select(facet.corner_points());
    else
      map.select(entity_coordinates(*mesh_, surface_->facets().dimension(), facet.entity));
    return map;
  }

  std::optional<Sighting> sighting_of(const PointProbe& probe, int index, const Point& reference,
                                      const Point& offset) const {
    const Facet& facet = facets_[index];
    const double distance = length_of(offset), width = std::min(probe.width, facet.width);
    const auto seen = [&](Sighting::Kind kind, double slant) {
      return Sighting{probe.index, kind, offset, slant, facet.vertices};
    };
    if (distance <= tolerances_.contact(width)) return seen(Sighting::Kind::contact, 0);
    if (distance <= std::min(miss_of_curved_facet * facet.sag, width / 4))
      return seen(Sighting::Kind::across_hairline, 0.2);
    if (probe.vertex >= 0 && facet.shape != Shape::point &&
        is_under_bulge(difference({}, offset), bulges_[index].at(reference), hairline(width), probe.width))
      return seen(Sighting::Kind::on_true_surface, 0.7);
    if (distance <= hairline(width)) return seen(Sighting::Kind::across_hairline, Tolerances::parallel);
    return {};
  }

  bool is_touch(const Sighting& sighting) const {
    if (sighting.kind == Sighting::Kind::contact) return true;
    const PointProbe& probe = probes_[sighting.probe];
    if (probe.vertex < 0) return looks_along(face_of(probe), sighting.offset, sighting.slant);
    const std::int32_t vertex = surface_->vertices()[sighting.probe].local;
    if (sighting.kind == Sighting::Kind::on_true_surface) {
      // An adjacent facet's far vertex lies on the same smooth surface, and that is no touch.
      for (const Facets::Corner& corner : surface_->facets().around(vertex))
        if (corner.facet->shared_vertices(sighting.vertices) >= surface_->facets().dimension()) return false;
    }
    const std::span<const Facets::Corner> faces = surface_->outer_faces().around(vertex);
    return std::any_of(faces.begin(), faces.end(), [&](const Facets::Corner& corner) {
      return looks_along(*corner.facet, sighting.offset, sighting.slant);
    });
  }

  void find_crossings(const BoxSearch& search) {
    // Where solids cross, a probe of one lies inside the other, unless the faces along their edges are long and narrow.
    // So in 3D only such faces need this search.
    const auto may_cross = [&](const Facet& facet) {
      return mesh_->dimension < 3 ||
             (std::pow(facet.longest_edge(), 2) > 3 * facet.extent * (facet.shape == Shape::triangle ? 2 : 1) &&
              corners_on_creases(surface_->facets(), facet) > 0);
    };
    const auto probes = collected<FacetProbe>(std::ssize(facets_), 1024, [&](std::int64_t index, auto& list) {
      if (const Facet& facet = facets_[index]; may_cross(facet))
        list.push_back(
            {facet, widened(bounding_box(facet.corner_points()), hairline(facet.width)), static_cast<int>(index)});
    });
    struct Crossing {
      int facet;
      Point at;
    };
    const auto look = [&](int index, std::span<const FacetProbe* const> near, Mail<Crossing>& found) {
      for (const FacetProbe* probe : near) {
        if (facets_[index].shared_vertices(probe->facet.vertices) > 0) continue;
        if (const std::optional<Point> at = crossing_of(probe->facet, facets_[index], tolerances_))
          found[probe->facet.rank].push_back({probe->index, *at});
      }
    };
    for (const auto& [facet, at] : search.find<Crossing, FacetProbe>(probes, look)) {
      Point& least = crossings_.try_emplace(facet, at).first->second;
      least = std::min(least, at);
    }
  }

  const Surface* surface_;
  const Mesh* mesh_;
  std::span<const Facet> facets_;
  Tolerances tolerances_;
  double known_gap_;
  std::vector<PointProbe> probes_;
  std::vector<const Facet*> probed_faces_;  ///< those whose centres are probes, in that order
  std::vector<bool> touching_;              ///< [probe]
  std::vector<Bulge> bulges_;               ///< [facet]
  std::map<int, Point> crossings_;          ///< by facet
};

}  // namespace

Touches find_touches(const Surface& surface, double known_gap, const std::vector<bool>& is_settled) {
  return TouchFinder(surface, known_gap).touches(is_settled);
}

}  // namespace lobatto::touch
