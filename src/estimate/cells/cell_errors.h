#pragma once

#include <vector>

#include "model/fields/observables.h"

namespace lobatto {

/// A solution in one cell, and its error there. An energy is the integral of the flux times the gradient: twice the
/// strain energy of a solid.
struct CellError {
  double volume;  ///< of the revolution, on an axisymmetric mesh
  double energy;
  double error;  ///< the energy of the error
  /// About the factor by which one more degree would multiply `error`, from 0 to 1. It is under 0.1 where the solution
  /// is smooth and resolved, and over 0.25 at a singularity. At degree 1 it is always 0.
  double decay;
  double flux_error;      ///< its length, at the cell's corners
  double gradient_error;  ///< the same for the gradient, as a fraction of the cell's own, and at most 1
  double value_error;     ///< that of the unknown itself, between the nodes, without what other cells cause
};

struct CellErrors {
  std::vector<std::vector<CellError>> cells;  ///< [block][cell]

  // The rest is for the whole mesh, and the same on every rank.
  double volume = 0, energy = 0, error = 0;
  double diameter = 0;
  /// The least and the greatest nodal value of each component; 0 for edge elements.
  Point lowest{}, highest{};
  /// Root mean squares. They are kept well above the noise of a body that expands freely, or only moves.
  double flux_scale = 0, energy_scale = 0;
  double relative_error = 0;  ///< `error` over `energy`, with the same care

  const CellError& operator[](const Entity& entity) const { return cells[entity.block][entity.cell]; }
};

/// Compares the flux and the gradient of the cells that meet at each of smooth_vertices(). The observables must have a
/// flux. Collective, and throws on every rank.
CellErrors measure_cell_errors(const Space& vertices, const Observables& observables, const Solution& solution);

}  // namespace lobatto
