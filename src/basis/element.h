#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/point.h"
#include "basis/shape.h"

namespace lobatto {

/// An element's basis functions at some points.
struct Tabulation {
  std::vector<double> values;       ///< [point][node]
  std::vector<double> derivatives;  ///< [direction][point][node], in reference coordinates
};

/// A Lagrange element. Its nodes on an edge are the Gauss-Lobatto points, and on a face those of the face's own
/// element, so any two shapes of one degree conform. The nodes are a deformed lattice, and in its order: x fastest,
/// then y, then z.
class Element {
 public:
  virtual ~Element() = default;

  virtual Shape shape() const = 0;
  virtual int degree() const = 0;
  virtual const std::vector<Point>& nodes() const = 0;
  int size() const { return static_cast<int>(nodes().size()); }

  virtual Tabulation tabulate(std::span<const Point> points) const = 0;

  /// The nodes on reference_cell(shape()).entities[dimension][entity], its boundary included, in the node order of the
  /// entity's own element.
  virtual const std::vector<int>& closure(int dimension, int entity) const = 0;
};

/// Built on first use and kept. Degree 1 has the reference cell's vertices as its nodes, in their order.
const Element& lagrange_element(Shape shape, int degree);

/// The element's node at this reference point, which must have one.
int node_at(const Element& element, const Point& point);

/// The element's nodes on `entity`, its boundary included, in the node order of the entity's own element. The entity
/// may list its vertices in any order that a symmetry of its shape gives.
std::vector<int> nodes_on(const Element& element, const SubEntity& entity);

/// The highest degree that a case may ask for on this shape.
int max_degree(Shape shape);

}  // namespace lobatto
