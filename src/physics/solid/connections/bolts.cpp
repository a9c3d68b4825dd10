#include "physics/solid/connections/bolts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/large_vector.h"
#include "base/text.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/sampling/describe.h"
#include "model/sampling/face_normals.h"
#include "model/sampling/named_groups.h"
#include "physics/solid/connections/connections.h"
#include "space/hanging_nodes.h"

namespace lobatto {
namespace {

/// [face]: a number that all faces of one connected piece have, and no others. Collective.
std::vector<std::int64_t> label_pieces(const Mesh& mesh, std::span<const Entity> faces) {
  const std::shared_ptr<const Space> space = shared_space(mesh, 1);
  constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
  std::vector<std::int64_t> of_nodes(space->count, none), of_faces(faces.size(), none);
  for (bool has_changed = true; mesh.communicator.any(has_changed);) {
    has_changed = false;
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const Entity& face = faces[i];
      const ClosureNodes nodes({&mesh, face.block, mesh.dimension - 1, face.index}, *space);
      std::int64_t least = space->global_number(nodes(face.cell, 0));
      for (int node = 0; node < nodes.size(); ++node) least = std::min(least, of_nodes[nodes(face.cell, node)]);
      for (int node = 0; node < nodes.size(); ++node) of_nodes[nodes(face.cell, node)] = least;
      if (std::exchange(of_faces[i], least) != least) has_changed = true;
    }
    combine_shared(*space, std::span(of_nodes), Combine::min);
  }
  return of_faces;
}

/// Calls visit(position, normal, weight) at quadrature points of some faces.
template <class Visit>
void for_each_normal(std::span<const Batch> faces, const Visit& visit) {
  for (const Batch& batch : faces) {
    MappedRule rule(batch, 3);
    FaceNormals normals_on(batch, rule.points());
    for (const int cell : batch.cells) {
      const std::span<const Point> positions = rule.positions(cell), normals = normals_on(cell);
      const std::span<const double> weights = rule.weights(cell);
      for (std::size_t point = 0; point < weights.size(); ++point)
        visit(positions[point], normals[point], weights[point]);
    }
  }
}

/// Finds the axis and the centre. Collective.
void measure_cut(Bolt& bolt, const Mesh& mesh) {
  Point any{};
  for_each_normal(bolt.sides, [&](const Point&, const Point& normal, double) { any = normal; });
  any = choice_of_best_rank(mesh.communicator, length_of(any), any);
  std::array<double, 7> sums{};  // of the normal, the position and 1
  double least_cosine = 1;
  for_each_normal(bolt.sides, [&](const Point& at, const Point& normal, double weight) {
    for (int i = 0; i < 3; ++i) {
      sums[i] += std::copysign(weight, dot(normal, any)) * normal[i];
      sums[3 + i] += weight * at[i];
    }
    sums[6] += weight;
    least_cosine = std::min(least_cosine, std::abs(dot(normal, any)));
  });
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  for (int i = 0; i < 3; ++i) bolt.axis[i] = std::abs(sums[i]) < 1e-9 * sums[6] ? 0 : sums[i];
  bolt.axis = unit_vector(plus_scaled({}, tie_breaker(bolt.axis), bolt.axis));
  bolt.centre = plus_scaled({}, 1 / sums[6], {sums[3], sums[4], sums[5]});
  if (mesh.communicator.min(least_cosine) < 0.999)
    throw input_error(bolt.place, fmt::format("the bolt's cut at {} is not flat", describe_point(mesh, bolt.centre)),
                      "Cut the shank by a plane that is square to the bolt. The preload acts along its normal.");
  if (mesh.is_axisymmetric && std::abs(bolt.axis[0]) > 1e-6)
    throw input_error(bolt.place, "the cut of an axisymmetric bolt must be square to the axis",
                      "Cut it along a line of constant y.");
}

/// The two nodes that a cut makes of one: that of the side that the axis points into, and that behind it.
struct CutNode {
  std::int64_t key = 0;
  std::int64_t front = -1;
  std::int64_t back = -1;
  int bolt = 0;

  void add(const CutNode& other) {
    front = std::max(front, other.front);
    back = std::max(back, other.back);
  }
};

/// This rank's nodes on the fronts of the cuts, but for those that hang. Collective, and throws on every rank.
std::map<int, CutNode> front_nodes(const SolidModel& model, const ConnectedNodes& all) {
  const Space& space = all.space;
  const std::vector<Bolt>& bolts = model.connections->bolts;
  const std::shared_ptr<const Space> whole = shared_space(*model.mesh, space.degree);
  std::vector<std::int64_t> keys_of_nodes(space.count, -1);
  std::vector<CutNode> shares;
  for (int bolt = 0; bolt < std::ssize(bolts); ++bolt)
    for (const Batch& batch : bolts[bolt].sides) {
      const ClosureNodes nodes(batch, space), uncut(batch, *whole);
      const Point middle = reference_centre(batch.entity().shape);
      FaceNormals normals_on(batch, {&middle, 1});
      for (const int cell : batch.cells) {
        const bool is_front = dot(normals_on(cell).front(), bolts[bolt].axis) < 0;
        for (int node = 0; node < nodes.size(); ++node) {
          CutNode& share = shares.emplace_back(CutNode{.key = whole->global_number(uncut(cell, node)), .bolt = bolt});
          (is_front ? share.front : share.back) = space.global_number(nodes(cell, node));
          if (is_front) keys_of_nodes[nodes(cell, node)] = share.key;
        }
      }
    }
  combine_shared(space, std::span(keys_of_nodes), Combine::max);
  const std::vector<bool> hangs = HangingNodes::flags(space);
  const std::vector<int> nodes =
      indices_where(space.count, [&](int node) { return keys_of_nodes[node] >= 0 && !hangs[node]; });
  std::vector<std::int64_t> keys(nodes.size());
  std::ranges::transform(nodes, keys.begin(), [&](int node) { return keys_of_nodes[node]; });
  const std::vector<CutNode> sums = sums_by_key(all.communicator(), shares, keys);
  std::map<int, CutNode> fronts;
  for (std::size_t i = 0; i < nodes.size(); ++i) fronts[nodes[i]] = sums[i];
  return fronts;
}

/// Does not communicate.
void require_open_cut(const Bolt& bolt, const CutNode& cut, int node, const ConnectedNodes& all) {
  const auto where = [&] { return describe_point(*all.space.mesh, all.positions[node]); };
  if (cut.front == cut.back || cut.back < 0)
    throw input_error(bolt.place, fmt::format("the bolt's cut does not part the mesh at {}", where()),
                      "The faces must lie inside the shank and go right across it, and the shank must not be joined "
                      "to the wall of its hole there.");
  for (const Restraint& restraint : all.restraints_of(node))
    if (std::abs(dot(restraint.direction, bolt.axis)) > 1e-4)
      throw input_error(bolt.place, fmt::format("a support holds the bolt's cut along the bolt at {}", where()),
                        "Cut the bolt elsewhere, or hold it only sideways there.");
}

/// The node nearest the centre, which gets the shortening as its unknown. Collective.
CutNode choose_carrier(const Bolt& bolt, int index, const std::map<int, CutNode>& fronts, const ConnectedNodes& all) {
  CutNode nearest;
  double most = std::numeric_limits<double>::lowest();
  for (const auto& [node, cut] : fronts) {
    if (cut.bolt != index || !all.is_owned(node)) continue;
    const Point offset = difference(all.positions[node], bolt.centre);
    const double score = 1e-3 * tie_breaker(offset) - length_of(offset);
    if (score > most) std::tie(nearest, most) = std::pair(cut, score);
  }
  return choice_of_best_rank(all.communicator(), most, nearest);
}

}  // namespace

std::vector<Bolt> bind_bolts(const SolidBoundaryEntry& entry, const Mesh& mesh) {
  const int dimension = mesh.dimension - 1;
  const std::vector<const Group*> groups = named_groups(mesh, entry.groups, dimension, dimension);
  for (const Group* group : groups)
    if (!group->has_inner_faces)
      throw input_error(entry.preload->place(),
                        fmt::format("a preload acts across inner faces, but {} has none", in_quotes(label_of(*group))),
                        "Cut the bolt's shank in two by a plane, and name the faces that its halves share.");
  const std::vector<Entity> faces = members_of(groups);
  const std::vector<std::int64_t> labels = label_pieces(mesh, faces);
  std::vector<Bolt> bolts;
  for (const std::int64_t label : distinct_numbers(mesh.communicator, labels)) {
    Bolt& bolt = bolts.emplace_back(Bolt{entry.preload->place(), (*entry.preload)({}), {}, {}, {}, {}});
    for (std::size_t i = 0; i < faces.size(); ++i)
      if (labels[i] == label) bolt.faces.push_back(faces[i]);
    bolt.sides = batches_from_all_sides(mesh, dimension, bolt.faces);
    Index views = 0;
    for (const Batch& batch : bolt.sides) views += std::ssize(batch.cells);
    if (mesh.communicator.sum(views - 2 * std::ssize(bolt.faces)) != 0)
      throw input_error(bolt.place, "a preload acts across inner faces, but some of these are outer ones",
                        "Name only the faces that the two halves of the shank share.");
    measure_cut(bolt, mesh);
  }
  std::ranges::sort(bolts, {}, [](const Bolt& bolt) { return tie_breaker(bolt.centre); });
  return bolts;
}

void connect_bolts(const SolidModel& model, ConnectedNodes& all) {
  const std::vector<Bolt>& bolts = model.connections->bolts;
  const std::map<int, CutNode> fronts = front_nodes(model, all);
  all.communicator().together([&] {
    for (const auto& [node, cut] : fronts)
      if (all.is_owned(node)) require_open_cut(bolts[cut.bolt], cut, node, all);
  });
  std::vector<CutNode> carriers;
  carriers.reserve(bolts.size());
  for (const Bolt& bolt : bolts)
    carriers.push_back(choose_carrier(bolt, static_cast<int>(carriers.size()), fronts, all));

  for (const auto& [node, cut] : fronts) {
    const CutNode& carrier = carriers[cut.bolt];
    const Point& axis = bolts[cut.bolt].axis;
    const std::span<const Restraint> supports = all.restraints_of(node);
    std::vector<Restraint> kept(supports.begin(), supports.end());
    const LinkTerm projection = all.follow(node, kept);
    if (cut.front == carrier.front) {
      kept.push_back({.node = node, .entry = Restraint::of_link, .direction = axis, .bolt = cut.bolt});
      all.follow(node, kept);
    }
    if (!all.is_owned(node)) continue;
    all.terms.push_back(chained(projection, {cut.front, cut.back}));
    if (cut.front == carrier.front) continue;
    all.terms.push_back(chained(projection, outer_term(cut.front, carrier.front, axis, axis)));
    all.terms.push_back(chained(projection, outer_term(cut.front, carrier.back, axis, plus_scaled({}, -1, axis))));
  }
}

}  // namespace lobatto
