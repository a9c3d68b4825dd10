#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "base/error.h"
#include "base/point.h"
#include "basis/shape.h"

namespace lobatto {

/// This rank's cells of one shape and geometry order. Neighbouring cells are close in the list, for cache locality. The
/// cells on the partition boundary come first, so that their halo exchange can overlap the work on the others.
struct CellBlock {
  Shape shape = Shape::point;
  int order = 1;                         ///< of the geometry
  int count = 0;                         ///< may be 0
  int partition_boundary_count = 0;      ///< the first cells: those with a shared or periodic vertex
  std::vector<std::int32_t> vertices;    ///< [cell][vertex of the reference cell], indices into Mesh::global_vertices
  std::vector<Point> coordinates;        ///< [cell][node of lagrange_element(shape, order)]
  std::vector<std::int64_t> source_ids;  ///< [cell]: the number that the cell, or its ancestor, has in the mesh file
  std::vector<int> source_lines;         ///< [cell]: where a text file has it, else 0

  std::span<const std::int32_t> vertices_of(int cell) const { return row(vertices, cell); }
  std::span<const Point> coordinates_of(int cell) const { return row(coordinates, cell); }

 private:
  template <class T>
  std::span<const T> row(const std::vector<T>& table, int cell) const {
    const std::size_t width = table.size() / count;
    return {table.data() + width * cell, width};
  }
};

/// A cell, or a face, edge or vertex named through a cell that has it.
struct Entity {
  int block = 0;
  int cell = 0;
  int index = 0;  ///< into reference_cell(shape).entities[dimension]; 0 for a cell

  auto operator<=>(const Entity&) const = default;
};

/// What a group is in an Exodus II or Abaqus file.
struct GroupOrigin {
  enum class Kind { plain, block, element_set, side_set, node_set };

  Kind kind = Kind::plain;
  std::optional<std::int64_t> id{};  ///< in an Exodus II file, where each kind has IDs of its own
  /// A node set may become several groups of one name, such as one of faces and one of a few vertices. All but the
  /// first of them are extra.
  bool is_extra = false;
  bool is_unread = false;  ///< the set could not be read: it has no members, and `fault` says why
  /// The node set has the corners of quadratic faces, but not their mid-side nodes. This group has those faces, and
  /// only a load per area uses it.
  bool is_for_loads = false;
  bool holds_middles = false;  ///< it holds only the mid-side or centre node of each member
};

/// Why a case may not name a group, if it may not.
struct GroupFault {
  std::string cause, remedy;
};

/// A Gmsh physical group, a block or set of another format, or a side of a box.
struct Group {
  std::string name;  ///< empty if it has only a number
  int tag = 0;       ///< 0 if it has only a name
  int dimension = 0;
  bool has_inner_faces = false;  ///< on any rank: some member is a face between two cells
  std::vector<Entity> members;   ///< this rank's, ascending; over all ranks each appears once
  GroupOrigin origin{};
  GroupFault fault{};

  Group without_members() const { return {name, tag, dimension, has_inner_faces, {}, origin, fault}; }
};

/// A vertex, edge or face on a periodic side, as one of its cells sees it.
///
/// Partners keep their own vertices and coordinates. To join their nodes, name and orient such an entity by its
/// `aliases` in place of its vertices' global numbers. Partners, on whatever ranks, have the same aliases at matching
/// vertices, and no other entity has that set. Aliases hold for their own entity alone: the edges and vertices of a
/// face have entries, and aliases, of their own. That keeps entities apart when one or two cells span the period.
struct PeriodicEntity {
  static constexpr std::int64_t first_alias = std::int64_t{1} << 60;  ///< above every global vertex number

  int dimension = 0;
  Entity entity;
  std::array<std::int64_t, 4> aliases{};  ///< one for each of SubEntity::vertices, in that order; all different
};

struct Facets;
struct HangingEntities;

/// One rank's part of a mesh, in plain arrays. Every rank has the same blocks and groups in the same order.
/// Cells that fill their space have positive Jacobians.
struct Mesh {
  Communicator communicator = Communicator::self();
  Place source;  ///< the mesh file, or the box in the case file
  int dimension = 0;
  int space_dimension = 0;  ///< the leading coordinates that vary; more than `dimension` on a surface or a space curve
  /// The body is this 2D mesh revolved about the y axis. Operators and reports then weigh each point by 2 pi x; the
  /// measures of mesh/geometry/ do not.
  bool is_axisymmetric = false;
  std::vector<CellBlock> blocks;
  std::vector<std::int64_t> global_vertices;  ///< a number for each local vertex, the same on every rank that has it
  std::vector<Group> groups;                  ///< with `boundary`
  std::vector<PeriodicEntity> periodic;       ///< on both sides of each period, once for every local cell that has it
  /// Null, on every rank, if the mesh is conforming. Local refinement alone makes it otherwise.
  std::shared_ptr<const HangingEntities> hanging;
  /// Null, on every rank, unless the file's cells only approximate a smooth wall.
  std::shared_ptr<const Facets> facets;

  /// Indices into `groups`, sorted for searching. The first search by name builds them, so the groups must be final by
  /// then.
  struct GroupOrders {
    std::vector<int> by_name, by_tag;
  };
  mutable GroupOrders group_orders{};
};

}  // namespace lobatto
