#include "physics/solid/connections/rigid_faces.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "mesh/geometry/vectors.h"
#include "model/sampling/describe.h"
#include "model/sampling/face_normals.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/periodic_nodes.h"

namespace lobatto {
namespace {

/// A number for each of a face's motions.
using MotionVector = Eigen::Matrix<double, Eigen::Dynamic, 1, 0, 6>;

/// How far each motion moves a point along a direction.
MotionVector motions_along(const RigidFace& face, const Point& at, const Point& direction) {
  const RigidMode row = face.extent.displacement(at, direction);
  MotionVector moves(face.motions.size());
  for (int k = 0; k < moves.size(); ++k)
    moves[k] = std::inner_product(row.begin(), row.end(), face.motions[k].begin(), 0.0);
  return moves;
}

/// Collective.
PartExtent extent_of(std::span<const Batch> faces, const Communicator& communicator) {
  std::array<double, 6> box{};  // minus the lower corner, and the upper one
  box.fill(std::numeric_limits<double>::lowest());
  for_each_point(faces, 3, [&](const Point& at) {
    for (int i = 0; i < 6; ++i) box[i] = std::max(box[i], i < 3 ? -at[i] : at[i - 3]);
  });
  communicator.reduce(std::span<double>(box), MPI_MAX);
  return {{(box[3] - box[0]) / 2, (box[4] - box[1]) / 2, (box[5] - box[2]) / 2},
          std::hypot(box[3] + box[0], box[4] + box[1], box[5] + box[2])};
}

/// A face that reaches the sides of a sector is part of a ring, which can only move along its axis and turn about it.
std::vector<RigidMode> possible_motions(const RigidFace& face, const std::optional<CyclicAxis>& cycle,
                                        const Mesh& mesh) {
  std::vector<RigidMode> motions;
  if (cycle) {
    const Space space = make_space(mesh, 1);
    const std::vector<std::int32_t> is_periodic = mark_periodic_nodes(space);
    const std::vector<int> nodes = nodes_on(face.faces, space);
    if (mesh.communicator.any(std::ranges::any_of(nodes, [&](int node) { return is_periodic[node] != 0; }))) {
      const auto [x, y, z] = cycle->axis;
      const Point shift =
          plus_scaled({}, 1 / face.extent.size, cross(cycle->axis, cycle->radius_to(face.extent.centre)));
      if (mesh.dimension == 3) motions.push_back({x, y, z});
      motions.push_back({shift[0], shift[1], shift[2], x, y, z});
      return motions;
    }
  }
  const std::vector<int> absent = absent_rigid_modes(mesh);
  for (int k = 0; k < 6; ++k)
    if (std::ranges::count(absent, k) == 0) motions.emplace_back()[k] = 1;
  return motions;
}

/// So that a narrow face's turn about its length counts as much as any other motion. Collective.
void make_orthonormal(RigidFace& face, const Communicator& communicator) {
  const auto count = std::ssize(face.motions);
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(count, count);
  double points = 0;
  for_each_point(face.faces, 3, [&](const Point& at) {
    ++points;
    for (const Point& axis : coordinate_axes) {
      const MotionVector moves = motions_along(face, at, axis);
      gram.noalias() += moves * moves.transpose();
    }
  });
  communicator.reduce(std::span(gram.data(), gram.size()), MPI_SUM);
  gram /= communicator.sum(points);
  Eigen::Map<Eigen::MatrixXd> motions(face.motions.front().data(), 6, count);
  motions = (motions * Eigen::MatrixXd(gram.llt().matrixU()).inverse()).eval();
}

/// One component of the displacement at one node.
struct Master {
  std::int64_t node = -1;
  Point at{};
  Restraint along;
  bool is_held = false;
};

/// A flat support that touches a rigid face, and holds its own normal at one value.
struct TouchingPlane {
  Point normal{};
  int rank = 0;
  Entity face;  ///< one of those that touch, on that rank
};

/// One of this rank's faces of the support that is square to its direction, and has one of the `nodes`.
std::optional<Entity> touching_face(const Support& support, const Space& space, std::span<const int> nodes) {
  const int dimension = space.mesh->dimension - 1;
  for (const Batch& batch : batches_of(*space.mesh, dimension, members_with_dimension(support.groups, dimension))) {
    const ClosureNodes own(batch, space);
    const Point middle = reference_centre(batch.entity().shape);
    FaceNormals normals_on(batch, {&middle, 1});
    for (const int cell : batch.cells)
      for (int node = 0; node < own.size(); ++node)
        if (std::ranges::binary_search(nodes, own(cell, node)) &&
            length_of(cross(normals_on(cell).front(), support.direction)) < 1e-4)
          return Entity{batch.block, cell, batch.index};
  }
  return std::nullopt;
}

/// Collective.
std::vector<TouchingPlane> touching_planes(const SolidModel& model, const Space& space, std::span<const int> nodes) {
  const Communicator& communicator = model.mesh->communicator;
  std::vector<TouchingPlane> planes;
  for (const Support& support : model.supports) {
    if (support.surface || support.value.varies_in_space()) continue;
    const std::optional<Entity> face = touching_face(support, space, nodes);
    if (const int rank = communicator.max(face ? communicator.rank() : -1); rank >= 0)
      planes.push_back({support.direction, rank, face.value_or(Entity())});
  }
  return planes;
}

/// A rotation that a plane keeps at 0.
struct Tilt {
  TouchingPlane plane;
  Point axis{};
};

/// Chooses the masters one by one, each to tell most about the motions that those before it leave open. Everything is
/// collective.
class MasterChoice {
 public:
  MasterChoice(const RigidFace& face, const SolidModel& model, const ConnectedNodes& all, std::span<const int> nodes)
      : face_(&face), all_(&all), rows_(face.motions.size(), face.motions.size()) {
    std::vector<Master> own_supports, other_supports, free;
    for (const int node : nodes) {
      if (!all.is_owned(node)) continue;
      const std::int64_t number = all.space.global_number(node);
      for (const Restraint& restraint : all.restraints_of(node))
        (restraint.entry == face.entry ? own_supports : other_supports)
            .push_back({number, all.positions[node], restraint, true});
      for (const Point& axis : std::span(coordinate_axes).first(model.dimension()))
        free.push_back({number, all.positions[node], {.direction = axis}, false});
    }
    while (choose_among(own_supports)) continue;
    while (choose_among(other_supports)) continue;
    for (const TouchingPlane& plane : touching_planes(model, all.space, nodes)) hold_tilts(plane);
    while (choose_among(free)) continue;
    for (int k = 0; k < std::ssize(masters); ++k)
      rows_.row(k) = motions_along(face, masters[k].at, masters[k].along.direction);
    for (int k = 0; k < std::ssize(tilts); ++k) rows_.row(std::ssize(masters) + k) = turns_about(tilts[k].axis);
  }

  /// [motion][master, and then tilt]: the motions that move one by 1, and no other.
  Eigen::MatrixXd unit_motions() const { return rows_.inverse(); }

  std::vector<Master> masters;
  std::vector<Tilt> tilts;

 private:
  /// The angle of each motion about an axis, times the face's size.
  MotionVector turns_about(const Point& axis) const {
    MotionVector turns(face_->motions.size());
    for (int k = 0; k < turns.size(); ++k)
      turns[k] = std::inner_product(axis.begin(), axis.end(), face_->motions[k].begin() + 3, 0.0);
    return turns;
  }

  MotionVector open_part(MotionVector moves) const {
    for (const MotionVector& known : known_) moves -= known.dot(moves) * known;
    return moves;
  }

  void hold_tilts(const TouchingPlane& plane) {
    const Directions directions = directions_about(plane.normal);
    for (const Point& axis : std::span(directions).first(2)) {
      const MotionVector turns = turns_about(axis), open = open_part(turns);
      if (open.norm() <= 1e-3 * std::max(turns.norm(), 1.0)) continue;
      known_.push_back(open.normalized());
      tilts.push_back({plane, axis});
    }
  }

  bool choose_among(std::span<const Master> candidates) {
    if (known_.size() == face_->motions.size()) return false;
    Master best;
    double most = 0;
    for (const Master& candidate : candidates) {
      const double open = open_part(motions_along(*face_, candidate.at, candidate.along.direction)).norm();
      const Point place = plus_scaled(plus_scaled({}, 0.1 * std::numbers::pi, candidate.along.direction),
                                      1 / face_->extent.size, difference(candidate.at, face_->extent.centre));
      const double score = open * (1 + 1e-3 * tie_breaker(place));
      if (open > candidate.along.least_angle && score > most) std::tie(best, most) = std::pair(candidate, score);
    }
    best = choice_of_best_rank(all_->communicator(), most, best);
    if (best.node < 0) return false;
    known_.push_back(open_part(motions_along(*face_, best.at, best.along.direction)).normalized());
    if (!best.is_held) best.along.direction = unit_vector(square_to(best.along.direction, directions_at(best.node)));
    masters.push_back(best);
    return true;
  }

  /// Orthonormal ones that span those chosen at a node.
  std::vector<Point> directions_at(std::int64_t node) const {
    std::vector<Point> directions;
    for (const Master& master : masters)
      if (master.node == node) directions.push_back(unit_vector(square_to(master.along.direction, directions)));
    return directions;
  }

  const RigidFace* face_;
  const ConnectedNodes* all_;
  std::vector<MotionVector> known_;  ///< orthonormal
  Eigen::MatrixXd rows_;
};

Point displacement_at(const RigidFace& face, const Point& at, const MotionVector& motion) {
  Point moved{};
  for (int axis = 0; axis < 3; ++axis) moved[axis] = motions_along(face, at, coordinate_axes[axis]).dot(motion);
  return moved;
}

/// `motion` is what the held masters give. Collective.
void require_rigid_supports(const RigidFace& face, const ConnectedNodes& all, std::span<const int> nodes,
                            const MotionVector& motion) {
  all.communicator().together([&] {
    for (const int node : nodes)
      for (const Restraint& held : all.restraints_of(node))
        if (std::abs(motions_along(face, all.positions[node], held.direction).dot(motion) - held.value) >
            held.least_angle * motion.norm())
          throw input_error(face.place,
                            fmt::format("these faces are rigid, but their supports would deform them at {}",
                                        describe_point(*all.space.mesh, all.positions[node])),
                            "Give all supports that touch them the displacements of one translation and one small "
                            "rotation, or remove `rigid`.");
  });
}

LinkTerm follow_masters(std::span<const Master> masters, int node, ConnectedNodes& all) {
  std::vector<Restraint> kept;
  std::vector<Point> free;
  for (const Master& master : masters) {
    if (master.node != all.space.global_number(node)) continue;
    if (master.is_held) {
      kept.emplace_back(master.along).node = node;
    } else {
      free.push_back(master.along.direction);
    }
  }
  return all.follow(node, std::move(kept), free);
}

}  // namespace

RigidFace bind_rigid_face(const Place& place, int entry, std::vector<Batch> faces,
                          const std::optional<CyclicAxis>& cycle, const Mesh& mesh) {
  RigidFace face{place, entry, std::move(faces), {}, {}};
  if (mesh.communicator.all(face.faces.empty()))
    throw input_error(place, "this entry has no faces to make rigid", "Name a group that has some.");
  face.extent = extent_of(face.faces, mesh.communicator);
  face.motions = possible_motions(face, cycle, mesh);
  make_orthonormal(face, mesh.communicator);
  return face;
}

void connect_rigid_face(const RigidFace& face, const SolidModel& model, ConnectedNodes& all) {
  const std::vector<int> nodes = nodes_on(face.faces, all.space);
  const MasterChoice choice(face, model, all, nodes);
  const std::vector<Master>& masters = choice.masters;
  const Eigen::MatrixXd motions = choice.unit_motions();
  MotionVector given = MotionVector::Zero(motions.rows());
  for (int k = 0; k < std::ssize(masters); ++k) given += masters[k].along.value * motions.col(k);
  require_rigid_supports(face, all, nodes, given);

  for (const int node : nodes) {
    const LinkTerm projection = follow_masters(masters, node, all);
    for (int k = 0; all.is_owned(node) && k < std::ssize(masters); ++k) {
      const Point moved = displacement_at(face, all.positions[node], motions.col(k));
      all.terms.push_back(
          chained(projection, outer_term(projection.slave, masters[k].node, moved, masters[k].along.direction)));
    }
  }
}

// By virtual work: a tilt moves no master, so only the forces of the links do work on it.
std::vector<PlaneCouple> plane_couples(const RigidFace& face, const SolidModel& model, const ConnectedNodes& all,
                                       const SparseVector& reactions) {
  const std::vector<int> nodes = nodes_on(face.faces, all.space);
  const MasterChoice choice(face, model, all, nodes);
  const Eigen::MatrixXd motions = choice.unit_motions();
  std::vector<PlaneCouple> couples;
  auto column = std::ssize(choice.masters);
  for (const auto& [plane, axis] : choice.tilts) {
    const MotionVector tilt = face.extent.size * motions.col(column++);
    double work = 0;
    for (const int node : nodes)
      if (all.is_owned(node))
        work += dot(reactions.vector_at(node, model.dimension()), displacement_at(face, all.positions[node], tilt));
    work = all.communicator().sum(work);
    if (plane.rank == all.communicator().rank()) couples.push_back({plane.face, plus_scaled({}, work, axis)});
  }
  return couples;
}

bool can_turn(const RigidFace& face, const SolidModel& model) {
  const std::shared_ptr<const Space> space = solid_space(model, 1);
  const ConnectedNodes all(*space, supported_nodes(model, *space));
  const MasterChoice choice(face, model, all, nodes_on(face.faces, *space));
  const Eigen::Map<const Eigen::MatrixXd> motions(face.motions.front().data(), 6, std::ssize(face.motions));
  const Eigen::MatrixXd of_masters = motions * choice.unit_motions();
  for (int k = 0; k < std::ssize(choice.masters); ++k)
    if (!choice.masters[k].is_held && of_masters.col(k).tail(3).norm() > 1e-3) return true;
  return false;
}

double rotation_of(const RigidFace& face, const Solution& solution) {
  const auto count = std::ssize(face.motions);
  const int n = solution.components;
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(count, count + 1);  // the normal equations of a fit
  for (const Batch& batch : face.faces) {
    const ClosureNodes nodes(batch, *solution.space);
    MappedPoints map(batch, nodes.element().nodes());
    for (const int cell : batch.cells) {
      const std::span<const Point> positions = map.positions(cell);
      for (int entry = 0; entry < nodes.size() * n; ++entry) {
        const MotionVector moves = motions_along(face, positions[entry / n], coordinate_axes[entry % n]);
        sums.leftCols(count) += moves * moves.transpose();
        sums.col(count) += moves * solution.values[Index{nodes(cell, entry / n)} * n + entry % n];
      }
    }
  }
  solution.space->mesh->communicator.reduce(std::span(sums.data(), sums.size()), MPI_SUM);
  const Eigen::Map<const Eigen::MatrixXd> motions(face.motions.front().data(), 6, count);
  return (motions * sums.leftCols(count).inverse() * sums.col(count)).tail(3).norm() / face.extent.size;
}

}  // namespace lobatto
