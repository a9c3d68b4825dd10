#pragma once

#include <memory>
#include <string>
#include <vector>

#include "operators/bound_term.h"

namespace lobatto {

template <class Real>
class LinkedOperator;
template <class Real>
class OrderedSums;

/// A form, applied matrix-free. Its parts run side by side; the cells on the partition boundary go first, and their
/// halo exchange overlaps the work on the others. Everything is collective. Real is double or float.
///
/// A passive nodal output is overwritten, or added to, as y is; but it gets the shares of this rank's cells alone.
template <class Real>
class Operator {
 public:
  /// Starts compiling; the first use waits for that.
  explicit Operator(const Form& form, Usage usage = Usage::repeated);

  Dofs& test() const { return *test_; }

  /// Does now what the first use would.
  void prepare();

  /// y = A x, with 0 at the fixed entries.
  void apply(const Array<Real>& x, Array<Real>& y);

  /// y = A x in every row.
  void apply_to_all_rows(const Array<Real>& x, Array<Real>& y);

  /// y += A x, with 0 at the fixed entries.
  void add(const Array<Real>& x, Array<Real>& y);

  /// The strategy that runs each part.
  std::vector<std::string> strategies();

 private:
  void accumulate(const Real* x, Real* y, int exclusive_count);
  void accumulate_in_order(const Real* x, Real* y, bool overwrites);

  std::shared_ptr<Dofs> test_;
  std::vector<BoundTerm<Real>> terms_;
  std::shared_ptr<OrderedSums<Real>> ordered_;    ///< if the backend needs that
  std::shared_ptr<LinkedOperator<Real>> linked_;  ///< does all the work, if the form has links or jumps
  int stored_nodes_ = 0;  ///< the nodes below this get a plain store from one cell, and need no zeroing
};

}  // namespace lobatto
