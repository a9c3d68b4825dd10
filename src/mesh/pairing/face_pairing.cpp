#include "mesh/pairing/face_pairing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>
#include <tuple>

#include "base/phase.h"
#include "base/threads.h"
#include "mesh/geometry/vectors.h"
#include "mesh/pairing/projected_face.h"
#include "mesh/search/rank_directory.h"

namespace lobatto {
namespace {

struct SearchedFace : FaceSummary {
  double gap_limit = 0, overlap_limit = 0;

  BoundingBox box() const {
    return {plus_scaled(centre, -radius - gap_limit, {1, 1, 1}), plus_scaled(centre, radius + gap_limit, {1, 1, 1})};
  }
};

/// Faces with their limits.
struct SearchedFaces {
  std::vector<OuterFace> faces;
  std::vector<SearchedFace> searched;

  SearchedFaces() = default;
  SearchedFaces(const Mesh& mesh, std::span<const Entity> entities, const PairingLimits& limits, double extent)
      : faces(outer_faces_of(mesh, entities)) {
    for (const OuterFace& face : faces)
      searched.push_back({face, std::min(limits.gap(face), extent), limits.overlap(face)});
  }

  std::vector<BoundingBox> boxes() const {
    std::vector<BoundingBox> all(searched.size());
    std::ranges::transform(searched, all.begin(), &SearchedFace::box);
    return all;
  }
};

/// The masters of all ranks that may be near this rank's slaves.
SearchedFaces masters_near(const Communicator& communicator, const BoxTree& slaves, SearchedFaces own) {
  if (communicator.size() == 1) return own;
  const Mail<std::size_t> wanted = RankDirectory(communicator, slaves).ranks_near(own.boxes());
  Mail<Point> nodes;
  for (const auto& [rank, indices] : wanted)
    for (const std::size_t index : indices) std::ranges::copy(own.faces[index].nodes, std::back_inserter(nodes[rank]));
  SearchedFaces near;
  near.searched = deliver(communicator, points_by_rank<SearchedFace>(own.searched, wanted));
  const std::vector<Point> arrived = deliver(communicator, std::move(nodes));
  auto next = arrived.begin();
  for (const SearchedFace& face : near.searched) {
    const int count = lagrange_element(face.shape, face.order).size();
    near.faces.push_back({face, {next, next + count}});
    next += count;
  }
  return near;
}

bool may_face(const FaceSummary& slave, const FaceSummary& master, double least_cosine) {
  if (-dot(slave.normal, master.normal) < least_cosine) return false;
  if (slave.rank == master.rank && slave.entity.block == master.entity.block && slave.entity.cell == master.entity.cell)
    return false;
  const Point between = difference(master.centre, slave.centre);
  return length_of(plus_scaled(between, -dot(between, slave.normal), slave.normal)) <= slave.radius + master.radius;
}

/// Where a tile of a slave face meets one of a master face.
struct CommonPolygon {
  polygon::Polygon outline;
  const ProjectedFace::Tile* of_slave;
  const ProjectedFace::Tile* of_master;
};

std::vector<CommonPolygon> common_polygons(const ProjectedFace& slave, const ProjectedFace& master) {
  constexpr double rounding = 1e-14;
  std::vector<CommonPolygon> all;
  for (const ProjectedFace::Tile& own : slave.tiles())
    for (const ProjectedFace::Tile& other : master.tiles()) {
      polygon::Polygon outline = polygon::intersection(other.outline, own.outline);
      if (polygon::measure(outline) > rounding * polygon::measure(own.outline))
        all.push_back({std::move(outline), &own, &other});
    }
  return all;
}

/// Its weight is per measure of the slave's view, and its position is from the slave's first node.
PairedPoint point_at(const ProjectedFace& slave, const ProjectedFace& master, const CommonPolygon& common,
                     const Point& place) {
  const auto [on_slave, density] = ProjectedFace::in_tile(*common.of_slave, place);
  const CellMap::Image here = slave.map()(on_slave);
  const Point from_centre = slave.from_viewer(here.offset);
  const Point on_master = master.seen_at(*common.of_master, slave.place_of(from_centre));
  const CellMap::Image there = master.map()(on_master);
  return {.weight = density * here.jacobian.density(),
          .on_slave = on_slave,
          .on_master = on_master,
          .position = here.offset,
          .offset = difference(master.from_viewer(there.offset), from_centre),
          .normal = slave.map().normal(here.jacobian),
          .master_normal = master.map().normal(there.jacobian)};
}

struct SeenSegment {
  FaceSegment segment;
  Point middle{};  ///< of its largest polygon
  std::vector<polygon::Polygon> outlines{};

  bool hides(const SeenSegment& other) const {
    return std::ranges::any_of(outlines, [&](const auto& outline) { return polygon::contains(outline, other.middle); });
  }
};

std::optional<SeenSegment> seen_segment(const ProjectedFace& slave, const ProjectedFace& master, int index) {
  std::vector<CommonPolygon> polygons = common_polygons(slave, master);
  if (polygons.empty()) return {};
  const CommonPolygon& largest =
      *std::ranges::max_element(polygons, {}, [](const CommonPolygon& one) { return polygon::measure(one.outline); });
  SeenSegment seen{{index}, polygon::centroid(largest.outline)};
  seen.segment.gap = point_at(slave, master, largest, seen.middle).gap();
  for (CommonPolygon& common : polygons)
    seen.segment.area += polygon::measure(seen.outlines.emplace_back(std::move(common.outline)));
  return seen;
}

/// Without those that lie behind others, in an order that does not depend on the partition.
std::vector<FaceSegment> nearest_layer(const std::vector<SeenSegment>& seen, const SearchedFaces& masters,
                                       double resolution) {
  std::vector<FaceSegment> segments;
  for (const SeenSegment& one : seen) {
    const auto is_in_front = [&](const SeenSegment& other) {
      return std::abs(other.segment.gap) < std::abs(one.segment.gap) - resolution && other.hides(one);
    };
    if (std::ranges::none_of(seen, is_in_front)) segments.push_back(one.segment);
  }
  std::ranges::sort(segments, {}, [&](const FaceSegment& segment) { return masters.faces[segment.master].centre; });
  return segments;
}

std::vector<FaceSegment> segments_of(const OuterFace& face, const SearchedFace& limits, const SearchedFaces& masters,
                                     std::span<const int> candidates) {
  if (candidates.empty()) return {};
  const ProjectedFace slave(face, face);
  std::vector<SeenSegment> seen;
  for (const int index : candidates) {
    std::optional<SeenSegment> one = seen_segment(slave, ProjectedFace(masters.faces[index], face), index);
    const SearchedFace& master = masters.searched[index];
    if (one && std::abs(one->segment.gap) <= std::max(limits.gap_limit, master.gap_limit) &&
        -one->segment.gap <= std::min(limits.overlap_limit, master.overlap_limit))
      seen.push_back(std::move(*one));
  }
  return nearest_layer(seen, masters, 1e-6 * face.depth);
}

const Quadrature& segment_rule(Shape shape, int degree) {
  static std::mutex mutex;
  static std::map<std::pair<Shape, int>, Quadrature> rules;
  const std::lock_guard lock(mutex);
  Quadrature& rule = rules[{shape, degree}];
  if (rule.size() == 0) rule = quadrature_of_degree(shape, degree);
  return rule;
}

}  // namespace

FacePairing::FacePairing(const Mesh& mesh, std::span<const Entity> slaves, std::span<const Entity> masters,
                         const PairingLimits& limits)
    : mesh_(&mesh), segments_(slaves.size()) {
  const Phase phase("FacePairing");
  const BoundingBox bounds = bounding_box(mesh);
  const double extent = length_of(difference(bounds.upper, bounds.lower));
  SearchedFaces own(mesh, slaves, limits, extent);
  const BoxTree tree(own.boxes());
  SearchedFaces near = masters_near(mesh.communicator, tree, SearchedFaces(mesh, masters, limits, extent));
  std::vector<std::vector<int>> candidates(slaves.size());
  tree.visit(near.boxes(), [&](int slave, std::span<const int> meeting) {
    for (const int master : meeting)
      if (may_face(own.searched[slave], near.searched[master], limits.least_cosine))
        candidates[slave].push_back(master);
  });
  for_each_index(std::ssize(slaves), 64, [&](std::int64_t slave) {
    segments_[slave] = segments_of(own.faces[slave], own.searched[slave], near, candidates[slave]);
  });
  slaves_ = std::move(own.faces);
  masters_ = std::move(near.faces);
  remove_segments([](int, const FaceSegment&) { return false; });
}

std::vector<PairedPoint> FacePairing::points(int slave, const FaceSegment& segment, int degree) const {
  // The shape functions of a quadrilateral that is no parallelogram are no polynomials in space.
  constexpr int degree_for_trapezia = 18;
  const OuterFace& face = slaves_[slave];
  const OuterFace& other = masters_[segment.master];
  const ProjectedFace own(face, face), master(other, face);
  const bool has_quadrilateral = face.shape == Shape::quadrilateral || other.shape == Shape::quadrilateral;
  int total = (has_quadrilateral ? 4 : 2) * degree + (mesh_->is_axisymmetric ? 1 : 0);
  if (!own.map().is_affine() || !master.map().is_affine()) {
    const bool is_flat = -dot(face.normal, other.normal) > 1 - 1e-12 && own.tiles().size() == 1;
    total = std::max(total + 2, has_quadrilateral && is_flat ? degree_for_trapezia : 0);
  }
  const Quadrature& rule = segment_rule(mesh_->dimension == 3 ? Shape::triangle : Shape::line, total);

  std::vector<PairedPoint> points;
  for (const CommonPolygon& common : common_polygons(own, master)) {
    const Quadrature places = polygon::mapped_rule(common.outline, rule);
    for (int i = 0; i < places.size(); ++i) {
      PairedPoint& point = points.emplace_back(point_at(own, master, common, places.points[i]));
      point.position = plus_scaled(face.nodes[0], 1, point.position);
      point.weight *= places.weights[i] * (mesh_->is_axisymmetric ? 2 * std::numbers::pi * point.position[0] : 1);
    }
  }
  return points;
}

std::optional<PairedPoint> FacePairing::opposite(int slave, const FaceSegment& segment, const Point& reference) const {
  constexpr double margin = 1e-6;
  const OuterFace& face = slaves_[slave];
  const ProjectedFace own(face, face), master(masters_[segment.master], face);
  const Point from_centre = own.from_viewer(own.map()(reference).offset), place = own.place_of(from_centre);
  const Point seen = master.seen_at(master.tiles()[master.tiles().size() / 2], place);
  const Point inside = clamped_to_cell(masters_[segment.master].shape, seen);
  const Point miss = difference(master.place_of(master.from_viewer(master.map()(inside).offset)), place);
  if (length_of(miss) > margin * face.radius) return {};
  return PairedPoint{.on_master = seen,
                     .offset = difference(master.from_viewer(master.map()(seen).offset), from_centre)};
}

void FacePairing::remove_segments(const std::function<bool(int slave, const FaceSegment& segment)>& is_unwanted) {
  for (int slave = 0; slave < std::ssize(slaves_); ++slave)
    std::erase_if(segments_[slave], [&](const FaceSegment& segment) { return is_unwanted(slave, segment); });
  std::vector<int> places(masters_.size(), -1);
  std::vector<OuterFace> kept;
  for (std::vector<FaceSegment>& segments : segments_)
    for (FaceSegment& segment : segments) {
      int& place = places[segment.master];
      if (place < 0) {
        place = static_cast<int>(kept.size());
        kept.push_back(std::move(masters_[segment.master]));
      }
      segment.master = place;
    }
  masters_ = std::move(kept);
}

}  // namespace lobatto
