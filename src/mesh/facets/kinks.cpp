#include "mesh/facets/kinks.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "mesh/geometry/vectors.h"

namespace lobatto::walls {
namespace {

constexpr double degree_in_radians = std::numbers::pi / 180;
/// Coordinates in single precision leave smaller kinks than this in a plane.
constexpr double least_straight_kink = 1e-4;
constexpr double least_curved_kink = 1e-11;
/// Up to here, two kinks in a row make a smooth wall. Above, that would be a chamfer, and it takes three.
constexpr double steepest_shallow_kink = 35 * degree_in_radians;
/// Gmsh puts at least seven cells on a circle.
constexpr double steepest_kink = 55 * degree_in_radians;

/// Pairs the sides of pieces that are on the same wall. A side has the number 4 piece + side.
class Neighbours {
 public:
  Neighbours(const Mesh& mesh, const DistributedTopology& topology, std::span<const Piece> pieces)
      : communicator_(mesh.communicator), partners_(large_vector<int>(4 * pieces.size(), none)) {
    const std::vector<Name> names = tabulated<Name>(std::ssize(partners_), 4096, [&](std::int64_t side) {
      return name_of_side(pieces[side / 4], static_cast<int>(side % 4));
    });
    const Buckets by_vertex = sort_into_buckets(static_cast<int>(mesh.global_vertices.size()),
                                                static_cast<int>(names.size()), [&](int side, const auto& put) {
                                                  if (names[side][0] != no_corner) put(names[side][0]);
                                                });
    for_each_index(std::ssize(mesh.global_vertices), 4096, [&](std::int64_t vertex) {
      for (const int side : by_vertex[vertex])
        for (const int other : by_vertex[vertex])
          if (other != side && names[other] == names[side]) partners_[side] = partners_[side] == none ? other : several;
    });
    if (communicator_.size() > 1) match_across_ranks(mesh, topology, names);
  }

  /// [side]: value_of(side) for its partner, if it has just one. Collective.
  template <class ValueOf>
  auto across(const ValueOf& value_of) const {
    using Value = decltype(value_of(0));
    auto values = tabulated<std::optional<Value>>(std::ssize(partners_), 4096, [&](std::int64_t side) {
      return partners_[side] >= 0 ? std::optional(value_of(partners_[side])) : std::nullopt;
    });
    struct Told {
      int candidate;
      Value value;
    };
    Mail<Told> mail;
    for (const Match& match : remote_) mail[match.rank].push_back({match.theirs, value_of(candidates_[match.mine])});
    for (const Told& told : deliver(communicator_, std::move(mail)))
      if (partners_[candidates_[told.candidate]] == elsewhere) values[candidates_[told.candidate]] = told.value;
    return values;
  }

 private:
  static constexpr int none = -1, several = -2, elsewhere = -3;
  /// Its two vertices, ascending, and its wall.
  using Name = std::array<std::int32_t, 3>;

  static Name name_of_side(const Piece& piece, int side) {
    if (side >= piece.side_count()) return {no_corner};
    const std::vector<int>& ends =
        reference_cell(piece.shape).entities[piece.shape == Shape::line ? 0 : 1][side].vertices;
    const auto [low, high] = std::minmax(piece.vertices[ends.front()], piece.vertices[ends.back()]);
    return {low, high, piece.facet.other_region < 0 ? 0 : piece.facet.region};
  }

  void match_across_ranks(const Mesh& mesh, const DistributedTopology& topology, const std::vector<Name>& names) {
    std::vector<GlobalName> global_names;
    for (int side = 0; side < std::ssize(names); ++side) {
      const auto [low, high, wall] = names[side];
      if (low == no_corner || !topology.directory().is_shared(low) || !topology.directory().is_shared(high)) continue;
      const auto [first, second] = std::minmax(mesh.global_vertices[low], mesh.global_vertices[high]);
      candidates_.push_back(side);
      global_names.push_back({first, second, wall, -1});
    }
    for (const Match& match : match_names(communicator_, global_names)) {
      if (match.rank == communicator_.rank()) continue;
      remote_.push_back(match);
      int& partner = partners_[candidates_[match.mine]];
      partner = partner == none ? elsewhere : several;
    }
  }

  Communicator communicator_;
  std::vector<int> partners_;    ///< [side]
  std::vector<int> candidates_;  ///< the sides that other ranks may have
  std::vector<Match> remote_;    ///< among those
};

struct Kink {
  Point direction{};  ///< a unit vector, towards which the smooth wall bulges
  double angle = 0;
  /// At a crease of about a right angle: the kink to the piece's mirror image, if the other face is a plane of
  /// symmetry.
  double mirrored = 0;
};

/// [side]. Curved pieces follow their wall, so a kink that is not small beside their own turning is a crease.
std::vector<Kink> possible_kinks(std::span<const Piece> pieces, const Neighbours& neighbours, bool is_curved) {
  struct Beyond {
    Point conormal;
    double turning;
  };
  const auto beyond = neighbours.across([&](int side) {
    return Beyond{pieces[side / 4].sides[side % 4].conormal, pieces[side / 4].turning};
  });
  return tabulated<Kink>(std::ssize(beyond), 4096, [&](std::int64_t side) {
    const std::optional<Beyond>& other = beyond[side];
    if (!other) return Kink();
    const Piece& piece = pieces[side / 4];
    const Point sum = plus_scaled(piece.sides[side % 4].conormal, 1, other->conormal);
    const double length = length_of(sum), turning = std::max(piece.turning, other->turning);
    if (!(length > (is_curved ? least_curved_kink : least_straight_kink))) return Kink();
    const double angle = 2 * std::asin(std::min(1.0, length / 2));
    const double most = !is_curved ? steepest_kink : turning > least_turning ? turning : 0;
    if (angle <= most) return Kink{unit_vector(sum), angle};
    const double mirrored = std::abs(std::numbers::pi - 2 * angle);
    return Kink{.mirrored = mirrored <= steepest_kink ? mirrored : 0};
  });
}

/// [piece]: the least, over its vertices, of the largest angle_of(kink) at the vertex. Collective.
template <class AngleOf>
std::vector<double> least_at_vertices(const Mesh& mesh, const DistributedTopology& topology,
                                      std::span<const Piece> pieces, std::span<const Kink> kinks,
                                      const AngleOf& angle_of) {
  std::vector<double> at_vertices(mesh.global_vertices.size());
  for (std::size_t side = 0; side < kinks.size(); ++side) {
    const double angle = angle_of(kinks[side]);
    if (angle == 0) continue;
    const Piece& piece = pieces[side / 4];
    for (const int end : reference_cell(piece.shape).entities[dimension_of(piece.shape) - 1][side % 4].vertices)
      at_vertices[piece.vertices[end]] = std::max(at_vertices[piece.vertices[end]], angle);
  }
  share_largest(mesh, topology, at_vertices);
  return tabulated<double>(std::ssize(pieces), 4096, [&](std::int64_t piece) {
    double least = steepest_kink;
    for (const std::int32_t vertex : pieces[piece].vertices)
      if (vertex != no_corner) least = std::min(least, at_vertices[vertex]);
    return least;
  });
}

/// Between straight pieces, a kink is a crease unless a piece beside it has like kinks at all its vertices. A steep one
/// needs that of both pieces.
void discount_creases(const Mesh& mesh, const DistributedTopology& topology, std::span<const Piece> pieces,
                      const Neighbours& neighbours, std::span<Kink> kinks) {
  if (mesh.communicator.all(std::ranges::none_of(kinks, [](const Kink& kink) { return kink.angle > 0; }))) return;
  const std::vector<double> plain =
      least_at_vertices(mesh, topology, pieces, kinks, [](const Kink& kink) { return kink.angle; });
  const std::vector<double> with_mirrors =
      least_at_vertices(mesh, topology, pieces, kinks, [](const Kink& kink) { return kink.angle + kink.mirrored; });
  const auto beyond = neighbours.across([&](int side) { return std::array{plain[side / 4], with_mirrors[side / 4]}; });
  for_each_index(std::ssize(kinks), 4096, [&](std::int64_t side) {
    double& angle = kinks[side].angle;
    if (angle == 0) return;
    const std::array<double, 2> other = beyond[side].value_or(std::array{0.0, 0.0});
    if (angle > steepest_shallow_kink) {
      if (angle > 2.5 * std::min(with_mirrors[side / 4], other[1])) angle = 0;
    } else if (const double usual = std::max(plain[side / 4], other[0]); angle > 4 * usual) {
      angle = usual;
    }
  });
}

/// A chord whose ends have kinks of angle a lies a L / 12 from its arc on average, and a parabola a L / 60.
void sum_kinks(Piece& piece, std::span<const Kink> kinks, bool is_curved) {
  const double share = (piece.shape == Shape::triangle ? 1.0 / 12 : 1.0 / 24) / (is_curved ? 5 : 1);
  WallFacet& facet = piece.facet;
  double widest = 0;
  for (int side = 0; side < piece.side_count(); ++side) {
    const double angle = kinks[side].angle;
    if (angle > 0)
      piece.bulge = plus_scaled(piece.bulge, share * angle * piece.sides[side].width, kinks[side].direction);
    facet.kink = std::max(facet.kink, angle);
    widest = std::fmax(widest, piece.sides[side].width);
  }
  // With no neighbour along the curve, a parabola is taken to stand for a circle.
  const double of_circle = piece.order == 2 && piece.turning > least_turning ? std::pow(piece.turning, 3) / 2 : 0;
  if (facet.kink < of_circle / 4) {
    facet.kink = of_circle;
    piece.bulge = {of_circle * widest / 60, 0, 0};
  }
  facet.sag = 1.5 * length_of(piece.bulge);
}

}  // namespace

void measure_kinks(const Mesh& mesh, const DistributedTopology& topology, std::span<Piece> pieces) {
  // A mesher that has curved some faces has left the flat ones flat.
  const bool is_curved =
      mesh.communicator.any(std::ranges::any_of(pieces, [](const Piece& p) { return p.turning > least_turning; }));
  const Neighbours neighbours(mesh, topology, pieces);
  std::vector<Kink> kinks = possible_kinks(pieces, neighbours, is_curved);
  if (!is_curved) discount_creases(mesh, topology, pieces, neighbours, kinks);
  for_each_index(std::ssize(pieces), 2048,
                 [&](std::int64_t i) { sum_kinks(pieces[i], std::span(kinks).subspan(4 * i, 4), is_curved); });
}

}  // namespace lobatto::walls
