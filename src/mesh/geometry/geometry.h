#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "basis/element.h"
#include "mesh/mesh.h"

namespace lobatto {

inline Point difference(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The derivative of a map from a reference cell to space.
struct Jacobian {
  int dimension = 0;                ///< of the reference cell
  std::array<Point, 3> tangents{};  ///< [reference direction][coordinate]

  /// The signed length, area or volume per unit of the reference cell's, for a cell that fills its space.
  double determinant() const;

  /// The length, area or volume per unit of the reference cell's, on surfaces and space curves too; 1 at a point.
  double density() const;

  /// The rows of the (pseudo-)inverse: [reference direction] is the gradient in space of that reference coordinate.
  /// So a field's gradient is the sum of its reference derivatives times these.
  std::array<Point, 3> inverse() const;
};

/// Evaluates the geometry of any number of cells, or faces or edges, of one kind at fixed reference points. `nodes` is
/// CellBlock::coordinates_of or entity_coordinates. Sums are formed relative to the first node, so that a mesh far
/// from the origin keeps its digits.
class GeometryMap {
 public:
  GeometryMap(Shape shape, int order, std::span<const Point> reference_points);

  int size() const { return size_; }

  /// The position less nodes[0].
  Point offset(std::span<const Point> nodes, int point) const;
  Point position(std::span<const Point> nodes, int point) const;
  Jacobian jacobian(std::span<const Point> nodes, int point) const;

 private:
  int dimension_;
  int size_;
  Tabulation table_;
};

const SubEntity& sub_entity(const Mesh& mesh, int dimension, const Entity& entity);

/// The nodes of an entity's own geometry, which has its cell's order.
std::vector<Point> entity_coordinates(const Mesh& mesh, int dimension, const Entity& entity);

/// Where the nodes of the mesh's geometry lie that a group holds through one of its members.
std::vector<Point> held_coordinates(const Mesh& mesh, const Group& group, const Entity& member);

/// Where points of the reference cell of a face, edge or vertex lie in the reference cell of `shape`.
std::vector<Point> points_in_cell(Shape shape, int dimension, int index, std::span<const Point> points);

/// The mean of the reference cell's vertices.
Point reference_centre(Shape shape);

/// The total length, area or volume of some of this rank's entities, to 1e-10 or better; of points, their number.
double local_measure(const Mesh& mesh, int dimension, std::span<const Entity> entities);

std::int64_t local_cell_count(const Mesh& mesh);

/// Collective.
double measure(const Mesh& mesh, const Group& group);
double measure(const Mesh& mesh);
std::int64_t global_cell_count(const Mesh& mesh);

struct BoundingBox {
  Point lower;
  Point upper;
};

inline void enlarge(BoundingBox& box, const Point& lower, const Point& upper) {
  for (int i = 0; i < 3; ++i) {
    box.lower[i] = std::min(box.lower[i], lower[i]);
    box.upper[i] = std::max(box.upper[i], upper[i]);
  }
}

/// Of no points, it runs from +infinity to -infinity.
BoundingBox bounding_box(std::span<const Point> points);

/// Of the geometry's nodes; a curved cell may bulge a little beyond them. Collective.
BoundingBox bounding_box(const Mesh& mesh);

}  // namespace lobatto
