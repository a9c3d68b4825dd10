// What a material's expressions say of the heat that a point stores, loses and makes.
#pragma once

#include "kernels/laws/coefficients.h"
#include "kernels/laws/temperature_integral.h"

namespace lobatto::kernels {

/// The columns of the table for cells.
enum CellColumn {
  cell_reaction,
  cell_source,
  cell_density,
  cell_specific_heat,
  cell_shift,  ///< the rate at which heat is stored is this times what has been stored since the step's start
  cell_datum,
  cell_knots,        ///< a NumberList of rises, for the integral of rho c; empty if that does not depend on T
  cell_transitions,  ///< a NumberList of rises: both ends of each steep change in K
  cell_blur,         ///< they are averaged over this much more on either side
  cell_latent_heat,  ///< per mass; 0 if these terms have none
  cell_solidus,      ///< the rise at which it starts to melt
  cell_liquidus,
  // Only the laws of carried_heat.h read the columns from here up to the conductivity.
  cell_velocity,                          ///< x, y and z
  cell_mid_velocity = cell_velocity + 3,  ///< the same at the middle of the stage, where density and specific heat are
  cell_present_density = cell_mid_velocity + 3,  ///< at the stage's own time
  cell_present_specific_heat,
  cell_jumps,            ///< a NumberList of temperatures: both ends of a window around each jump of K, rho or c
  cell_kinks,            ///< the same for the jumps and kinks of K
  cell_varies_in_space,  ///< 1 if K does
  cell_conductivity      ///< a scalar, or the upper triangle
};

LOBATTO_HD bool has_knots(const ExpressionRow& material) { return NumberList(material.code(cell_knots)).size() > 0; }

/// The integral of rho c over the rise, from `start` to `rise`; NaN if either factor is not positive on the way.
LOBATTO_HD double sensible_heat(const ExpressionRow& material, double start, double rise) {
  const double datum = material.constant(cell_datum);
  const auto capacity = [&](double at) {
    const double density = material.value(cell_density, datum + at);
    const double specific_heat = material.value(cell_specific_heat, datum + at);
    return density > 0 && specific_heat > 0 ? density * specific_heat : sqrt(-1.0);
  };
  const NumberList knots(material.code(cell_knots));
  if (knots.size() == 0 || !(fabs(rise - start) < 1e300)) return (rise - start) * capacity(rise);
  return (rise < start ? -1 : 1) * integral_between(capacity, smaller(start, rise), larger(start, rise), knots);
}

LOBATTO_HD bool melts(const ExpressionRow& material) { return material.constant(cell_latent_heat) != 0; }

/// The latent heat per volume. It takes the mean of the densities at both ends of the melting range.
LOBATTO_HD double latent_heat(const ExpressionRow& material, int density = cell_density) {
  const double datum = material.constant(cell_datum);
  return material.constant(cell_latent_heat) / 2 *
         (material.value(density, datum + material.constant(cell_solidus)) +
          material.value(density, datum + material.constant(cell_liquidus)));
}

/// It rises linearly over the melting range.
LOBATTO_HD Sloped liquid_fraction(double solidus, double liquidus, double temperature) {
  if (temperature < solidus || temperature > liquidus) return temperature < solidus ? 0 : 1;
  return (Sloped::variable(temperature, 0) - solidus) / Sloped(liquidus - solidus);
}

/// How much the liquid fraction grows from `start` to `rise`.
LOBATTO_HD Sloped melted_fraction(const ExpressionRow& material, double start, double rise) {
  const double solidus = material.constant(cell_solidus), liquidus = material.constant(cell_liquidus);
  return liquid_fraction(solidus, liquidus, rise) - liquid_fraction(solidus, liquidus, start).value;
}

/// The change in the enthalpy per volume from `start` to `rise`.
LOBATTO_HD double stored_heat(const ExpressionRow& material, double start, double rise) {
  const double sensible = sensible_heat(material, start, rise);
  return melts(material) ? sensible + latent_heat(material) * melted_fraction(material, start, rise).value : sensible;
}

/// A slope for a preconditioner: the true one, unless that has fallen far below the plain one.
LOBATTO_HD double positive_slope(double slope, double plain) { return larger(slope, plain / 10); }

/// The heat that is stored or lost, less the source, at one temperature.
struct HeatSink {
  LOBATTO_HD HeatSink(const ExpressionRow& material, double rise, double start)
      : temperature(material.constant(cell_datum) + rise) {
    const Sloped reaction = material(cell_reaction, temperature);
    const double shift = material.constant(cell_shift);
    const double density = shift == 0 ? 0 : material.value(cell_density, temperature);
    const double capacity = shift == 0 ? 0 : density * material.value(cell_specific_heat, temperature);
    rate = reaction * Sloped::variable(temperature, 0) - material(cell_source, temperature);
    if (shift != 0)
      rate.value += shift * (has_knots(material) ? sensible_heat(material, start, rise) : (rise - start) * capacity);
    if (shift != 0 && melts(material))
      rate = rate + shift * latent_heat(material) * melted_fraction(material, start, rise);
    rate.derivative[0] += shift * capacity;
    plain_slope = shift * capacity + reaction.value;
    valid = reaction.value >= 0 && (shift == 0 || (density > 0 && capacity > 0));
  }

  LOBATTO_HD double safe_slope() const { return positive_slope(rate.derivative[0], plain_slope); }

  double temperature;
  Sloped rate;         ///< per volume
  double plain_slope;  ///< its slope if no coefficient had one
  bool valid;
};

}  // namespace lobatto::kernels
