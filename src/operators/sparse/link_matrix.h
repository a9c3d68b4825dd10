#pragma once

#include <memory>
#include <vector>

#include "operators/sparse/distributed_matrix.h"
#include "operators/sparse/link_terms.h"

namespace lobatto {

class LinkRows;

/// A sparse matrix W from some nodes of a space, the masters, to others, the slaves, on whatever ranks they are. It
/// works in place on vectors of [node][component] in a device's memory, reads before it writes, and keeps the copies
/// of a shared node equal to the bit. Everything is collective. Real is double or float.
class LinkMatrix {
 public:
  /// Any rank may give any term. Those between the same two nodes add up.
  LinkMatrix(Device& device, std::shared_ptr<const Space> space, int components, std::vector<LinkTerm> terms);

  /// vector += factor W vector
  template <class Real>
  void add_product(double factor, Array<Real>& vector) const;

  /// vector += factor Wᵀ vector
  template <class Real>
  void add_transposed_product(double factor, Array<Real>& vector) const;

  /// Turns the diagonal D of a matrix into that of (I + factor W)ᵀ D (I + factor W). It has a number or a block for
  /// each component of each node.
  void transform_diagonal(double factor, bool has_blocks, Array<double>& diagonal) const;

  /// I + factor W, between the owned nodes.
  DistributedMatrix plus_identity(double factor) const;

  /// Those whose slaves this rank owns, by slave and then by master.
  const std::vector<LinkTerm>& terms() const { return terms_; }

  /// This rank's slaves, owned or not, as local nodes; ascending.
  const std::vector<int>& slaves() const;

 private:
  Device* device_;
  std::shared_ptr<const Space> space_;
  int components_;
  std::vector<LinkTerm> terms_;
  std::shared_ptr<LinkRows> rows_, columns_;
};

}  // namespace lobatto
