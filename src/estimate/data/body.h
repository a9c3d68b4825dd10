#pragma once

#include "estimate/equation/cell_fluxes.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {

/// The solution in one cell. The energy is that of an isotropic material with this flux.
struct CellResponse {
  double volume = 0;
  double energy = 0;
  Flux mean_flux{};
  std::vector<Flux> weighted{};  ///< at each point, scaled so that their squares add up to the energy
  double resistivity = 0;        ///< the mean of 1 over the modulus
};

/// By a rule with `count` points a direction.
std::vector<CellResponse> responses_in(const Equation& equation, std::span<const Entity> cells, int count);

/// The sizes of a body and of its solution, from a sample of its cells. They turn a missed load into an error.
struct BodyScales {
  /// Collective.
  explicit BodyScales(const Equation& equation);

  /// The most that a unit load of this width changes the unknown, apart from its own neighbourhood.
  double compliance(double width) const;

  int dimension = 0;
  BoundingBox box{};
  double length = 0, thickness = 0;  ///< the longest and the shortest side of the box
  double volume = 0;
  double modulus = 0;   ///< the harmonic mean
  double capacity = 0;  ///< the load per volume that moves the unknown by 1 in the time so far; 0 if it is steady
  double energy = 0;
  double largest = 0, range = 0;  ///< of the unknown
  double leverage = 1;            ///< how much more flux a load makes than if it went straight through, as by bending
  double film = 0;                ///< 1 over the conductance to the surroundings, if nothing is fixed
  bool has_loads = false;         ///< besides fixed values
};

/// The flux per degree of a record `convection` or `radiation`.
double film_coefficient(const Equation& equation, const Value& record, const Point& at);

/// The load per volume that moves the unknown by 1 in the time so far; 0 if it is steady.
double capacity_at(const Equation& equation, const Entity& cell, const Point& at);

/// About the length, area or volume of some groups, revolved if the mesh is. Collective.
double measure_of_groups(const Mesh& mesh, const GroupNames& names, int highest_dimension);

}  // namespace lobatto
