#pragma once

#include <array>
#include <functional>
#include <vector>

#include "expression/expression.h"
#include "expression/features/interval.h"

namespace lobatto {

/// What x, y, z, t and T may be.
using VariableRanges = std::array<Interval, kernels::variable_count>;

enum class Smoothness { smooth, kink, jump };

/// A stretch of one variable. A smooth one hides no feature from a few samples; the others are as narrow as rounding.
struct Panel {
  double from = 0;
  double to = 0;
  Smoothness smoothness = Smoothness::smooth;
  /// Where the feature lies depends on the other variables, and this is where it first or last occurs.
  bool is_limit = false;
};

/// Finds the jumps, kinks and narrow pulses of an expression along one variable, however narrow they are.
///
/// Sampling cannot do that, so a stretch is halved until interval arithmetic shows that no comparison changes its
/// outcome in it, and that no function's argument moves by more than the function's own scale, such as a radian.
class Sweep {
 public:
  /// The range of `variable` itself is not used.
  Sweep(const Expression& expression, kernels::Variable variable, const VariableRanges& ranges);

  /// Calls `visit` with the panels in ascending order, until it returns false.
  void walk(double from, double to, const std::function<bool(const Panel&)>& visit) const;

  /// The expression, with the other variables at the middle of their ranges.
  double value(double at) const;
  /// Whether that is constant over a smooth panel.
  bool is_flat(const Panel& panel) const;
  const Expression& expression() const { return expression_; }

  /// Whether it is a function of the variable alone.
  bool is_signal() const { return !nodes_.back().has_others; }
  /// Such functions that show what it does: its largest parts that are, and itself at the middle of the other ranges.
  std::vector<Sweep> signals() const;

 private:
  struct Node {
    kernels::Instruction instruction{};
    std::vector<int> arguments{};  ///< of a choice: the condition, then both branches
    int first = 0;                 ///< its code is from here up to `end`
    int end = 0;
    bool has_variable = false;
    bool has_others = false;  ///< it depends on another variable, whose range has a width
  };
  class Enclosure;
  struct Walk;

  /// Adds the nodes of the code from `first` up to `end`, and returns the last.
  int add_nodes(int first, int end);
  bool halve(double from, double to, Walk& walk) const;

  Expression expression_;
  kernels::Variable variable_;
  VariableRanges ranges_;
  std::vector<Node> nodes_;  ///< each after its arguments
};

}  // namespace lobatto
