#include "physics/solid/free_motions.h"

#include <fmt/core.h>

#include <Eigen/LU>
#include <algorithm>
#include <array>
#include <cmath>

#include "mesh/geometry/vectors.h"
#include "model/binding/unconstrained_parts.h"
#include "model/interfaces/ties.h"
#include "model/sampling/describe.h"
#include "physics/solid/connections/connections.h"
#include "physics/solid/linkage.h"
#include "physics/solid/periods.h"
#include "physics/solid/sliding_motions.h"

namespace lobatto {
namespace {

/// u = translation + rotation x (x - centre).
struct RigidMotion {
  Point translation{};
  Point rotation{};
  Point centre{};
};

/// The factors of a positive semi-definite matrix, in which pivots up to `floor` count as 0.
Eigen::FullPivLU<Eigen::Matrix3d> rank_revealing_lu(const Eigen::Matrix3d& matrix, double floor) {
  Eigen::FullPivLU<Eigen::Matrix3d> factors(matrix);
  factors.setThreshold(floor / std::max(factors.maxPivot(), floor));
  return factors;
}

/// A basis of the null space. Each vector has a 1 along an axis that has no pivot, and they are in the order of those
/// axes.
std::vector<Eigen::Vector3d> null_vectors(const Eigen::FullPivLU<Eigen::Matrix3d>& factors) {
  const Eigen::Matrix<double, 3, Eigen::Dynamic> kernel = factors.kernel();
  std::vector<Eigen::Vector3d> vectors;
  for (int axis = 0; axis < 3; ++axis)
    for (Eigen::Index k = factors.rank(); k < 3; ++k)
      if (factors.permutationQ().indices()[k] == axis) vectors.emplace_back(kernel.col(k - factors.rank()));
  return vectors;
}

/// A basis of the null space of the Gram matrix. The translations are eliminated first, so free translations come out
/// with no rotation mixed in.
std::vector<RigidMode> free_rigid_modes(RigidModeGram entries, const Mesh& mesh,
                                        double floor = least_support_stiffness) {
  Eigen::Map<Eigen::Matrix<double, 6, 6>> gram(entries.data());
  const double size = std::max(1.0, gram.diagonal().head<3>().maxCoeff());
  for (const int absent : absent_rigid_modes(mesh)) gram(absent, absent) += size;
  const Eigen::Matrix3d coupling = gram.topRightCorner<3, 3>();
  const auto translations = rank_revealing_lu(gram.topLeftCorner<3, 3>(), floor * size);
  const Eigen::Matrix3d shift_of_turn = -translations.solve(coupling);
  const auto rotations =
      rank_revealing_lu(gram.bottomRightCorner<3, 3>() + coupling.transpose() * shift_of_turn, floor * size);

  std::vector<RigidMode> modes;
  for (const Eigen::Vector3d& shift : null_vectors(translations)) modes.push_back({shift[0], shift[1], shift[2]});
  for (const Eigen::Vector3d& turn : null_vectors(rotations)) {
    const Eigen::Vector3d shift = shift_of_turn * turn;
    modes.push_back({shift[0], shift[1], shift[2], turn[0], turn[1], turn[2]});
  }
  return modes;
}

/// Motions that span the same as these orthonormal ones, with the translations apart. They are known only roughly.
std::vector<RigidMode> separated(const std::vector<RigidMode>& motions, const Mesh& mesh) {
  RigidModeGram others{};
  for (int k = 0; k < 36; ++k) {
    others[k] = k / 6 == k % 6 ? 1 : 0;
    for (const RigidMode& motion : motions) others[k] -= motion[k / 6] * motion[k % 6];
  }
  return free_rigid_modes(others, mesh, 1e-3);
}

/// Rounds to so many decimals of `size`, so that a message shows no round-off.
Point rounded_to(const Point& point, double size, int decimals) {
  const double step = std::pow(10, std::floor(std::log10(size)) - decimals);
  Point result{};
  for (int i = 0; i < 3; ++i) result[i] = std::round(point[i] / step) * step + 0.0;
  return result;
}

std::string describe_direction(const Mesh& mesh, const Point& vector, int decimals) {
  const Point unit = rounded_to(unit_vector(vector), 1, std::min(decimals, 4));
  if (std::count(unit.begin(), unit.end(), 0.0) < 2) return describe_point(mesh, unit);
  return unit[0] != 0 ? "x" : unit[1] != 0 ? "y" : "z";
}

std::string describe_motion(const Mesh& mesh, const RigidMotion& motion, int decimals) {
  const double rate = length_of(motion.rotation);
  if (rate == 0) return "translation along " + describe_direction(mesh, motion.translation, decimals);
  const Point pivot = plus_scaled(motion.centre, 1 / (rate * rate), cross(motion.rotation, motion.translation));
  const std::string through = describe_point(mesh, rounded_to(pivot, 1 / rate, decimals));
  if (mesh.dimension == 2) return "rotation about z through " + through;
  const bool advances = std::abs(dot(motion.rotation, motion.translation)) > std::pow(10, -decimals) * rate;
  return fmt::format("{} about {} through {}", advances ? "a screwing rotation" : "rotation",
                     describe_direction(mesh, motion.rotation, decimals), through);
}

/// Describes the first part that is free to move, as ", with 12 cells between ..., is free to move: ...". Empty if
/// every part is constrained. Collective.
std::string describe_free_part(const SolidModel& model, const Parts& parts, SupportStiffness stiffness) {
  const Mesh& mesh = *model.mesh;
  stiffness.gather(mesh.communicator);
  std::vector<std::vector<RigidMode>> free(parts.count);
  for (int part = 0; part < parts.count; ++part) free[part] = free_rigid_modes(stiffness.of(part), mesh);
  const auto sliding = sliding_motions(model, stiffness, free);
  std::vector<std::int32_t> constrained(parts.count);
  for (int part = 0; part < parts.count; ++part) {
    if (const auto& motions = sliding[part]) free[part] = separated(*motions, mesh);
    constrained[part] = free[part].empty() ? 1 : 0;
  }
  if (std::count(constrained.begin(), constrained.end(), 0) == 0) return {};
  const int part = first_unconstrained_part(mesh, parts, constrained);
  const auto& [centre, size] = stiffness.extent(part);
  std::string names;
  for (const RigidMode& mode : free[part]) {
    const RigidMotion motion{{mode[0], mode[1], mode[2]}, {mode[3] / size, mode[4] / size, mode[5] / size}, centre};
    names += (names.empty() ? "" : "; ") + describe_motion(mesh, motion, sliding[part] ? 2 : 5);
  }
  if (parts.count == 1) return " is free to move: " + names;
  const std::string cells = describe_cells(mesh, [&](int block, int cell) { return parts.part[block][cell] == part; });
  return fmt::format(", with {}, is free to move: {}", cells, names);
}

constexpr std::string_view how_to_constrain = "Hold it against each with a displacement, a symmetry plane or a spring.";
constexpr std::string_view how_to_join =
    "Parts that should touch must share their faces: in Gmsh, join them with BooleanFragments or Coherence.";

/// Makes one part of those that a rigid face touches. Collective.
Parts joined_by_rigid_faces(Parts parts, const SolidModel& model) {
  for (const RigidFace& face : model.connections->rigid_faces) {
    std::vector<std::int64_t> touched;
    for (const Batch& batch : face.faces)
      for (const int cell : batch.cells) touched.push_back(parts.part[batch.block][cell]);
    touched = distinct_numbers(model.mesh->communicator, touched);
    for (std::vector<int>& block : parts.part)
      for (int& part : block) {
        const auto above = std::upper_bound(touched.begin() + 1, touched.end(), part);
        part = static_cast<int>(above[-1] == part ? touched.front() : part - (above - touched.begin() - 1));
      }
    parts.count -= static_cast<int>(touched.size()) - 1;
  }
  return parts;
}

/// Collective.
void add_periods(const SolidModel& model, SupportStiffness& stiffness) {
  const std::optional<CyclicAxis>& cycle = model.connections->cycle;
  for (const Period& period : periods_of(*model.mesh)) {
    const int part = stiffness.part_of(period.vertex);
    cycle ? stiffness.guide(part, cycle->through, cycle->axis) : stiffness.repeat(part, period.shift);
  }
}

void require_no_mechanism(const SolidModel& model, const Parts& pieces, const Place& place) {
  const Mesh& mesh = *model.mesh;
  SupportStiffness supports(model, pieces);
  std::vector<Joint> joints = joints_between(mesh, pieces);
  if (model.connections->cycle) {
    add_periods(model, supports);
    supports.close_support();
    std::erase_if(joints, [](const Joint& joint) { return joint.positions[0] != joint.positions[1]; });
  }

  // First look for a piece that can move while all others stand still, since its motions are easy to name.
  SupportStiffness pinned = supports;
  for (const auto& [joined, positions] : joints) {
    if (joined[0] == joined[1]) {
      pinned.repeat(joined[0], difference(positions[0], positions[1]));
    } else {
      for (const int side : {0, 1}) pinned.pin(joined[side], positions[side]);
    }
  }
  if (const std::string description = describe_free_part(model, pieces, std::move(pinned)); !description.empty())
    throw input_error(place, "a piece that shares no face with the rest of the mesh" + description,
                      fmt::format("{} {}", how_to_constrain, how_to_join));

  supports.add_curved_supports(model);
  supports.gather(mesh.communicator);
  const std::vector<std::int32_t> moves = moving_pieces(mesh, pieces, supports, joints);
  const auto count = std::count(moves.begin(), moves.end(), 1);
  if (count == 0) return;
  throw input_error(
      place,
      fmt::format("a linkage of {} pieces, with {}, is free to move: the pieces are hinged at {}", count,
                  describe_cells(mesh, [&](int block, int cell) { return moves[pieces.part[block][cell]] != 0; }),
                  mesh.dimension == 2 ? "points" : "points or edges"),
      fmt::format("Brace it, or hold more of its pieces with a displacement, a symmetry plane or a spring. {}",
                  how_to_join));
}

}  // namespace

void require_clamped(const SolidModel& model) {
  const Mesh& mesh = *model.mesh;
  Parts parts = connected_parts(make_split_space(mesh, 1, model.connections->cuts).space);
  parts = joined_by_rigid_faces(model.ties ? model.ties->joined(std::move(parts)) : std::move(parts), model);
  SupportStiffness stiffness(model, parts);
  stiffness.add_curved_supports(model);
  stiffness.gather(mesh.communicator);
  for (const Bolt& bolt : model.connections->bolts) {
    std::vector<std::int64_t> sides;
    for (const Batch& batch : bolt.sides)
      for (const int cell : batch.cells) sides.push_back(parts.part[batch.block][cell]);
    sides = distinct_numbers(mesh.communicator, sides);
    const auto is_loose = [&](std::int64_t part) {
      const RigidModeGram gram = stiffness.of(static_cast<int>(part));
      double along = 0;
      for (int k = 0; k < 9; ++k) along += bolt.axis[k / 3] * gram[k / 3 * 6 + k % 3] * bolt.axis[k % 3];
      return along < 1e-8;
    };
    if (sides.size() > 1 && std::ranges::any_of(sides, is_loose))
      throw input_error(
          bolt.place,
          fmt::format("the bolt at {} clamps nothing: the part on one side of its cut is free to move along it",
                      describe_point(mesh, bolt.centre)),
          "Join its head and its nut to the parts that they bear on, or hold both its ends.");
  }
}

Parts rigid_parts(const SolidModel& model) {
  return joined_by_rigid_faces(tied_parts(*model.mesh, model.ties.get()), model);
}

SupportStiffness support_stiffness(const SolidModel& model, const Parts& parts) {
  SupportStiffness stiffness(model, parts);
  add_periods(model, stiffness);
  stiffness.close_support();
  return stiffness;
}

void require_constrained(const SolidModel& model, const Place& place) {
  const Mesh& mesh = *model.mesh;
  const Parts parts = rigid_parts(model);
  if (const std::string description = describe_free_part(model, parts, support_stiffness(model, parts));
      !description.empty()) {
    if (parts.count == 1) throw input_error(place, "the body" + description, std::string(how_to_constrain));
    throw input_error(place, fmt::format("one of the mesh's {} separate parts{}", parts.count, description),
                      fmt::format("{} {}", how_to_constrain, how_to_join));
  }
  const Parts pieces = joined_by_rigid_faces(tied_parts(mesh, model.ties.get(), Joining::faces), model);
  if (pieces.count > parts.count) require_no_mechanism(model, pieces, place);
}

}  // namespace lobatto
