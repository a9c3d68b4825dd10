#include "mesh/plex/face_plex.h"

#include <numeric>

#include "mesh/hanging.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto::plex {
namespace {

using petsc::check;

/// A face by the global numbers of its cells. The rank of `cell` owns it.
struct OwnedFace {
  PetscInt cell = 0;
  PetscInt neighbour = -1;  ///< -1 on the boundary
};

/// A face of a local cell that another rank owns.
struct GhostFace {
  PetscInt cell = 0;  ///< its local index
  PetscSFNode owner{};
};

/// Enters each hanging face as one between its cell and its master's, so that the partitioner keeps them together.
/// Collective.
void add_hanging_faces(const Mesh& mesh, const DistributedTopology& topology, const CellRuns& runs,
                       Mail<OwnedFace>& faces) {
  std::vector<GlobalName> names;
  for (const HangingFace& face : mesh.hanging->faces)
    names.insert(names.end(), {global_corners(mesh, mesh.dimension - 1, face.face), face.name});
  std::vector<PetscInt> cells(names.size());
  std::vector<int> counts(names.size());
  for (const IncidentCell& side : topology.find(mesh.dimension - 1, names)) {
    cells[side.question] = static_cast<PetscInt>(side.cell);
    ++counts[side.question];
  }
  // Where shells branch, several fine cells have the face, and the same pair would be entered for each.
  for (std::size_t i = 0; i < cells.size(); i += 2)
    if (counts[i] == 1) faces[runs.rank_of(cells[i])].push_back({cells[i], cells[i + 1]});
}

/// Where three or more shells or lines meet, their common face is entered once for each consecutive pair of them:
/// PETSc would make an unsymmetric graph of such a face if it lay between ranks.
std::vector<OwnedFace> owned_faces(const Mesh& mesh, const CellRuns& runs) {
  Mail<OwnedFace> faces;
  const DistributedTopology topology(mesh);
  topology.for_each_face([&](std::span<const IncidentCell> sides) {
    const auto cell = [&](std::size_t side) { return static_cast<PetscInt>(sides[side].cell); };
    if (sides.size() == 1) faces[runs.rank_of(cell(0))].push_back({cell(0), -1});
    for (std::size_t side = 1; side < sides.size(); ++side)
      faces[runs.rank_of(cell(side))].push_back({cell(side), cell(side - 1)});
  });
  if (mesh.hanging) add_hanging_faces(mesh, topology, runs, faces);
  return deliver(mesh.communicator, std::move(faces));
}

}  // namespace

OwnedDM make_face_plex(const Mesh& mesh, const CellRuns& runs, PetscInt cells) {
  const Communicator& communicator = mesh.communicator;
  const int rank = communicator.rank();
  const std::vector<OwnedFace> owned = owned_faces(mesh, runs);
  const auto first_ghost = static_cast<PetscInt>(cells + owned.size());  // the points are cells, owned faces, ghosts
  Mail<GhostFace> outgoing;
  for (PetscInt point = cells; point < first_ghost; ++point)
    if (const PetscInt other = owned[point - cells].neighbour; other >= 0 && runs.rank_of(other) != rank)
      outgoing[runs.rank_of(other)].push_back({runs.index_of(other), {rank, point}});
  const std::vector<GhostFace> ghosts = deliver(communicator, std::move(outgoing));
  const auto points = static_cast<PetscInt>(first_ghost + ghosts.size());

  const auto for_each_cell_and_face = [&](const auto& visit) {
    PetscInt point = cells;
    for (const OwnedFace& face : owned) {
      visit(runs.index_of(face.cell), point);
      if (face.neighbour >= 0 && runs.rank_of(face.neighbour) == rank) visit(runs.index_of(face.neighbour), point);
      ++point;
    }
    for (const GhostFace& face : ghosts) visit(face.cell, point++);
  };
  std::vector<int> cone_sizes(cells);
  for_each_cell_and_face([&](PetscInt cell, PetscInt) { ++cone_sizes[cell]; });
  std::vector<PetscInt> next(cells + 1);
  std::inclusive_scan(cone_sizes.begin(), cone_sizes.end(), next.begin() + 1, std::plus<>(), PetscInt{0});
  std::vector<PetscInt> cones(next.back());
  for_each_cell_and_face([&](PetscInt cell, PetscInt face) { cones[next[cell]++] = face; });

  OwnedDM dm = make_plex(communicator, 1, cone_sizes, cones, points - cells);
  set_cell_type(dm.get(), DM_POLYTOPE_SEGMENT, 0, cells);
  set_cell_type(dm.get(), DM_POLYTOPE_POINT, cells, points - cells);
  std::vector<PetscInt> leaves(ghosts.size());
  std::iota(leaves.begin(), leaves.end(), first_ghost);
  std::vector<PetscSFNode> owners;
  owners.reserve(ghosts.size());
  for (const GhostFace& face : ghosts) owners.push_back(face.owner);
  check(DMSetPointSF(dm.get(), make_star_forest(communicator, points, owners, leaves).get()));
  return dm;
}

}  // namespace lobatto::plex
