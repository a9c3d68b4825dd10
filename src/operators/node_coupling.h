#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "operators/sparse/distributed_matrix.h"

namespace lobatto {

/// A term of a square form between nodes that need share no cell or rank, such as those of two bodies in contact. It
/// comes after the form's parts, and may depend on their sum. Everything is collective.
class NodeCoupling {
 public:
  NodeCoupling() = default;
  NodeCoupling(const NodeCoupling&) = delete;
  NodeCoupling& operator=(const NodeCoupling&) = delete;
  virtual ~NodeCoupling() = default;

  /// Adds the term to `loads`, from the `values` at the nodes and the `product` of the parts, which may be `loads`
  /// itself.
  virtual void add(const Array<double>& values, const Array<double>& product, Array<double>& loads) = 0;
  virtual void add(const Array<float>& values, const Array<float>& product, Array<float>& loads) = 0;

  /// In the layout of Diagonal, and without what depends on the parts.
  virtual Array<double> diagonal(bool has_blocks) = 0;

  /// Some pairs of global nodes, which over all ranks stand for what it may couple; see linked_pairs.
  virtual std::vector<std::array<std::int64_t, 2>> pairs() const = 0;

  /// The term's matrix between the unknowns, given that of the parts. `basis` takes unknowns to values at the nodes.
  virtual DistributedMatrix matrix(const DistributedMatrix& of_parts, const DistributedMatrix& basis) = 0;
};

}  // namespace lobatto
