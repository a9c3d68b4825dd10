// What the solve has missed of one formula, as a change of the loads or of the coefficients.
#pragma once

#include <utility>
#include <vector>

#include "estimate/data/body.h"
#include "estimate/data/survey.h"

namespace lobatto {

/// The changes that a missed load makes close to itself.
struct NearField {
  double unknown = 0;
  double flux = 0;
};

/// All but `shares` is the same on every rank.
struct Disturbance {
  double load = 0;          ///< the missed load, less what cancels among neighbours
  double seen_load = 0;     ///< the formula's whole load as the solve has it
  double width = HUGE_VAL;  ///< of the narrowest feature
  double near_energy = 0;
  NearField at_peak{};                 ///< where the load is highest, as far as the solve has not seen its like
  std::vector<NearField> at_probes{};  ///< for each answer

  /// The changes of the energy, as fractions of it, by coefficients that are in truth softer or stiffer.
  double softening = 0, stiffening = 0;
  /// By how many times the extremes of the gradient and of the flux may exceed those that the solve has seen.
  double gradient_excess = 0, flux_excess = 0;

  std::vector<std::pair<Entity, double>> shares{};  ///< this rank's; over all ranks they add up to 1

  /// For the mean over time.
  void add(double weight, const Disturbance& other);
};

/// Collective.
Disturbance disturbance_of(const DataFormula& formula, const Survey& survey, const Equation& equation,
                           const BodyScales& body);

}  // namespace lobatto
