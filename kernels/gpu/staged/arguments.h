// What the host hands to the staged kernels. Between stages a field is a batch of columns, one for each cell and
// component: [column][node] before its basis, and [column][slot][point] after, which is the layout of point data too.
// The host sizes its chunks of cells so that every offset in them fits an int.
#pragma once

#include "kernels/base.h"
#include "kernels/term_arguments.h"

namespace lobatto::kernels::staged {

/// The size of a block, for the kernels whose threads do not work together.
inline constexpr int plain_threads = 256;

/// How many nodes a thread gathers or scatters. Several loads in flight hide the wait for the node's number.
inline constexpr int nodes_per_thread = 4;

/// Divides any int that is not negative by a multiplication and a shift (Granlund and Montgomery, 1994).
class Divisor {
 public:
  constexpr Divisor() : Divisor(1) {}
  constexpr explicit Divisor(int value) : value_(value) {
    while ((1LL << (shift_ - 31)) < value) ++shift_;
    multiplier_ = static_cast<unsigned>(((1ULL << shift_) + value - 1) / value);
  }

  constexpr int value() const { return value_; }
  constexpr int quotient(int n) const {
    return static_cast<int>((static_cast<unsigned long long>(static_cast<unsigned>(n)) * multiplier_) >> shift_);
  }

 private:
  int value_;
  int shift_ = 31;
  unsigned multiplier_ = 0;
};

/// Between a vector and its columns.
struct Restriction {
  FieldArgument field;  ///< with `nodes` at the chunk's first cell
  void* columns = nullptr;
  int count = 0;  ///< cells times nodes
  int components = 0;
  Divisor nodes;
};

/// The law's fields, each at the chunk's first cell. A weight is [number][point].
struct PointFields {
  const void* inputs[max_inputs] = {};
  void* outputs[max_outputs] = {};
  int count = 0;  ///< cells times points
  Divisor points;
};

/// The columns that a basis, or its transpose, is applied to.
struct Batch {
  const void* in = nullptr;
  void* out = nullptr;
  const void* table = nullptr;
  int columns = 0;
};

/// One direction of a sum factorisation: [column][slot][node][outer][inner] on the nodes' side, and
/// [column][slot][outer][point][inner] on the points' side. The table is the values, then the derivatives; it is
/// [node][point] towards the points, and [point][node] back.
///
/// The nodes' side holds the values, then the derivatives that earlier directions took. The points' side holds the
/// values if they are kept, this direction's derivative if it is taken, then those earlier derivatives.
struct Contraction {
  int length = 0;   ///< of the sums: nodes towards the points, and points back
  Divisor results;  ///< the other of those two counts
  Divisor outer;
  Divisor inner;
  bool keeps_values = true;
  bool derives = false;
  int earlier = 0;

  constexpr int node_slots() const { return 1 + earlier; }
  constexpr int point_slots() const { return (keeps_values ? 1 : 0) + (derives ? 1 : 0) + earlier; }
};

}  // namespace lobatto::kernels::staged
