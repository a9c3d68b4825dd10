#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/bound_term.h"

namespace lobatto {

struct SlotPlan;

/// Runs a form's terms on a GPU so that every sum has one result, whatever the order of the threads.
///
/// Two atomic additions to 0 commute, so a node that at most two cells write to, such as one inside a face, gets them
/// as usual. At the others each cell stores its share in a slot of its own, and the slots are then added in order.
/// Oriented outputs, and those at points, have a slot for every entry.
template <class Real>
class OrderedSums {
 public:
  explicit OrderedSums(const Form& form);

  /// y = A x, or y += A x, with this rank's cells alone. `terms` are the form's, prepared.
  void run(std::span<const BoundTerm<Real>> terms, const Real* x, Real* y, bool overwrites);

 private:
  struct Output {
    std::size_t term;
    std::size_t field;
  };
  struct SpreadOutput : Output {
    std::shared_ptr<const Restriction> slots;
    Array<Real> values;
    DeviceIncidence sums;
    int moves = 0;  ///< of the term's points, when `sums` was made
  };

  void run_terms(std::span<const BoundTerm<Real>> terms, const Real* x, Real* target, int exclusive_count);
  void add_spread_outputs(std::span<const BoundTerm<Real>> terms, Real* y);

  std::shared_ptr<Dofs> dofs_;
  std::vector<Output> planned_;
  std::shared_ptr<const SlotPlan> plan_;
  Array<Real> work_;  ///< the slots, then the nodes; empty if no node has two shares
  std::vector<SpreadOutput> spread_;
};

}  // namespace lobatto
