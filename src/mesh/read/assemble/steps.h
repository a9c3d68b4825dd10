#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mesh/check/touch/touches.h"
#include "mesh/geometry/geometry.h"
#include "mesh/read/slice.h"
#include "mesh/topology/number_index.h"
#include "mesh/topology/periodic.h"

// The steps of mesh_from_slices. All are collective, and so are their errors.
namespace lobatto::slices {

struct Node {
  std::int64_t id = -1;  ///< its index among all ranks' nodes, which serves as a vertex's global number
  Point point{};
};

/// Replaces the ids of nodes that have been merged into others. Every rank must call it alike.
using Renumbering = std::function<void(std::span<std::int64_t* const> ids)>;

/// The file's nodes by their numbers, each on the rank that its number hashes to.
class NodeDirectory {
 public:
  /// Takes the nodes out of the slice.
  NodeDirectory(MeshSlice& slice, const Communicator& communicator);

  /// The id is -1 where there is no such node.
  std::vector<Node> find(const std::vector<std::int64_t>& numbers) const;

  /// An empty index that suits the file's numbers.
  NumberIndex blank_index() const { return NumberIndex(communicator_.size() == 1 ? 2 * nodes_.size() : 0); }

  void renumber(const Renumbering& renumbering);

 private:
  int home_of(std::int64_t number) const { return home_rank(number / 16, communicator_); }

  Communicator communicator_;
  NumberIndex index_;
  std::vector<Node> nodes_;
};

/// Of all ranks' nodes.
BoundingBox bounds_of(std::span<const Node> nodes, const Communicator& communicator);

/// The slice's elements of one lower dimension that are in groups.
struct GroupedElements {
  std::vector<GlobalName> corners;
  std::vector<int> labels;
};

struct Cells {
  Mesh mesh;  ///< with every group that an element is in; only those of cells are filled
  std::vector<GroupedElements> by_dimension;  ///< up to that of the faces
  Point dropped_coordinates{};                ///< as in the file; see MeshFindings
};

/// Takes the elements out of the slice. The cells stay on this rank, and duplicates are not removed yet.
Cells make_cells(MeshSlice& slice, const NodeDirectory& nodes, double scale, const Communicator& communicator);

/// Which cells meet where.
struct Connections {
  DistributedTopology topology;
  std::vector<Entity> outer_faces;  ///< this rank's, ascending
};

/// Refuses cells that overlap at a face.
Connections connections_of(const Mesh& mesh);

/// Counts the touches of all ranks. The example is the same on any number of ranks.
OpenSeams tally_of(const Mesh& mesh, const touch::Touches& touches);

OpenSeams open_seams(const Mesh& mesh, const Connections& connections);

/// Merges the nodes that coincide, but for those of unlike faces and of the faces that are to stay `apart`. Only groups
/// of cells may be filled so far. `renumber_the_rest` must update every other list of node ids.
JoinedSeams join_seams(Mesh& mesh, Connections& connections, const Place& place, std::vector<FacePair> apart,
                       const std::function<void(const Renumbering&)>& renumber_the_rest);

/// The indices into mesh.groups of the groups that elements with this label are in. Not collective.
std::vector<int> groups_with(const MeshSlice::Label& label, const MeshSlice& slice, const Mesh& mesh);

/// Every group that any rank's elements are in, with no members: by dimension, and then by tag.
std::vector<Group> empty_groups(const MeshSlice& slice, const Communicator& communicator);

/// Fills the groups of lower dimensions, and drops those that stay empty.
void fill_groups(Cells& cells, const MeshSlice& slice, const DistributedTopology& topology);

/// A mid-side or centre node whose membership of a node set does not follow from its vertices'. Either the set has all
/// those vertices and leaves the node out, or it has the node but not all the others of its edge, face or cell.
struct OddMiddle {
  int set = 0;
  bool is_in_set = false;
  int count = 0;
  std::array<std::int64_t, 8> corners{};  ///< the ids of so many vertices
};

/// Those of this rank's elements, which make_cells() must not have taken yet.
std::vector<OddMiddle> odd_middles(const MeshSlice& slice, const NodeDirectory& nodes,
                                   const Communicator& communicator);

void renumber_corners(std::span<OddMiddle> middles, const Renumbering& renumbering);

/// Adds the groups that the node sets stand for. `outer_faces` ascend.
void add_node_sets(Mesh& mesh, const MeshSlice& slice, const NodeDirectory& nodes, std::span<const OddMiddle> middles,
                   const DistributedTopology& topology, std::span<const Entity> outer_faces);

/// Only periods between faces count: those of lower dimensions follow from them, or only guided the mesher.
std::vector<VertexPairing> pairings_of(const MeshSlice& slice, const NodeDirectory& nodes, const Mesh& mesh,
                                       const VertexDirectory& vertices);

/// The periods between outer faces. The mesh must have its groups, but for `boundary`.
std::vector<std::array<PairedSide, 2>> paired_sides(const MeshSlice& slice, const NodeDirectory& nodes,
                                                    const Mesh& mesh, const Connections& connections);

/// Those of `faces` that are in no group. Not collective.
std::vector<Entity> ungrouped_faces(const Mesh& mesh, std::vector<Entity> faces);

}  // namespace lobatto::slices
