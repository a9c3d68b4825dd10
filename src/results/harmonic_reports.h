#pragma once

#include <optional>
#include <vector>

#include "model/fields/observables.h"

namespace lobatto {

/// A solution that varies as real cos(angle) - imaginary sin(angle), where the loads vary as cos(angle). Both parts
/// must outlive it. Collective.
class Cycle {
 public:
  Cycle(const Solution& real, const Solution& imaginary);

  /// a real + b imaginary.
  Solution combination(double a, double b) const;
  Solution at(double angle) const;
  const Solution& real() const { return *real_; }

  /// The angle within a quarter of a cycle of 0 at which the nodal values are largest.
  double peak_angle() const { return peak_angle_; }
  /// Whether all of them peak together.
  bool is_standing() const { return is_standing_; }

 private:
  const Solution* real_;
  const Solution* imaginary_;
  double peak_angle_;
  bool is_standing_;
};

/// The reports of a harmonic case. One that is linear in the solution varies as amplitude cos(angle + phase). Of any
/// other, the amplitude is its peak over the cycle, and the phase is minus the angle at which it gets there.
class HarmonicReports {
 public:
  struct Values {
    std::vector<ReportValue> amplitudes;  ///< in the case's order; derived reports are left at 0
    std::vector<ReportValue> phases;      ///< likewise, in degrees
  };

  /// As bind_reports.
  HarmonicReports(const Case& input, const Mesh& mesh, const Observables& observables);

  /// Collective.
  Values operator()(const Cycle& cycle) const;

  /// Each amplitude, followed by its phase as NAME_phase unless it is derived.
  std::vector<ReportValue> listed(Values values) const;

 private:
  struct Peaked {
    Reports report;
    bool is_even;  ///< it has the same value for the negative of a solution
  };

  const Case* input_;
  Reports linear_;
  std::vector<std::optional<Peaked>> peaked_;  ///< for each report that is not linear
};

}  // namespace lobatto
