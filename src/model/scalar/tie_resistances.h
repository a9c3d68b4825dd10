#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/forms/patch.h"
#include "model/scalar/spaces.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// Links the hanging nodes and those of the model's ties, and returns the jump of each tie that has a resistance.
/// Collective.
std::vector<std::shared_ptr<const LinkMatrix>> tie_unknowns(const ScalarModel& model, Dofs& dofs);

/// The integral of scale [v] [u] / R over the ties that have a resistance R. Collective.
class TieResistances {
 public:
  /// The spaces must outlive this.
  explicit TieResistances(const ScalarSpaces& spaces);

  /// The form's Dofs must be those of a level. `factors`, if there are any, multiply the ties' integrals.
  void add_to(Form& form, int points, double scale, std::span<const double> factors = {}) const;
  void clear() { patches_.clear(); }

 private:
  const ScalarSpaces* spaces_;
  std::vector<std::vector<Patch>> patches_;  ///< [tie]
};

/// Those terms, softened for a preconditioner as SoftContacts does for inner faces. A tie has one factor s², and P
/// moves only its slaves. All methods are collective.
class SoftTies {
 public:
  /// `metrics` must already be multiplied by `scale`.
  SoftTies(const ScalarSpaces& spaces, const ScalarSpaces::Level& fine, const CellMetrics& metrics, double scale);

  void add_parts(Form& form, int points) const { terms_.add_to(form, points, scale_, factors_); }
  /// Wraps the preconditioner B as P B Pᵀ.
  std::unique_ptr<Preconditioner> adapt(std::unique_ptr<Preconditioner> inner) const;

 private:
  const ScalarSpaces::Level* fine_;
  TieResistances terms_;
  double scale_;
  std::vector<double> factors_;  ///< [tie]
};

/// Throws an Error on every rank if such a resistance is not positive at some point of a rule.
void check_tie_resistances(const ScalarModel& model, int points);

}  // namespace lobatto
