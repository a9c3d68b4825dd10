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
  cell_conductivity  ///< a scalar, or the upper triangle
};

LOBATTO_HD bool has_knots(const ExpressionRow& material) { return NumberList(material.code(cell_knots)).size() > 0; }

/// The integral of rho c over the rise, from `start` to `rise`; NaN if either factor is not positive on the way.
LOBATTO_HD double stored_heat(const ExpressionRow& material, double start, double rise) {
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
      rate.value += shift * (has_knots(material) ? stored_heat(material, start, rise) : (rise - start) * capacity);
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
