#pragma once

#include <vector>

#include "mesh/pairing/face_pairing.h"
#include "physics/solid/contact/node_map.h"
#include "physics/solid/contact/surface.h"

namespace lobatto {

/// The displacement of a master surface, as the nodes of a slave surface see it: the mortar method with a dual basis
/// (Wohlmuth, SIAM J. Numer. Anal. 38, 2000). Each slave face projects it onto its own functions, and a node takes the
/// mean of its faces' coefficients, weighted by their integrals. So a uniform traction passes exactly.
///
/// Lists by node are of the slave's space, and every copy of a node has the same. Methods are collective.
class DualMortar {
 public:
  struct Node {
    double area = 0;  ///< of its function, where a master lies opposite; 0 if that is too little to go by
    double gap = 0;
    Point normal{};   ///< of length 1, into the slave
    double size = 0;  ///< the radius of the largest face, on either side
  };

  /// The slave must have the pairing's slave faces, and outlive this object.
  DualMortar(const ContactSurface& slave, FacePairing pairing);

  const std::vector<Node>& nodes() const { return nodes_; }
  /// The integrals of one slave face's functions where a master lies opposite, each at least 0.
  const dense::Row& covered(std::size_t face) const { return faces_[face].covered; }

  /// Appends `factor` times the weights of the master's nodes in `space`, which may have a lower degree. `rows` has the
  /// row of each slave node, or a negative index.
  void add_projection(const Space& space, std::span<const OwnedEntry> rows, double factor,
                      std::vector<MapEntry>& entries) const;

  /// The integrals of the master's Lagrange functions, as rows, against the slave's.
  std::vector<MapEntry> overlaps() const;

 private:
  using Rows = std::vector<dense::Row>;

  struct PairedFace {
    std::vector<Rows> overlaps;  ///< [segment][slave node][master node], of Lagrange's functions
    dense::Row covered;
    /// From the integrals of a function against Lagrange's, to its coefficients times `covered`. Empty if the face is
    /// left out.
    Rows projector;
    dense::Row gaps;  ///< coefficients, times `covered`
    std::vector<Point> normals;
  };

  PairedFace integrate(int slave) const;
  void sum_at_nodes();

  const ContactSurface* slave_;
  FacePairing pairing_;
  std::vector<PairedFace> faces_;
  std::vector<Node> nodes_;
};

}  // namespace lobatto
