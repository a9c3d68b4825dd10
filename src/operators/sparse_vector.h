#pragma once

#include <vector>

#include "operators/dofs.h"

namespace lobatto {

/// Some entries of a vector, on the host, such as the fixed values or the reactions to them. The others are 0.
struct SparseVector {
  std::vector<int> entries;  ///< ascending, where vector_at is used
  std::vector<double> values;

  /// These two may be the first of the device's loops to run, so they are collective.
  void add_to(const Dofs& dofs, Array<double>& vector) const;
  Array<double> dense(const Dofs& dofs) const;

  void overwrite_in(const Dofs& dofs, Array<double>& vector) const;

  /// On every rank. Collective.
  bool is_zero(const Communicator& communicator) const;

  /// The components at a node, all of which must be among the entries.
  Point vector_at(int node, int components) const;
  /// For a node beyond the others.
  void append(int node, const Point& vector, int components);
};

/// `factor` times all components of the vector at the nodes that are constrained in any direction.
SparseVector at_constrained_nodes(const Dofs& dofs, const Array<double>& vector, double factor = 1);

}  // namespace lobatto
