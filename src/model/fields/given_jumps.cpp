#include "model/fields/given_jumps.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/sampling/branches.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

/// The size of the step where a formula changes branch between two points; 0 for a kink, or if the branch is the same.
double step_between(const Expression& formula, Point from, Point to, double time) {
  const auto branches = [&](const Point& at) { return branches_at({&formula, 1}, at, time, 0); };
  const std::uint64_t first = branches(from);
  if (branches(to) == first) return 0;
  for (int halving = 0; halving < 40; ++halving) {
    const Point middle = plus_scaled(from, 0.5, difference(to, from));
    (branches(middle) == first ? from : to) = middle;
  }
  return std::abs(formula(to, time) - formula(from, time));
}

/// Collects the differences between given values at nodes, and then keeps those that are more than rounding.
class JumpCollector {
 public:
  JumpCollector(const Space& space, double time) : space_(&space), time_(time) {}

  /// Adds the jumps on entities whose prescribed value is `own`. formula_at(node) is the expression that finally
  /// applies at the node.
  template <class FormulaAt>
  void add(const Expression& own, const Batch& batch, const FormulaAt& formula_at) {
    const ClosureNodes nodes(batch, *space_);
    MappedPoints map(batch, nodes.element().nodes());
    const bool may_step = may_jump_in_space(own);
    for (const int cell : batch.cells) {
      bool applies_here = false;
      for (int i = 0; i < nodes.size(); ++i) applies_here = applies_here || formula_at(nodes(cell, i)) == &own;
      if (!applies_here) continue;  // a later entry has replaced this one here
      const std::span<const Point> at = map.positions(cell);
      for (int i = 0; i < nodes.size(); ++i) {
        const double value = own(at[i], time_);
        extremes_ = {std::max(extremes_[0], value), std::max(extremes_[1], -value)};
        const Expression* applied = formula_at(nodes(cell, i));
        if (applied && applied != &own) note(nodes(cell, i), std::abs((*applied)(at[i], time_) - value));
        if (may_step) note(nodes(cell, i), step_between(own, at[0], at[i], time_));
      }
    }
  }

  /// Collective.
  std::vector<double> sizes() {
    const Communicator& communicator = space_->mesh->communicator;
    communicator.reduce(std::span<double>(extremes_), MPI_MAX);
    const double rounding = 1e-6 * (extremes_[0] + extremes_[1]) + 1e-12 * std::max(extremes_[0], extremes_[1]);
    std::erase_if(gaps_, [&](const auto& gap) { return gap.second <= rounding; });
    if (communicator.all(gaps_.empty())) return {};
    std::vector<double> sizes(space_->count);
    for (const auto& [node, gap] : gaps_) sizes[node] = std::max(sizes[node], gap);
    combine_shared(*space_, std::span(sizes), Combine::max);
    return sizes;
  }

 private:
  void note(std::int32_t node, double gap) {
    if (gap > 0) gaps_.emplace_back(node, gap);
  }

  const Space* space_;
  double time_;
  std::array<double, 2> extremes_{-HUGE_VAL, -HUGE_VAL};  ///< the largest value, and minus the least
  std::vector<std::pair<std::int32_t, double>> gaps_;
};

}  // namespace

GivenJumps::GivenJumps(std::span<const FixedValue> fixed, std::optional<Expression> initial)
    : fixed_(fixed), initial_(std::move(initial)) {
  for (const FixedValue& entry : fixed)
    varies_in_time_ = varies_in_time_ || entry.value.depends_on(kernels::variable_time);
}

std::span<const double> GivenJumps::sizes(const Space& space, double time) {
  const std::optional<double> last = std::exchange(time_, time);
  if (last == time || (last > 0 && !varies_in_time_)) return sizes_;

  JumpCollector collector(space, time);
  if (initial_ && time == 0) {
    if (may_jump_in_space(*initial_))
      for (const Batch& batch : cell_batches(*space.mesh))
        collector.add(*initial_, batch, [&](std::int32_t) { return &*initial_; });
  } else if (fixed_.size() > 1 || (!fixed_.empty() && may_jump_in_space(fixed_.front().value))) {
    const FixedNodes fixed = fix_nodes(fixed_, space);
    const auto formula_at = [&](std::int32_t node) -> const Expression* {
      const auto found = std::lower_bound(fixed.nodes.begin(), fixed.nodes.end(), node);
      if (found == fixed.nodes.end() || *found != node) return nullptr;
      return &fixed_[fixed.entries[found - fixed.nodes.begin()]].value;
    };
    for (const FixedValue& entry : fixed_)
      for (const Batch& batch : batches_of(*space.mesh, entry.groups)) collector.add(entry.value, batch, formula_at);
  }
  sizes_ = collector.sizes();
  return sizes_;
}

}  // namespace lobatto
