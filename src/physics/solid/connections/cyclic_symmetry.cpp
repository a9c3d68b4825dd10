#include "physics/solid/connections/cyclic_symmetry.h"

#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/geometry/vectors.h"
#include "model/sampling/describe.h"
#include "model/sampling/periodic_nodes.h"
#include "physics/solid/periods.h"
#include "space/shared_spaces.h"

namespace lobatto {
namespace {

Eigen::Vector3d column_of(const Point& point) { return {point[0], point[1], point[2]}; }
Point point_of(const Eigen::Vector3d& vector) { return {vector[0], vector[1], vector[2]}; }

/// Orthonormal columns that turn with a face.
Eigen::Matrix3d frame_of(const std::array<Point, 3>& corners, int dimension) {
  const Eigen::Vector3d first = column_of(difference(corners[1], corners[0])).normalized();
  const Eigen::Vector3d other = column_of(dimension == 3 ? difference(corners[2], corners[0]) : Point{0, 0, 1});
  const Eigen::Vector3d normal = first.cross(other).normalized();
  Eigen::Matrix3d frame;
  frame << first, normal, first.cross(normal);
  return frame;
}

/// Over the faces that a rotation R and a shift s take to their partners, the normal equations of (I - R) p = s, which
/// hold for the points p of the axis.
struct AxisEquations {
  Eigen::Matrix3d matrix = Eigen::Matrix3d::Zero();
  Eigen::Vector3d load = Eigen::Vector3d::Zero();
};

AxisEquations axis_equations(const Mesh& mesh) {
  AxisEquations sums;
  for (const auto& [own, partner] : partner_faces(mesh)) {
    const Eigen::Matrix3d rotation = frame_of(own, mesh.dimension) * frame_of(partner, mesh.dimension).transpose();
    const Eigen::Matrix3d turn = Eigen::Matrix3d::Identity() - rotation;
    const double weight = column_of(difference(own[1], own[0])).squaredNorm();
    sums.matrix += weight * turn.transpose() * turn;
    sums.load += weight * turn.transpose() * (column_of(own[0]) - rotation * column_of(partner[0]));
  }
  mesh.communicator.reduce(std::span(sums.matrix.data(), 9), MPI_SUM);
  mesh.communicator.reduce(std::span(sums.load.data(), 3), MPI_SUM);
  return sums;
}

Error not_one_axis(const Mesh& mesh) {
  return input_error(mesh.source, "the mesh's periodic sides are turned, but not all about one axis",
                     "A solid may repeat round one axis, and along it. Mesh more of the body.");
}

bool is_on_axis(const CyclicAxis& cycle, const Point& at) { return length_of(cycle.radius_to(at)) < 1e-7 * cycle.size; }

double azimuth_of(const CyclicAxis& cycle, const Point& at) {
  const Directions across = directions_about(cycle.axis);
  const Point radius = cycle.radius_to(at);
  return is_on_axis(cycle, at) ? 0 : std::atan2(dot(radius, across[1]), dot(radius, across[0]));
}

Eigen::Matrix3d turn_by(const CyclicAxis& cycle, double angle) {
  return Eigen::AngleAxisd(angle, column_of(cycle.axis)).toRotationMatrix();
}

/// The nodes that are images of each other. Their vectors are turned to the azimuth 0 before they are added.
struct Partners {
  std::int64_t key = 0;
  std::int64_t master = 0;
  Point at{};  ///< where the master is
  int count = 1;
  int connected = 0;             ///< how many are on a rigid face
  int entry = -1;                ///< the last of their supports
  double least_angle = 0;        ///< the largest of their supports'
  std::array<double, 9> held{};  ///< the sum of d dᵀ over the directions d of their supports
  Point given{};                 ///< the sum of each d times its value
  Point reaction{};

  Eigen::Map<const Eigen::Matrix3d> held_matrix() const { return Eigen::Map<const Eigen::Matrix3d>(held.data()); }

  void add(const Partners& other) {
    if (tie_breaker(other.at) < tie_breaker(at)) std::tie(master, at) = std::pair(other.master, other.at);
    count += other.count;
    connected += other.connected;
    entry = std::max(entry, other.entry);
    least_angle = std::max(least_angle, other.least_angle);
    std::ranges::transform(held, other.held, held.begin(), std::plus<>());
    given = plus_scaled(given, 1, other.given);
    reaction = plus_scaled(reaction, 1, other.reaction);
  }
};

/// This rank's nodes on the periodic sides.
struct SideNodes {
  std::vector<int> nodes;
  std::vector<Partners> own;  ///< each node's share alone
  std::vector<Partners> sums;

  /// Collective.
  SideNodes(const CyclicAxis& cycle, const ConnectedNodes& all, const SparseVector* reactions) {
    const Space& space = all.space;
    const std::vector<std::int32_t> is_periodic = mark_periodic_nodes(space);
    const std::vector<std::int64_t> joined = numbers_in(*shared_space(*space.mesh, space.degree), space);
    std::vector<Partners> shares;
    std::vector<std::int64_t> keys;
    for (int node = 0; node < space.count; ++node) {
      if (is_periodic[node] == 0) continue;
      nodes.push_back(node);
      keys.push_back(joined[node]);
      own.push_back(share_of(cycle, all, node, reactions));
      own.back().key = joined[node];
      if (all.is_owned(node)) shares.push_back(own.back());
    }
    sums = sums_by_key(all.communicator(), shares, keys);
  }

  static Partners share_of(const CyclicAxis& cycle, const ConnectedNodes& all, int node,
                           const SparseVector* reactions) {
    const int n = all.space.mesh->dimension;
    Partners share{.master = all.space.global_number(node), .at = all.positions[node]};
    share.connected = all.is_connected(node) ? 1 : 0;
    const Eigen::Matrix3d back = turn_by(cycle, -azimuth_of(cycle, share.at));
    for (const Restraint& restraint : all.restraints_of(node)) {
      const Point direction = point_of(back * column_of(restraint.direction));
      for (int k = 0; k < 9; ++k) share.held[k] += direction[k / 3] * direction[k % 3];
      share.given = plus_scaled(share.given, restraint.value, direction);
      share.entry = std::max(share.entry, restraint.entry);
      share.least_angle = std::max(share.least_angle, restraint.least_angle);
    }
    if (reactions && std::ranges::binary_search(reactions->entries, node * n))
      share.reaction = point_of(back * column_of(reactions->vector_at(node, n)));
    return share;
  }
};

/// The directions in which the partners are held, at the azimuth 0, each with the sum of their squared cosines.
/// Directions that differ only by the mesh's errors become their mean.
std::vector<std::pair<Eigen::Vector3d, double>> held_directions(const CyclicAxis& cycle, const Partners& partners) {
  const double least = partners.least_angle * partners.least_angle / 2;
  std::vector<std::pair<Eigen::Vector3d, double>> directions;
  if (partners.entry < 0) return directions;
  if (is_on_axis(cycle, partners.at)) {
    const Eigen::Vector3d axis = column_of(cycle.axis);
    if (const double weight = axis.dot(partners.held_matrix() * axis); weight > least)
      directions.emplace_back(axis, weight);
    return directions;
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal(partners.held_matrix());
  for (int k = 0; k < 3; ++k)
    if (principal.eigenvalues()[k] > least)
      directions.emplace_back(principal.eigenvectors().col(k), principal.eigenvalues()[k]);
  return directions;
}

/// The partners' supports, as restraints of a node at this place.
std::vector<Restraint> restraints_at(const CyclicAxis& cycle, const Partners& partners, int node, const Point& at) {
  const Eigen::Matrix3d turn = turn_by(cycle, azimuth_of(cycle, at));
  std::vector<Restraint> restraints;
  for (const auto& [direction, weight] : held_directions(cycle, partners))
    restraints.push_back(
        {node, partners.entry, point_of(turn * direction), direction.dot(column_of(partners.given)) / weight});
  return restraints;
}

/// Does not communicate.
void require_like_partners(const CyclicAxis& cycle, const SolidModel& model, const ConnectedNodes& all, int node,
                           const Partners& partners, double largest_value) {
  const Mesh& mesh = *model.mesh;
  const Point& at = all.positions[node];
  if (std::abs(length_of(cycle.radius_to(at)) - length_of(cycle.radius_to(partners.at))) > 1e-4 * cycle.size)
    throw not_one_axis(mesh);
  if (partners.connected > 0 && partners.connected < partners.count)
    throw input_error(mesh.source,
                      fmt::format("a rigid face has {} or its cyclic partner, but not both", describe_point(mesh, at)),
                      "Let the face reach both sides of the sector, or neither.");
  if (partners.connected > 0) return;
  Point moved{};
  for (const Restraint& mean : restraints_at(cycle, partners, node, at))
    moved = plus_scaled(moved, mean.value, mean.direction);
  for (const Restraint& own : all.restraints_of(node))
    if (std::abs(dot(moved, own.direction) - own.value) > partners.least_angle * largest_value)
      throw input_error(
          std::ranges::find(model.supports, partners.entry, &Support::entry)->value.place(),
          fmt::format("the displacement at {} is not that of its cyclic partner, turned about the axis",
                      describe_point(mesh, at)),
          "Every sector must move alike. A radial displacement is written as [a * x, a * y], or {normal: a}.");
}

void connect_to_partners(const CyclicAxis& cycle, const Partners& partners, int node, ConnectedNodes& all) {
  const std::int64_t number = all.space.global_number(node);
  if (number != partners.master) {
    all.follow(node, {});
    if (!all.is_owned(node)) return;
    LinkTerm& term = all.terms.emplace_back(LinkTerm{number, partners.master, 1, true});
    Eigen::Map<Eigen::Matrix<double, 3, 3, Eigen::RowMajor>>(term.block.data()) =
        turn_by(cycle, azimuth_of(cycle, all.positions[node]) - azimuth_of(cycle, partners.at));
    return;
  }
  std::vector<Restraint> restraints = restraints_at(cycle, partners, node, partners.at);
  if (!is_on_axis(cycle, partners.at)) return all.replace(node, std::move(restraints));
  const bool may_move = restraints.empty() && all.space.mesh->dimension == 3;
  all.follow(node, std::move(restraints), {&cycle.axis, may_move ? 1U : 0U});
}

}  // namespace

std::optional<CyclicAxis> find_cycle(const Mesh& mesh) {
  if (!has_turned_periods(mesh)) return std::nullopt;
  const auto [matrix, load] = axis_equations(mesh);
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> principal(matrix);
  if (!(principal.eigenvalues()[0] < 1e-6 * principal.eigenvalues()[1])) throw not_one_axis(mesh);
  Eigen::Vector3d axis = principal.eigenvectors().col(0);
  Eigen::Index nearest = 0;
  axis.cwiseAbs().maxCoeff(&nearest);
  axis = axis.unaryExpr([](double entry) { return std::abs(entry) < 1e-6 ? 0 : entry; }) / axis[nearest];
  CyclicAxis cycle{{point_of(axis.normalized())}};
  cycle.through = square_to(point_of(load / principal.eigenvalues()[2]), {&cycle.axis, 1});
  const BoundingBox box = bounding_box(mesh);
  cycle.size = length_of(difference(box.upper, box.lower));
  return cycle;
}

void connect_cyclic_sides(const CyclicAxis& cycle, const SolidModel& model, ConnectedNodes& nodes) {
  const SideNodes sides(cycle, nodes, nullptr);
  double largest = 0;
  for (const Restraint& restraint : nodes.all_restraints()) largest = std::max(largest, std::abs(restraint.value));
  largest = nodes.communicator().max(largest);
  nodes.communicator().together([&] {
    for (std::size_t i = 0; i < sides.nodes.size(); ++i) {
      require_like_partners(cycle, model, nodes, sides.nodes[i], sides.sums[i], largest);
      if (sides.sums[i].connected == 0) connect_to_partners(cycle, sides.sums[i], sides.nodes[i], nodes);
    }
  });
}

void share_cyclic_reactions(const CyclicAxis& cycle, const Space& space, std::span<const Restraint> supports,
                            SparseVector& reactions) {
  const int n = space.mesh->dimension;
  const SideNodes sides(cycle, ConnectedNodes(space, supports), &reactions);
  for (std::size_t i = 0; i < sides.nodes.size(); ++i) {
    const auto first = std::ranges::lower_bound(reactions.entries, sides.nodes[i] * n);
    if (first == reactions.entries.end() || *first != sides.nodes[i] * n) continue;
    Eigen::Vector3d spread = Eigen::Vector3d::Zero();
    for (const auto& [direction, weight] : held_directions(cycle, sides.sums[i]))
      spread += direction * direction.dot(column_of(sides.sums[i].reaction)) / weight;
    const Partners& own = sides.own[i];
    const Point force = point_of(turn_by(cycle, azimuth_of(cycle, own.at)) * own.held_matrix() * spread);
    std::copy_n(force.begin(), n, reactions.values.begin() + (first - reactions.entries.begin()));
  }
}

}  // namespace lobatto
