// The cells around a place, over all ranks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/exchange.h"
#include "mesh/geometry/cell_map.h"

namespace lobatto {

/// The items of all ranks, on every rank. It is meant for a few. Collective.
template <class T>
std::vector<T> from_all_ranks(const Communicator& communicator, std::vector<T> items) {
  if (communicator.size() == 1) return items;
  std::vector<T> all = deliver(communicator, Mail<T>{{0, std::move(items)}});
  communicator.broadcast(all);
  return all;
}

/// A point of the mesh. If it is known to be a vertex, or to lie on an edge, `ends` has their global numbers.
struct Spot {
  Point at{};
  std::array<std::int64_t, 2> ends{-1, -1};
  double part = 0;  ///< of the way along that edge
  Point along{};    ///< the edge's unit tangent
};

/// A face's global vertex numbers, sorted, and padded with -1.
using FaceName = std::array<std::int64_t, 4>;

/// A cell that has a spot inside it or on its boundary.
struct TouchingCell {
  struct Face {
    Entity entity;
    FaceName name{};
    Point normal{};  ///< outward, at the spot
  };

  Entity cell;
  Point reference{};
  Point inside{};  ///< a position just off the spot, where formulas have this cell's values
  Jacobian jacobian{};
  double size = 0;
  std::vector<Face> faces{};  ///< those that have the spot
};

/// A place, the cells that touch it, and their neighbours. The mesh must outlive it.
class Neighbourhood {
 public:
  /// Unless `is_conforming`, a cell may touch a vertex that it does not have. Collective.
  Neighbourhood(const Mesh& mesh, const Point& place, bool is_conforming);

  /// Around the cells that touch the place, on every rank; empty if it is outside the mesh.
  const BoundingBox& box() const { return box_; }
  /// The largest diagonal of those cells.
  double size() const { return size_; }

  /// This rank's cells at a spot in the box.
  std::vector<TouchingCell> cells_at(const Spot& spot) const;

  /// These three are collective, and give the same list on every rank. The vertices of the cells at the place:
  std::vector<Spot> vertices() const;
  /// A spot on each edge of one of those, close to it.
  std::vector<Spot> edges_from(const Spot& vertex) const;
  /// The place itself, if it lies inside an edge.
  std::vector<Spot> edges_through_place() const;

 private:
  std::optional<Point> reference_of(const Spot& spot, const Entity& cell, CellMap& map) const;

  const Mesh* mesh_;
  bool is_conforming_;
  std::vector<Entity> cells_;
  std::vector<TouchingCell> hosts_;  ///< this rank's cells at the place
  BoundingBox box_;
  double size_ = 0;
};

/// The point of a cell, face, edge or vertex that is nearest to `target`.
Point nearest_on(const Mesh& mesh, int dimension, const Entity& entity, const Point& target);

/// Whether a member of the groups has this point. Collective.
bool lies_on(const Mesh& mesh, std::span<const Group* const> groups, const Point& point);

/// The unit normal in space of a face that has this normal in the reference cell.
Point normal_of(const Jacobian& jacobian, const Point& reference_normal);

/// A reference point, moved towards the cell's centre by far less than any error of the solution.
Point just_inside(Shape shape, const Point& reference);

}  // namespace lobatto
