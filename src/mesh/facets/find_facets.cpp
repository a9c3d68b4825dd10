#include "mesh/facets/find_facets.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/phase.h"
#include "basis/quadrature.h"
#include "mesh/check/touch/box_search.h"
#include "mesh/facets/kinks.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// That of the smooth wall, roughly.
double curvature_of(const walls::Piece& piece) {
  return std::max(piece.turning, piece.facet.kink / 2) / piece.facet.radius;
}

/// A ray from a facet's centre into the body.
struct Sounding {
  Point from, direction;
  double least, most;  ///< the distances at which it may meet the far side
  int region;
  bool is_outer;
  int rank, piece;

  BoundingBox box() const {
    return bounding_box(std::array{plus_scaled(from, least, direction), plus_scaled(from, most, direction)});
  }
};

struct Echo {
  int piece;
  double distance;
  bool spans_body;  ///< both faces are outer ones
  Point bulge;      ///< of the far side
};

std::vector<Echo> far_sides(const Communicator& communicator, std::span<const walls::Piece> pieces) {
  std::vector<BoundingBox> boxes;
  std::vector<Sounding> soundings;
  for (const walls::Piece& piece : pieces) {
    const WallFacet& facet = piece.facet;
    // Behind a curved piece, only a very thin wall feels the facets.
    const double reach = piece.turning > walls::least_turning ? 0.5 : std::clamp(0.7 / facet.kink, 2.0, 8.0);
    if (reach * facet.radius > 1.5 * piece.depth)
      soundings.push_back({facet.centre, facet.inward, 1.5 * piece.depth, reach * facet.radius, facet.region,
                           facet.other_region < 0, communicator.rank(), static_cast<int>(boxes.size())});
    boxes.push_back(touch::widened({facet.centre, facet.centre}, facet.radius));
  }
  if (communicator.all(soundings.empty())) return {};
  const auto answer = [&](int target, std::span<const Sounding* const> near, Mail<Echo>& mail) {
    const WallFacet& far = pieces[target].facet;
    for (const Sounding* ray : near) {
      const bool spans_body = ray->is_outer && far.other_region < 0;
      const double cosine = dot(ray->direction, far.inward);
      if (cosine > -0.7 || (!spans_body && ray->region != far.region)) continue;
      const Point offset = difference(far.centre, ray->from);
      const double distance = dot(offset, far.inward) / cosine;
      if (distance >= ray->least && distance <= ray->most &&
          length_of(plus_scaled(offset, -distance, ray->direction)) <= far.radius)
        mail[ray->rank].push_back({ray->piece, distance, spans_body, pieces[target].bulge});
    }
  };
  return touch::BoxSearch(communicator, boxes).find<Echo>(std::span<const Sounding>(soundings), answer);
}

/// Where both sides of a thin wall sag alike, it keeps its thickness.
void measure_gaps_of_faces(const Communicator& communicator, std::span<walls::Piece> pieces) {
  for (walls::Piece& piece : pieces) piece.facet.gap = piece.measure * length_of(piece.bulge);
  std::vector<Echo> echoes = far_sides(communicator, pieces);
  std::ranges::sort(echoes, {}, [](const Echo& echo) { return std::tuple(-echo.distance, echo.bulge); });
  for (const Echo& echo : echoes) {  // the nearest comes last
    walls::Piece& piece = pieces[echo.piece];
    const double own = length_of(piece.bulge), unmatched = length_of(difference(piece.bulge, echo.bulge)) / 2;
    piece.facet.gap = piece.measure * std::min(own, unmatched + own * echo.distance * curvature_of(piece) / 2);
    if (echo.spans_body) piece.facet.thickness = echo.distance;
  }
}

/// From the Jacobians at the centres of a sample of the cells. Collective.
double rough_volume(const Mesh& mesh) {
  double volume = 0;
  for (const CellBlock& block : mesh.blocks) {
    const Quadrature rule = quadrature_of_degree(block.shape, 1);
    const GeometryMap map(block.shape, block.order, rule.points);
    const int stride = 1 + block.count / 20000;
    for (int cell = 0; cell < block.count; cell += stride)
      for (int point = 0; point < map.size(); ++point)
        volume += stride * rule.weights[point] * map.jacobian(block.coordinates_of(cell), point).density();
  }
  return mesh.communicator.sum(volume);
}

/// Keeps the pieces that have kinks. Returns the measure that the outer ones had. Collective.
double keep_kinked(const Mesh& mesh, const DistributedTopology& topology, std::vector<walls::Piece>& pieces) {
  double measure = 0;
  for (const walls::Piece& piece : pieces) measure += piece.facet.other_region < 0 ? piece.measure : 0;
  walls::measure_kinks(mesh, topology, pieces);
  std::erase_if(pieces, [](const walls::Piece& piece) { return piece.facet.kink == 0; });
  return mesh.communicator.sum(measure);
}

void add_faces(const Mesh& mesh, const DistributedTopology& topology, std::vector<walls::Piece> faces, Facets& found) {
  const Communicator& communicator = mesh.communicator;
  const double area = keep_kinked(mesh, topology, faces);
  if (communicator.all(faces.empty())) return;
  measure_gaps_of_faces(communicator, faces);
  const double volume = rough_volume(mesh);
  for (const walls::Piece& face : faces) {
    found.facets.push_back(face.facet);
    if (face.facet.other_region < 0)
      found.shape_error +=
          face.facet.gap / volume + face.measure * length_of(face.bulge) * curvature_of(face) / (2 * area);
  }
}

/// A shell that sags by s where its radius is R lacks 2 s / R of its area, and curvature_of() is about 1 / (2 R).
void add_cells(const Mesh& mesh, const DistributedTopology& topology, Facets& found) {
  std::vector<walls::Piece> cells = walls::cells_as_walls(mesh);
  const double area = keep_kinked(mesh, topology, cells);
  for (walls::Piece& cell : cells) {
    cell.facet.gap = 4 * cell.measure * length_of(cell.bulge) * curvature_of(cell);
    found.facets.push_back(cell.facet);
    found.shape_error += cell.facet.gap / area;
  }
}

}  // namespace

std::shared_ptr<const Facets> find_facets(const Mesh& mesh, const DistributedTopology& topology,
                                          std::span<const Entity> outer_faces) {
  const Phase phase("MeshFacets");
  const Communicator& communicator = mesh.communicator;
  Facets found;
  if (mesh.dimension > 1) add_faces(mesh, topology, walls::faces_of_walls(mesh, topology, outer_faces), found);
  if (mesh.dimension < mesh.space_dimension) add_cells(mesh, topology, found);
  if (communicator.all(found.facets.empty())) return nullptr;

  found.shape_error = communicator.sum(found.shape_error);
  Mail<WallFacet> mail;
  for (const WallFacet& facet : found.facets) {
    found.add_to_filter(facet.source_id);
    mail[home_rank(facet.source_id, communicator)].push_back(facet);
  }
  communicator.reduce(std::span(found.filter), MPI_BOR);
  found.facets = deliver(communicator, std::move(mail));
  std::ranges::sort(found.facets, {}, &WallFacet::source_id);
  return std::make_shared<const Facets>(std::move(found));
}

}  // namespace lobatto
