#include "mesh/pairing/tied_faces.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "base/exchange.h"

namespace lobatto {
namespace {

/// Disjoint sets of faces, each with two sides.
class TwoSidedSets {
 public:
  struct Membership {
    int root = 0;
    bool is_opposite = false;  ///< to the root
  };

  explicit TwoSidedSets(std::size_t count) : links_(count) {
    for (int face = 0; face < std::ssize(links_); ++face) links_[face].root = face;
  }

  Membership find(int face) {
    Membership found{face};
    for (; links_[found.root].root != found.root; found.root = links_[found.root].root) {
      Membership& link = links_[found.root];
      link = {links_[link.root].root, link.is_opposite != links_[link.root].is_opposite};  // halves the path
      found.is_opposite = found.is_opposite != link.is_opposite;
    }
    return found;
  }

  /// Faces that are in one set already stay as they are.
  void join(int face, int other, bool are_opposite) {
    const Membership first = find(face), second = find(other);
    if (first.root != second.root)
      links_[second.root] = {first.root, (first.is_opposite != second.is_opposite) != are_opposite};
  }

 private:
  std::vector<Membership> links_;
};

struct CoveredFace {
  std::array<int, 2> name{};  ///< its rank, and its index there
  GlobalName vertices{};
  Point centre{}, normal{};
  double area = 0;
  double share = 0;
  bool is_held = false;
};

using FacingPair = std::array<std::array<int, 2>, 2>;

/// Sums over one side of an interface.
struct InterfaceSide {
  int held = 0;
  int faces = 0;
  double area = 0;
  double area_in_doubt = 0;  ///< that of partly covered faces, which a tie can take only whole or not at all
  std::pair<Point, Point> first{{HUGE_VAL}, {}};  ///< decides between equal sides, whatever the partition

  void add(const CoveredFace& face) {
    held += face.is_held ? 1 : 0;
    faces += face.share > 0.5 ? 1 : 0;
    area += face.area * face.share;
    area_in_doubt += face.area * std::max(0.0, std::min(face.share, 1 - face.share));
    first = std::min(first, {face.centre, face.normal});
  }

  bool is_better_slave_than(const InterfaceSide& other) const {
    if ((held > 0) != (other.held > 0)) return held == 0;
    if (std::abs(area_in_doubt - other.area_in_doubt) > 0.02 * std::max(area, other.area))
      return area_in_doubt < other.area_in_doubt;
    return faces != other.faces ? faces > other.faces : first < other.first;
  }
};

void join_smooth_neighbours(const std::vector<CoveredFace>& faces, TwoSidedSets& sets) {
  std::map<std::int64_t, std::vector<int>> around;
  for (int face = 0; face < std::ssize(faces); ++face)
    for (const std::int64_t vertex : faces[face].vertices) {
      if (vertex < 0) continue;
      for (const int other : around[vertex])
        if (dot(faces[face].normal, faces[other].normal) > crease_cosine) sets.join(other, face, false);
      around[vertex].push_back(face);
    }
}

/// The indices of the slaves, by their ranks. `faces` ascend by name.
Mail<int> chosen_slaves(const std::vector<CoveredFace>& faces, const std::vector<FacingPair>& pairs) {
  TwoSidedSets sets(faces.size());
  for (const auto& [one, other] : pairs) {
    const auto first = std::ranges::lower_bound(faces, one, {}, &CoveredFace::name);
    const auto second = std::ranges::lower_bound(faces, other, {}, &CoveredFace::name);
    if (second != faces.end() && second->name == other)
      sets.join(static_cast<int>(first - faces.begin()), static_cast<int>(second - faces.begin()), true);
  }
  join_smooth_neighbours(faces, sets);
  std::map<int, std::array<InterfaceSide, 2>> interfaces;
  for (int face = 0; face < std::ssize(faces); ++face) {
    const auto [root, is_opposite] = sets.find(face);
    interfaces[root][is_opposite ? 1 : 0].add(faces[face]);
  }
  Mail<int> slaves;
  for (int face = 0; face < std::ssize(faces); ++face) {
    const auto [root, is_opposite] = sets.find(face);
    if (interfaces[root][1].is_better_slave_than(interfaces[root][0]) == is_opposite)
      slaves[faces[face].name[0]].push_back(faces[face].name[1]);
  }
  return slaves;
}

}  // namespace

PairingLimits tie_limits(int refinements) {
  const double coarseness = std::ldexp(1.0, refinements);
  // A deeper overlap than the cell's would reach the far side of a thin plate.
  return {.gap = [=](const FaceSummary& face) { return coarseness * 0.25 * std::max(face.radius, face.depth); },
          .overlap = [=](const FaceSummary& face) { return coarseness * 0.9 * face.depth; },
          .least_cosine = 0.7};
}

bool is_substantial(const FacePairing& pairing, int slave, const FaceSegment& segment) {
  return segment.area > 1e-3 * std::min(pairing.slaves()[slave].area, pairing.masters()[segment.master].area);
}

double covered_share(const FacePairing& pairing, int slave) {
  double area = 0;
  for (const FaceSegment& segment : pairing.segments(slave)) area += segment.area;
  return area / pairing.slaves()[slave].area;
}

// Rank 0 decides, from a few numbers for each face of the interfaces.
void keep_one_side(FacePairing& pairing, const std::function<bool(const Entity& face)>& is_held) {
  const Communicator& communicator = pairing.mesh().communicator;
  Mail<CoveredFace> faces;
  Mail<FacingPair> pairs;
  for (const OuterFace& face : pairing.slaves()) {
    const std::size_t before = pairs[0].size();
    for (const FaceSegment& segment : pairing.segments(face.index))
      if (const OuterFace& other = pairing.masters()[segment.master]; is_substantial(pairing, face.index, segment))
        pairs[0].push_back({{{face.rank, face.index}, {other.rank, other.index}}});
    if (pairs[0].size() == before) continue;
    faces[0].push_back({.name = {face.rank, face.index},
                        .vertices = face.vertices,
                        .centre = face.centre,
                        .normal = face.normal,
                        .area = face.area,
                        .share = covered_share(pairing, face.index),
                        .is_held = is_held(face.entity)});
  }
  const std::vector<CoveredFace> all = deliver(communicator, std::move(faces));
  std::vector<bool> is_slave(pairing.slaves().size());
  for (const int index : deliver(communicator, chosen_slaves(all, deliver(communicator, std::move(pairs)))))
    is_slave[index] = true;

  // A sliver may lie on a face that is itself a slave.
  const std::vector<char> follows =
      pairing.ask_masters([&](const FaceSummary& face) { return static_cast<char>(is_slave[face.index]); });
  pairing.remove_segments(
      [&](int slave, const FaceSegment& segment) { return !is_slave[slave] || follows[segment.master] != 0; });
}

}  // namespace lobatto
