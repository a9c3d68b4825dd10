#include "physics/solid/total_loads.h"

#include <fmt/core.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "base/log.h"
#include "base/text.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/binding/totals.h"
#include "model/sampling/describe.h"
#include "model/sampling/face_normals.h"
#include "model/sampling/named_groups.h"
#include "physics/solid/rigid_modes.h"

namespace lobatto {
namespace {

/// A load of 0 on the entry's faces, curves or points.
SurfaceLoad load_on_groups(const SolidBoundaryEntry& entry, std::string_view key, const Mesh& mesh) {
  const std::vector<const Group*> groups = named_groups(mesh, entry.groups, 0, mesh.dimension - 1);
  const int dimension = groups.front()->dimension;
  for (const Group* group : groups)
    if (group->dimension != dimension)
      throw input_error(entry.place,
                        fmt::format("a {} cannot be shared between {} and {}", key, kind_of_group(dimension),
                                    kind_of_group(group->dimension)),
                        "Give each kind of group an entry of its own.");
  return {dimension, members_of(groups), VectorExpression(mesh.dimension), Expression(), Expression()};
}

/// Over all ranks, the integrals of the numbers that integrand(position, normal) gives. The normal points out of the
/// body, and is 0 on curves and points.
template <std::size_t size, class Integrand>
std::array<double, size> integrals_on(const Mesh& mesh, std::span<const Batch> batches, int count,
                                      const Integrand& integrand) {
  std::array<long double, size> sums{};
  for (const Batch& batch : batches) {
    MappedRule rule(batch, count);
    std::optional<FaceNormals> normals_on;
    if (batch.dimension == mesh.dimension - 1) normals_on.emplace(batch, rule.points());
    for (const int cell : batch.cells) {
      const std::span<const double> weights = rule.weights(cell);
      const std::span<const Point> positions = rule.positions(cell);
      const std::span<const Point> normals = normals_on ? (*normals_on)(cell) : std::span<const Point>();
      for (std::size_t point = 0; point < weights.size(); ++point) {
        const std::array<double, size> values = integrand(positions[point], normals_on ? normals[point] : Point{});
        for (std::size_t i = 0; i < size; ++i) sums[i] += weights[point] * values[i];
      }
    }
  }
  std::array<double, size> totals{};
  std::ranges::copy(sums, totals.begin());
  mesh.communicator.reduce(std::span<double>(totals), MPI_SUM);
  return totals;
}

void refuse_if_axisymmetric(const Expression& load, const Mesh& mesh) {
  if (mesh.is_axisymmetric)
    throw input_error(load.place(), fmt::format("{} is not an axisymmetric load", load.key()),
                      "Mesh the body in 3D. For a load that is the same all the way round, give a traction.");
}

/// Its three components.
VectorExpression moment_vector(const VectorExpression& given, const Mesh& mesh) {
  if (mesh.dimension == 3) return whole_vector(given, mesh);
  if (given.size() == 1) return {Expression(), Expression(), given[0]};
  if (given.size() == 3 && given[0].is_zero() && given[1].is_zero()) return given;
  throw input_error(given.front().place(), "on a 2D mesh a moment is about z", "Give it as one number.");
}

}  // namespace

SurfaceLoad spread_force(const SolidBoundaryEntry& entry, const Mesh& mesh, int count) {
  SurfaceLoad load = load_on_groups(entry, "force", mesh);
  load.traction = whole_vector(entry.force, mesh);
  const std::vector<Batch> batches = batches_of(mesh, load.dimension, load.faces);
  // Points share alike, whatever the radius of their rings.
  const double points = mesh.communicator.sum(load.dimension == 0 ? static_cast<double>(load.faces.size()) : 0);
  for (Expression& component : load.traction)
    component =
        points > 0 ? component.times(1 / points)
                   : spread_total(component, mesh, batches, count, "For a load that varies over a face, use traction.");
  return load;
}

SurfaceLoad spread_moment(const SolidBoundaryEntry& entry, const Mesh& mesh, int count) {
  const Expression& first = entry.moment.front();
  refuse_if_axisymmetric(first, mesh);
  const VectorExpression moment = moment_vector(entry.moment, mesh);
  SurfaceLoad load = load_on_groups(entry, "moment", mesh);
  if (std::ranges::all_of(moment, &Expression::is_zero)) return load;
  const std::vector<Batch> batches = batches_of(mesh, load.dimension, load.faces);
  const auto [measure, x, y, z] = integrals_on<4>(mesh, batches, count, [](const Point& at, const Point&) {
    return std::array{1.0, at[0], at[1], at[2]};
  });
  const Point centroid = measure > 0 ? Point{x / measure, y / measure, z / measure} : Point{};
  const auto inertia = integrals_on<9>(mesh, batches, count, [&](const Point& at, const Point&) {
    const Point arm = difference(at, centroid);
    std::array<double, 9> entries{};
    for (int k = 0; k < 9; ++k) entries[k] = (k / 3 == k % 3 ? dot(arm, arm) : 0) - arm[k / 3] * arm[k % 3];
    return entries;
  });

  // A straight curve has no lever about itself, and one point has none at all.
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes(Eigen::Map<const Eigen::Matrix3d>(inertia.data()));
  const double least = std::max(1e-12 * axes.eigenvalues().maxCoeff(), 1e-28 * measure * dot(centroid, centroid));
  const auto traction_of = [&](const Point& total) {
    Point turn{};
    for (int k = 0; k < 3; ++k) {
      const Point axis{axes.eigenvectors()(0, k), axes.eigenvectors()(1, k), axes.eigenvectors()(2, k)};
      if (axes.eigenvalues()[k] > least)
        turn = plus_scaled(turn, dot(axis, total) / axes.eigenvalues()[k], axis);
      else if (std::abs(dot(axis, total)) > 1e-6 * length_of(total))
        throw input_error(first.place(),
                          fmt::format("these {} give the moment no lever", kind_of_group(load.dimension)),
                          "Apply it to faces: nodes have no rotations of their own.");
    }
    return AffineVector::around(turn, centroid);
  };
  if (all_constant(moment))
    load.traction = traction_of(constant_vector(moment)).expressions(mesh.dimension, first.place(), first.key());
  else
    for (int k = 0; k < 3; ++k)
      if (!moment[k].is_zero()) traction_of(coordinate_axes.at(k)).add_to(load.traction, moment[k]);
  return load;
}

BearingLoad spread_bearing(const SolidBoundaryEntry& entry, const SolidModel& model, int count, double time) {
  constexpr double unevenness = 0.05;  // the most that a coarse mesh of a bore pushes sideways, relative to the force
  const Mesh& mesh = *model.mesh;
  const Expression& first = entry.bearing.front();
  refuse_if_axisymmetric(first, mesh);
  const Point force = constant_vector(whole_vector(entry.bearing, mesh), time);
  BearingLoad load{outer_faces(entry, first, mesh)};
  if (force == Point{}) return load;

  const Point direction = unit_vector(force);
  const auto [area, pressed, x, y, z] =
      integrals_on<5>(mesh, batches_of(mesh, mesh.dimension - 1, load.faces), count, [&](const Point&, const Point& n) {
        const double cosine = std::max(0.0, -dot(n, direction));
        return std::array{1.0, cosine, -cosine * n[0], -cosine * n[1], -cosine * n[2]};
      });
  const Point resultant{x, y, z};
  if (!(dot(resultant, direction) > 1e-3 * area))
    throw input_error(first.place(), "the bearing force presses on none of these faces",
                      "Name the faces of the bore, and give a force across its axis. For one along it, use `force`.");
  const double peak = length_of(force) / dot(resultant, direction);
  Point sideways = plus_scaled(force, -peak, resultant);
  const auto is_small = [&](const Point& rest) { return length_of(rest) <= unevenness * length_of(force); };
  const auto rest_without = [&](const Support& mirror) {
    return plus_scaled(sideways, -dot(sideways, mirror.direction), mirror.direction);
  };
  if (!is_small(sideways)) {
    const auto mirror = std::ranges::find_if(model.supports, [&](const Support& support) {
      const auto carries_force = [&](const Support& other) {
        return other.groups == support.groups && std::abs(dot(other.direction, direction)) > 1e-3;
      };
      return is_small(rest_without(support)) && std::ranges::none_of(model.supports, carries_force);
    });
    if (mirror == model.supports.end())
      throw input_error(first.place(),
                        fmt::format("a pressure on these faces cannot add up to the bearing force: it acts along {}",
                                    describe_point(mesh, unit_vector(resultant))),
                        "Name the whole bore, and give a force across its axis. For the part along it, use `force`.");
    sideways = rest_without(*mirror);
    log::notice(
        "the faces of a bearing lie to one side of its force, so they count as a bore that a plane of symmetry has cut "
        "in half. Their pressure also pushes across that plane");
  }
  load.peak = plus_scaled({}, peak, direction);
  load.slant = plus_scaled({}, 1 / (peak * pressed), sideways);
  return load;
}

std::vector<Entity> outer_faces(const GroupEntry& entry, const Expression& load, const Mesh& mesh) {
  const std::vector<const Group*> groups = named_groups(mesh, entry.groups, mesh.dimension - 1, mesh.dimension - 1);
  for (const Group* group : groups)
    if (group->has_inner_faces)
      throw input_error(load.place(),
                        fmt::format("{} has no direction on {}: it has faces inside the body", load.key(),
                                    in_quotes(label_of(*group))),
                        "Name outer faces only, or give components along the axes.");
  return members_of(groups);
}

}  // namespace lobatto
