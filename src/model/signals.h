#pragma once

#include <span>

#include "expression/features/sweep.h"
#include "solvers/time/forcing.h"

namespace lobatto {

/// The switches, knots and pulses of a case's expressions in t. Every rank finds the same, and none communicates.
class Signals final : public Forcing {
 public:
  /// The range of t is that of the run. Throws an Error if no run could follow one of the expressions.
  Signals(std::span<const Expression> expressions, const VariableRanges& ranges);

  std::optional<double> first_break(double from, double to) const override;
  bool jumps_within(double from, double to) const override;
  bool is_resolved(double from, double to, double tolerance) const override;

 private:
  /// A formula in t alone.
  struct Signal {
    Sweep sweep;
    double median = 0;  ///< over the run: the level that its pulses stand on
    double spread = 0;  ///< its mean distance from that
  };

  static Signal measure(const Sweep& sweep, double end);
  static bool resolves(const Signal& signal, double from, double to, double tolerance);

  std::vector<Sweep> sweeps_;
  std::vector<Signal> signals_;
};

}  // namespace lobatto
