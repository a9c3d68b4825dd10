#pragma once

#include <span>

#include "expression/features/sweep.h"
#include "solvers/time/forcing.h"

namespace lobatto {

/// Tells the time stepper about the jumps, kinks and pulses of a case's expressions in t. Every rank finds the same
/// ones without communication.
class ExpressionForcing final : public Forcing {
 public:
  /// The range of t must be that of the whole run. Throws an Error if an expression changes too fast for any time step
  /// to follow.
  ExpressionForcing(std::span<const Expression> expressions, const VariableRanges& ranges);

  std::optional<double> first_break(double from, double to) const override;
  bool jumps_within(double from, double to) const override;
  bool is_resolved(double from, double to, double tolerance) const override;

 private:
  /// A function of t alone, with its statistics over the run.
  struct TimeFunction {
    Sweep sweep;
    double median = 0;  ///< the baseline from which its pulses rise
    double spread = 0;  ///< the mean of |value - median|
  };

  static TimeFunction measure(const Sweep& sweep, double end);
  static bool resolves(const TimeFunction& function, double from, double to, double tolerance);

  std::vector<Sweep> sweeps_;
  std::vector<TimeFunction> functions_;
};

}  // namespace lobatto
