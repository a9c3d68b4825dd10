#pragma once

#include <functional>
#include <span>
#include <vector>

#include "mesh/topology/number_index.h"
#include "mesh/topology/rendezvous.h"
#include "mesh/topology/topology.h"
#include "mesh/topology/vertex_directory.h"

namespace lobatto {

/// The global numbers of an entity's vertices, in the order of SubEntity::vertices, and then -1.
GlobalName global_corners(const Mesh& mesh, int dimension, const Entity& entity);

/// Ascending, and then -1.
GlobalName sorted_name(GlobalName name);

/// A cell, on any rank, that has a given vertex, edge or face.
struct IncidentCell {
  GlobalName corners{};  ///< as global_corners() gives them
  Entity entity;
  int rank = 0;
  std::int64_t cell = 0;  ///< among all cells: rank after rank, and there block after block
  std::int64_t source_id = 0;
  int source_line = 0;
  int question = 0;  ///< which of those given to DistributedTopology::find it answers
};

/// Which cells share which vertices, edges and faces, across all ranks and for any distribution. The mesh must outlive
/// it.
class DistributedTopology {
 public:
  /// Collective.
  explicit DistributedTopology(const Mesh& mesh);

  const VertexDirectory& directory() const { return directory_; }

  /// -1 if this rank lacks it.
  std::int32_t local_vertex(std::int64_t global) const { return vertices_.find(global); }

  /// As Topology::find, among this rank's cells.
  std::vector<Entity> find_here(int dimension, const GlobalName& corners) const;

  /// The cells that have the entities with these corners, which may be in any order. The result is sorted by question,
  /// and then by block, rank and cell. Collective.
  std::vector<IncidentCell> find(int dimension, const std::vector<GlobalName>& questions) const;

  /// Calls `visit`, which must not throw, once for each face, on some rank, with all the cells that have it.
  /// `skip` is asked about the faces between two cells of this rank that no other rank can have. Collective.
  void for_each_face(const std::function<void(std::span<const IncidentCell>)>& visit,
                     const Topology::FaceFilter& skip = {}) const;

 private:
  IncidentCell incident_cell(int dimension, const Entity& entity) const;

  const Mesh* mesh_;
  VertexDirectory directory_;
  Topology local_;
  NumberIndex vertices_;
  std::vector<std::int64_t> first_cells_;  ///< [block]
};

}  // namespace lobatto
