#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "mesh/mesh_source.h"

namespace lobatto {

/// Where parts touch, or nearly, without sharing nodes.
struct OpenSeams {
  std::int64_t count = 0;
  bool counts_nodes = true;  ///< if no vertex lies on another part, it counts faces, or the cells of shells and lines
  Point example{};
};

struct JoinedSeams {
  std::int64_t nodes = 0;  ///< the vertices that were merged into others
  double gap = 0;          ///< the widest that was closed
  OpenSeams left{};        ///< where parts still touch
};

/// One of two sides that a file pairs.
struct PairedSide {
  int tag = 0;                ///< of the geometry's surface, curve or point
  bool is_known = true;       ///< if the file does not tell where it is, `faces` has all the outer faces
  std::vector<Entity> faces;  ///< this rank's outer faces on it, ascending
  Point centre{};             ///< of the box around all ranks' faces
  std::vector<int> groups;    ///< indices into Mesh::groups of those that have some of the faces
};

/// What reading a mesh found that the case may have to decide. It is the same on every rank, except for the lists of
/// faces.
struct MeshFindings {
  OpenSeams open_seams;  ///< those that are not joined; not looked for if the source says to keep them apart
  JoinedSeams joined_seams;
  std::vector<std::array<PairedSide, 2>> paired_sides;  ///< not read if the source is said not to be periodic
  /// This rank's outer faces that may have been paired too. Gmsh's format 2.2 leaves out sides that are in no group.
  std::vector<Entity> possibly_paired;
  Point dropped_coordinates{};  ///< the constant y and z of a flat mesh, which have become 0
  int geometry_dimension = 0;   ///< of what was meshed, if the file tells
};

/// A mesh as it comes from its file, before it is partitioned and refined.
struct FileMesh {
  Mesh mesh;
  MeshFindings findings;
  std::vector<Entity> outer_faces{};  ///< this rank's, ascending; without periodic ones
};

/// Two lists of this rank's outer faces.
using FacePair = std::array<std::vector<Entity>, 2>;

/// Names the faces that `seams: join` must not join to each other, in a copy of the mesh to which it may add groups. It
/// is called on every rank.
using KeepApart = std::function<std::vector<FacePair>(FileMesh& unjoined)>;

/// Throws an input error if there are open seams.
void require_stated_seams(const MeshSource& source, const FileMesh& read);

/// "(0.5, 1)", with as many coordinates as the mesh's space has.
std::string point_text(const Mesh& mesh, const Point& point);

/// "12 nodes, one at (0.5, 1)".
std::string describe(const Mesh& mesh, const OpenSeams& seams);

/// "curve 2 ('right') around (1, 0.5)".
std::string describe(const Mesh& mesh, const PairedSide& side);

/// A line for each pair, or for the first few of many.
std::vector<std::string> describe_paired_sides(const FileMesh& read);

}  // namespace lobatto
