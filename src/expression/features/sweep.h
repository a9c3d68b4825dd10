#pragma once

#include <array>
#include <functional>
#include <vector>

#include "expression/expression.h"
#include "expression/features/interval.h"

namespace lobatto {

/// The ranges of x, y, z, t and T.
using VariableRanges = std::array<Interval, kernels::variable_count>;

enum class Smoothness { smooth, kink, jump };

/// An interval of one variable. On a smooth panel, a few samples show everything that the expression does. A panel with
/// a kink or a jump is as narrow as rounding allows.
struct Panel {
  double from = 0;
  double to = 0;
  Smoothness smoothness = Smoothness::smooth;
  /// The feature's position depends on the other variables, and this panel is where it first or last occurs.
  bool is_limit = false;
};

/// Finds the jumps, kinks and pulses of an expression along one variable, however narrow they are.
///
/// Sampling could miss them. So an interval is halved until interval arithmetic shows that no comparison changes its
/// outcome there, and that no function's argument moves by more than the function's own scale, such as a radian.
class Sweep {
 public:
  /// The range of `variable` itself is not used.
  Sweep(const Expression& expression, kernels::Variable variable, const VariableRanges& ranges);

  /// Calls `visit` with the panels in ascending order, until it returns false.
  void walk(double from, double to, const std::function<bool(const Panel&)>& visit) const;

  /// The expression, with the other variables at the middle of their ranges.
  double value(double at) const;
  /// Whether value() is constant over a smooth panel.
  bool is_flat(const Panel& panel) const;
  const Expression& expression() const { return expression_; }

  /// Whether the expression is a function of the variable alone.
  bool is_univariate() const { return !nodes_.back().has_others; }
  /// Functions of the variable alone that show the expression's features: the expression itself with the other
  /// variables at the middle of their ranges, and its largest subexpressions that depend on no other variable.
  std::vector<Sweep> univariate_parts() const;

 private:
  struct Node {
    kernels::Instruction instruction{};
    std::vector<int> arguments{};  ///< for a choice: the condition, then both branches
    int first = 0;                 ///< the node's code runs from `first` up to `end`
    int end = 0;
    bool has_variable = false;
    bool has_others = false;  ///< the node depends on another variable, whose range has a width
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
