#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mesh/geometry/vectors.h"
#include "model/fields/field.h"
#include "model/sampling/entity_index.h"

// Heat flows and reactions are summed alike: a heat flow is a force with one component.
namespace lobatto {

/// One point's entries of an array that is [point][component].
inline Point vector_at(std::span<const double> values, std::size_t point, int components) {
  Point vector{};
  std::copy_n(&values[point * components], components, vector.begin());
  return vector;
}

/// What moments are taken about.
struct Pivot {
  Point at{};
  bool forces_move = false;  ///< forces act at the displaced positions

  Point lever(const Point& place, const Point& displacement) const {
    return plus_scaled(difference(place, at), forces_move ? 1 : 0, displacement);
  }
};

/// A sum of forces, and of their moments about a pivot.
struct Resultant {
  Point force{};
  Point moment{};

  void add(const Point& part, const Point& lever) { *this += {part, cross(lever, part)}; }
  Resultant& operator+=(const Resultant& other) {
    force = plus_scaled(force, 1, other.force);
    moment = plus_scaled(moment, 1, other.moment);
    return *this;
  }
};

/// Adds an entity's resultant to the totals of the reports that include the entity.
inline void credit_reports(std::span<const EntityIndex::Entry> reports, const Resultant& resultant,
                           std::span<Resultant> totals) {
  for (const EntityIndex::Entry& report : reports) totals[report.list] += resultant;
}

/// Sums each report's total over the ranks, in one message. Collective.
inline void sum_over_ranks(const Communicator& communicator, std::span<Resultant> totals) {
  constexpr std::size_t width = sizeof(Resultant) / sizeof(double);
  communicator.reduce(std::span(reinterpret_cast<double*>(totals.data()), width * totals.size()), MPI_SUM);
}

/// The solution at the quadrature points of one face, seen from the cell through which the face is named.
struct FaceState {
  Entity face;
  CellState cell;
  std::span<const Point> positions;         ///< from the face's own map, like the operator's loads
  std::span<const Point> normals;           ///< of length 1, out of the cell; given only with the gradients
  std::span<const double> remainders = {};  ///< [point][component]: what rounding has left out of the values, if known

  double remainder(std::size_t entry) const { return remainders.empty() ? 0 : remainders[entry]; }
};

}  // namespace lobatto
