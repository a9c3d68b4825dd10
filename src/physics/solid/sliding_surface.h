#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/split_space.h"

namespace lobatto {

/// The outward normals of the smooth surface that some faces stand for.
///
/// A face's own normal would lock a mesh of facets: it jumps from one to the next, so that nothing could slide across
/// (Babuska's paradox). So at each node of the geometry the normals of the faces are averaged, and a face interpolates
/// those averages. Faces whose normals are over 40 degrees apart meet at an edge, and each side keeps its own.
class SlidingSurface {
 public:
  struct Face {
    Entity entity;
    std::vector<Point> positions, normals;  ///< at the nodes of the geometry
    double doubt = 0;                       ///< about how far the normals may be off, in radians
  };

  struct NodeNormal {
    std::int32_t node = 0;
    Point normal{};
    double doubt = 0;
  };

  /// `faces` are outer faces, ascending. The mesh must outlive this object. Collective.
  SlidingSurface(const Mesh& mesh, std::span<const Entity> faces, Periods periods);

  /// Whether some straight faces, on any rank, meet at an edge so blunt that they may be facets of a coarse mesh.
  bool has_blunt_edges() const { return has_blunt_edges_; }

  /// This rank's, ascending.
  std::span<const Face> faces() const { return faces_; }

  /// The normal at a node of one face's element of this degree.
  Point normal_at(const Entity& face, int degree, int node) const;

  /// The normal that each face, on any rank, has at each of its nodes on this rank; by ascending node. All ranks that
  /// share a node list bitwise the same for it. Collective.
  std::vector<NodeNormal> normals_at(const Space& space) const;

 private:
  std::size_t index_of(const Entity& face) const;

  const Mesh* mesh_;
  int order_ = 1;
  bool has_blunt_edges_ = false;
  std::vector<Entity> entities_;
  std::vector<Face> faces_;
};

}  // namespace lobatto
