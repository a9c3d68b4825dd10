#include "physics/solid/symmetry_planes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/sampling/describe.h"
#include "model/sampling/face_normals.h"
#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

/// In radians. It allows for coordinates that a file has rounded to six digits.
constexpr double flatness = 1e-3;

struct FlatFace {
  Entity entity;
  Point normal;
  double area;
  Point place;
  bool is_flat;
};

std::vector<FlatFace> flat_faces(const Mesh& mesh, std::span<const Entity> members) {
  std::vector<FlatFace> faces;
  for (const Batch& batch : batches_of(mesh, mesh.dimension - 1, members)) {
    MappedRule rule(batch, batch.cell_block().order + 2);
    FaceNormals normals_on(batch, rule.points());
    for (const int cell : batch.cells) {
      const std::span<const Point> normals = normals_on(cell);
      const std::span<const double> weights = rule.weights(cell);
      const Point place = rule.positions(cell).front();
      Point sum{};
      bool is_flat = true;
      for (std::size_t point = 0; point < weights.size(); ++point) {
        if (length_of(difference(normals[point], normals[0])) > flatness) is_flat = false;
        sum = plus_scaled(sum, mesh.is_axisymmetric ? 1 : weights[point], normals[point]);  // the axis has no area
      }
      faces.push_back({{batch.block, cell, batch.index}, unit_vector(sum), length_of(sum), place, is_flat});
    }
  }
  return faces;
}

/// Moves the faces whose normal is `first` from `faces` into a plane. Collective.
SymmetryPlane take_plane(const Mesh& mesh, const Point& first, std::vector<FlatFace>& faces) {
  const auto is_other = [&](const FlatFace& face) { return length_of(difference(face.normal, first)) > flatness; };
  const auto taken = std::partition(faces.begin(), faces.end(), is_other);
  SymmetryPlane plane;
  plane.faces.dimension = mesh.dimension - 1;
  for (const FlatFace& face : std::span(taken, faces.end())) {
    plane.faces.members.push_back(face.entity);
    plane.normal = plus_scaled(plane.normal, face.area, face.normal);
  }
  faces.erase(taken, faces.end());
  std::sort(plane.faces.members.begin(), plane.faces.members.end());
  mesh.communicator.reduce(std::span<double>(plane.normal), MPI_SUM);
  plane.normal = unit_vector(plane.normal);
  for (double& component : plane.normal)
    if (std::abs(component) < 1e-13) component = 0;
  plane.normal = unit_vector(plane.normal);
  return plane;
}

/// The planes; or else a place where the faces curve. Collective.
std::variant<std::vector<SymmetryPlane>, Point> find_planes(const SolidBoundaryEntry& entry, const Mesh& mesh) {
  const Communicator& communicator = mesh.communicator;
  const std::vector<const Group*> groups = named_groups(mesh, entry.groups, mesh.dimension - 1, mesh.dimension - 1);
  std::vector<FlatFace> faces = flat_faces(mesh, members_of(groups));
  const auto curved = std::ranges::find(faces, false, &FlatFace::is_flat);
  if (const int rank = communicator.min(curved == faces.end() ? communicator.size() : communicator.rank());
      rank < communicator.size()) {
    Point place = curved == faces.end() ? Point{} : curved->place;
    communicator.broadcast(place, rank);
    return place;
  }

  std::vector<SymmetryPlane> planes;
  for (int rank = 0;
       (rank = communicator.min(faces.empty() ? communicator.size() : communicator.rank())) < communicator.size();) {
    FlatFace first = faces.empty() ? FlatFace{} : faces.front();
    communicator.broadcast(first, rank);
    for (const SymmetryPlane& earlier : planes)
      if (dot(earlier.normal, first.normal) > cosine_of_facets) return first.place;
    planes.push_back(take_plane(mesh, first.normal, faces));
    planes.back().faces.has_inner_faces =
        std::any_of(groups.begin(), groups.end(), [](const Group* group) { return group->has_inner_faces; });
  }
  return planes;
}

}  // namespace

std::vector<SymmetryPlane> symmetry_planes(const SolidBoundaryEntry& entry, const Mesh& mesh) {
  auto found = find_planes(entry, mesh);
  if (const Point* at = std::get_if<Point>(&found))
    throw input_error(entry.place,
                      fmt::format("symmetry needs flat faces, but these curve near {}", describe_point(mesh, *at)),
                      "Name only faces that lie in planes. Planes at under 40 degrees to each other need an entry "
                      "each. To slide on a curved surface, use `displacement: {normal: 0}`.");
  return std::get<0>(std::move(found));
}

std::optional<std::vector<SymmetryPlane>> planes_if_flat(const SolidBoundaryEntry& entry, const Mesh& mesh) {
  auto found = find_planes(entry, mesh);
  if (std::holds_alternative<Point>(found)) return std::nullopt;
  return std::get<0>(std::move(found));
}

}  // namespace lobatto
