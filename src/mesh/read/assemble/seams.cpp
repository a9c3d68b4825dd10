#include <fmt/core.h>

#include <algorithm>

#include "base/election.h"
#include "base/phase.h"
#include "mesh/check/soundness.h"
#include "mesh/check/touch/join.h"
#include "mesh/pairing/seam_faces.h"
#include "mesh/plex/curve_order.h"
#include "mesh/read/assemble/steps.h"

namespace lobatto::slices {
namespace {

constexpr std::string_view mesh_as_one =
    "Mesh the parts together, so that they share whole faces (Gmsh's "
    "BooleanFragments, or Cubit's imprint and merge), or state `seams: apart` to keep a crack.";

/// The checks that the file's mesh has passed may fail once its parts are one.
Connections checked_again(const Mesh& mesh) {
  try {
    require_valid_cells(mesh);
    return connections_of(mesh);
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    throw input_error(
        error.place(), error.cause(),
        fmt::format("{}\n  That is so once mesh.seams has joined parts that overlap. {}", error.remedy(), mesh_as_one));
  }
}

}  // namespace

OpenSeams tally_of(const Mesh& mesh, const touch::Touches& touches) {
  const Communicator& communicator = mesh.communicator;
  const bool has_nodes = communicator.any(!touches.at_vertices.empty());
  const std::vector<Point>& points = has_nodes ? touches.at_vertices : touches.on_facets;
  OpenSeams seams{communicator.sum<std::int64_t>(std::ssize(points)), has_nodes};
  if (seams.count == 0) return {};
  if (!points.empty()) seams.example = *std::min_element(points.begin(), points.end());
  communicator.broadcast(seams.example, rank_with_least(communicator, !points.empty(), seams.example));
  return seams;
}

Connections connections_of(const Mesh& mesh) {
  DistributedTopology topology(mesh);
  std::vector<Entity> outer_faces = checked_outer_faces(mesh, topology);
  return {std::move(topology), std::move(outer_faces)};
}

OpenSeams open_seams(const Mesh& mesh, const Connections& connections) {
  const Phase phase("MeshSeams");
  return tally_of(mesh, find_touches(touch::Surface(mesh, connections.topology, connections.outer_faces)));
}

JoinedSeams join_seams(Mesh& mesh, Connections& connections, const Place& place, std::vector<FacePair> apart,
                       const std::function<void(const Renumbering&)>& renumber_the_rest) {
  const Phase phase("MeshSeams");
  std::optional<touch::Surface> surface(std::in_place, mesh, connections.topology, connections.outer_faces);
  touch::Touches touches = find_touches(*surface);
  if (mesh.communicator.all(touches.vertices.empty())) return {};
  // Unlike faces are tied whole. A vertex that they shared could not follow the other side.
  const std::vector<Entity> unlike = unlike_faces(*surface, touches);
  apart.push_back({unlike, unlike});
  const touch::VertexMerger merger(*surface, touches, apart);
  surface.reset();
  if (merger.count() > 0) {
    const std::vector<Point> unlike_nodes = merger.apply(mesh);
    if (const OpenSeams left = tally_of(mesh, {unlike_nodes, {}, {}}); left.count > 0)
      throw input_error(place,
                        fmt::format("mesh.seams cannot join the parts of '{}': between the vertices that they have in "
                                    "common, their curved faces are unlike ({})",
                                    mesh.source.file, describe(mesh, left)),
                        mesh_as_one);
    renumber_the_rest([&](std::span<std::int64_t* const> ids) { merger.renumber(ids); });
    mesh = spread_along_curve(std::move(mesh));  // cells that have become copies count once
    connections = checked_again(mesh);
    touches = find_touches(touch::Surface(mesh, connections.topology, connections.outer_faces), 2 * merger.gap());
  }
  return {merger.count(), merger.gap(), tally_of(mesh, touches)};
}

}  // namespace lobatto::slices
