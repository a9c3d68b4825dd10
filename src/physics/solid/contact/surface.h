#pragma once

#include <map>
#include <span>
#include <vector>

#include "basis/dense.h"
#include "basis/quadrature.h"
#include "mesh/pairing/outer_face.h"
#include "space/space.h"

namespace lobatto {

/// Some outer faces, with a basis for their contact forces in which every function has a positive integral.
///
/// It is Lagrange's, except at corners whose integral is about 0: those of triangles of even degree, and those on the
/// axis of an axisymmetric mesh. Such a corner takes a part of the function of the next node along each edge (Popp,
/// Wohlmuth, Gee and Wall, SIAM J. Sci. Comput. 34, 2012). The functions still sum to 1.
class ContactSurface {
 public:
  struct Face {
    /// The places, among the face's nodes, of an edge's node and of the corner that takes a part of it.
    struct Loan {
      int lender;
      int corner;
    };

    OuterFace geometry;
    const Element* element = nullptr;
    std::vector<std::int32_t> nodes{};
    dense::Row portions{};  ///< for each node, 1 over the number of faces that have it
    std::vector<Loan> loans{};
  };

  struct Measure {
    dense::Row shares;  ///< the integral of each function
    Point normal;       ///< the mean, outward and of length 1
  };

  /// `faces` are this rank's. Integrals have so many `points` along a direction. The space must outlive this object.
  /// Collective.
  ContactSurface(const Space& space, std::span<const Entity> faces, int points);

  const Space& space() const { return *space_; }
  const std::vector<Face>& faces() const { return faces_; }

  /// Of the face once it has moved by the `displacements` of the space's nodes, which may be empty.
  Measure measure(const Face& face, std::span<const Point> displacements = {}) const;

  /// Turns the values of Lagrange's functions, or integrals against them, into those of the contact basis.
  dense::Row in_contact_basis(const Face& face, const dense::Row& lagrange) const;
  /// The same for forces at the space's nodes, of which every copy has the whole. Collective.
  std::vector<Point> in_contact_basis(std::span<const Point> forces) const;
  /// The coefficients of the function that has these values at the face's nodes.
  dense::Row coefficients_of(const Face& face, dense::Row values) const;

 private:
  struct ShapeRule {
    Quadrature rule;
    Tabulation table;
  };

  void find_portions();
  void find_loans();

  const Space* space_;
  double lent_;  ///< the part of its function that a node gives to a corner
  std::vector<Face> faces_;
  std::map<Shape, ShapeRule> rules_;
};

/// [node of the face's element of degree `fine`][node of that of degree `coarse`]: the values of the latter's
/// functions.
const std::vector<dense::Row>& face_interpolation(Shape shape, int coarse, int fine);

}  // namespace lobatto
