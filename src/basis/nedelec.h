#pragma once

#include <memory>
#include <span>
#include <vector>

#include "basis/basis.h"

namespace lobatto {

/// From one node of a Lagrange element to a neighbour.
struct Segment {
  int tail = 0;
  int head = 0;

  bool operator==(const Segment&) const = default;
};

/// A linear functional of a vector field u in a reference cell: the sum of u(points[i]) . tangents[i].
struct Circulation {
  std::vector<Point> points;
  std::vector<Point> tangents;
};

/// What a law gets of an edge element at a point: three numbers of each, in reference coordinates and in this order.
struct EdgeSlots {
  bool values = false;
  bool curl = false;
};

/// A Nédélec element of the first kind on a tetrahedron or hexahedron. Degree 1 has one unknown on each edge.
///
/// An unknown is the integral of the field along a segment of the Lagrange element of the same degree, so that of a
/// gradient is the difference of two nodal values. On a hexahedron these are all the segments: those along x, then y,
/// then z, each with x fastest. Inside a tetrahedron and its faces, they run from one corner to the others of each
/// small simplex of the lattice that stands upside down. There the integrals are corrected to sum to 0 around every
/// triangle.
class NedelecElement {
 public:
  NedelecElement(Shape shape, int degree);

  const Element& lattice() const { return *lattice_; }
  int size() const { return static_cast<int>(functions_.size()); }

  /// The first of each two unknowns on a small triangle of a face.
  const std::vector<int>& pairs() const { return pairs_; }

  /// One for each unknown; then the third side of each pair's triangle, whose integral is the second's less the
  /// first's.
  const std::vector<Segment>& segments() const { return segments_; }
  Circulation circulation(int segment) const;

  /// The segments that an edge or face, or the cell, has inside it if its vertices come in this order.
  std::vector<Segment> segments_inside(const SubEntity& entity) const;

  /// A function's value at a node of lattice(), which holds each of its components.
  struct NodalValue {
    int node;
    int component;
    double value;
  };
  const std::vector<NodalValue>& function(int unknown) const { return functions_[unknown]; }

  /// [slot][point][unknown]
  std::vector<double> tabulate(std::span<const Point> points, EdgeSlots slots) const;

 private:
  void build_on_hexahedron();
  void build_on_tetrahedron();

  const Element* lattice_;
  std::vector<int> pairs_;
  std::vector<Segment> segments_;
  std::vector<std::vector<int>> other_corners_;  ///< of each segment's small simplex
  std::vector<std::vector<NodalValue>> functions_;
};

inline constexpr int max_nedelec_degree = 6;

inline bool has_nedelec_element(Shape shape) { return shape == Shape::tetrahedron || shape == Shape::hexahedron; }

/// Built on first use and kept.
const NedelecElement& nedelec_element(Shape shape, int degree);

/// For a field with no values and a direction for each slot.
std::shared_ptr<const Basis> make_basis(const NedelecElement& element, const Rule& rule, EdgeSlots slots);

}  // namespace lobatto
