#pragma once

#include <memory>
#include <span>
#include <vector>

#include "operators/bound_term.h"

namespace lobatto {

struct SlotPlan;

/// Runs a form's terms on a GPU so that every sum has one result, whatever the order of the threads.
///
/// Two atomic additions to 0 commute, so a node with at most two shares, such as one inside a face, gets them as usual.
/// At the others each share is stored in a slot of its own, and the slots are then added in order. Outputs at points,
/// and oriented ones on simplices, store every entry.
template <class Real>
class OrderedSums {
 public:
  OrderedSums(std::shared_ptr<Dofs> test, std::span<const BoundTerm<Real>> terms);

  /// Plans again if a term has fallen back to kernels with other blocks. Call it once `terms` are prepared.
  void follow_strategies(std::span<const BoundTerm<Real>> terms);

  /// y = A x, or y += A x, with this rank's cells alone.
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
  /// The n-th planned output of each term. Layers are summed apart, so that a diagonal's several outputs on one
  /// restriction take the plan of its operator.
  struct Layer {
    std::vector<Output> outputs;
    std::shared_ptr<const SlotPlan> plan;
    Array<Real> slots;
    Array<Real> product;     ///< before it is added to y; made when first needed
    Real* target = nullptr;  ///< that, or y
    int stored_nodes = 0;    ///< the first ones of `target`, which need no zeroing
  };

  void make_plan(std::span<const BoundTerm<Real>> terms, Layer& layer);
  void choose_target(Layer& layer, Real* y, bool overwrites);
  static void point_at(Layer& layer, std::size_t output, FieldArgument& field);
  void run_terms(std::span<const BoundTerm<Real>> terms, const Real* x);
  void add_spread_outputs(std::span<const BoundTerm<Real>> terms, Real* y);

  std::shared_ptr<Dofs> dofs_;
  std::vector<Layer> layers_;  ///< at least one
  std::vector<SpreadOutput> spread_;
};

}  // namespace lobatto
