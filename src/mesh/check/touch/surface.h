#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "mesh/geometry/geometry.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto::touch {

/// A point, edge, triangle or quadrilateral: an outer face, or a cell of a shell or of a line in space.
struct Facet {
  Shape shape = Shape::point;
  int corner_count = 0;
  int rank = 0;
  Entity entity;
  GlobalName vertices{};
  Corners local_vertices{};  ///< on its rank
  std::array<Point, 4> corners{};
  Point centre{};
  std::array<Point, 2> tangents{};  ///< orthonormal, at the centre; 0 beyond the facet's dimension
  Point outward{};                  ///< a unit vector that leaves the cell at right angles to the face; 0 for a cell
  double extent = 0;                ///< the length or area between its corners
  double width = 0;                 ///< the least of its cell
  double sag = 0;                   ///< how far its other nodes are from where its corners would put them

  std::span<const Point> corner_points() const { return std::span(corners).first(corner_count); }
  bool has_vertex(std::int64_t vertex) const {
    return vertex >= 0 &&
           (vertex == vertices[0] || vertex == vertices[1] || vertex == vertices[2] || vertex == vertices[3]);
  }
  int shared_vertices(const GlobalName& others) const {
    return int{has_vertex(others[0])} + int{has_vertex(others[1])} + int{has_vertex(others[2])} +
           int{has_vertex(others[3])};
  }
  bool is_straight() const { return sag <= 1e-3 * width; }
  double longest_edge() const;
  /// `vector`, less its part along the tangents.
  Point normal_part(const Point& vector) const;
};

/// This rank's facets of one kind, and all ranks' facets around each of its vertices.
class Facets {
 public:
  struct Corner {
    const Facet* facet = nullptr;
    int index = 0;
  };

  /// Collective.
  Facets(const Mesh& mesh, const DistributedTopology& topology, int dimension, std::span<const Entity> entities);
  Facets(const Facets&) = delete;
  Facets& operator=(const Facets&) = delete;

  int dimension() const { return dimension_; }
  std::span<const Facet> own() const { return own_; }

  /// `vertex` is a local number.
  std::span<const Corner> around(std::int32_t vertex) const {
    return {corners_.data() + offsets_[vertex], corners_.data() + offsets_[vertex + 1]};
  }
  /// `facet` is one of this rank's.
  std::span<const Corner> around(const Facet& facet, int corner) const { return around(facet.local_vertices[corner]); }

 private:
  /// Another rank's facet at one of this rank's vertices.
  struct Ghost {
    Facet facet;
    int corner = 0;
  };

  void fetch_ghosts(const DistributedTopology& topology);
  void list_corners(const DistributedTopology& topology);

  const Mesh* mesh_;
  int dimension_;
  std::vector<Facet> own_;
  std::vector<Ghost> ghosts_;
  std::vector<std::size_t> offsets_;
  std::vector<Corner> corners_;
};

struct SurfaceVertex {
  std::int64_t number = 0;
  std::int32_t local = 0;
  Point at{};
  double width = 0;  ///< the least of all the cells that have it
};

/// Where a mesh can be touched: on its outer faces if it fills its space, and else anywhere on its cells. The mesh and
/// the topology must outlive it.
class Surface {
 public:
  /// Collective.
  Surface(const Mesh& mesh, const DistributedTopology& topology, std::span<const Entity> outer_faces);

  const Mesh& mesh() const { return *mesh_; }
  const DistributedTopology& topology() const { return *topology_; }
  bool fills_space() const { return !cells_; }

  const Facets& outer_faces() const { return outer_faces_; }
  const Facets& facets() const { return cells_ ? *cells_ : outer_faces_; }
  /// The facets' vertices, each on one rank.
  std::span<const SurfaceVertex> vertices() const { return vertices_; }

  /// The global numbers of the vertices of some of this rank's outer faces; some repeat.
  std::vector<std::int64_t> vertices_of(std::span<const Entity> faces) const;
  /// [local vertex]: whether any rank lists its global number. Collective.
  std::vector<bool> marked(const std::vector<std::int64_t>& vertices) const;

 private:
  /// [local vertex], for those of the facets.
  std::vector<double> widths_at_vertices() const;

  const Mesh* mesh_;
  const DistributedTopology* topology_;
  Facets outer_faces_;
  std::optional<Facets> cells_;
  std::vector<SurfaceVertex> vertices_;
};

}  // namespace lobatto::touch
