#include "mesh/cad/order.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lobatto::cad {
namespace {

bool is_close_enough(const Meshing& meshing, double turn, int order) {
  return !meshing.accuracy || 10 * slope_error(turn, order) <= *meshing.accuracy;
}

bool names_solid_degree(const Meshing& meshing) { return meshing.solid_degree.value_or(0) > 0; }

/// A solid whose degree is left open starts at this order. Any other physics may end at it.
int order_of_degree(const Meshing& meshing, int dimension) {
  if (names_solid_degree(meshing)) return std::max(2, meshing.solid_degree.value_or(0));
  if (meshing.solid_degree) return dimension == 3 ? 3 : 4;
  const int highest_automatic = dimension == 3 ? 4 : 6;
  return std::max({2, meshing.degree, meshing.degree_may_rise ? highest_automatic : 0});
}

}  // namespace

double curvature_factor(const Meshing& meshing) {
  // Smaller cells may spare a solid an order above its degree.
  const double usual_turn = 2 * std::numbers::pi / cells_around_circle;
  const bool halves = names_solid_degree(meshing) && !is_close_enough(meshing, usual_turn, order_of_degree(meshing, 3));
  return (halves ? 2 : 1) * std::pow(1.5, meshing.closeness);
}

double slope_error(double turn, int order) {
  // At an even order, the leading error runs along the arc, and so changes nothing.
  return std::pow(turn / order, order) / (order + 1) * (order % 2 == 0 ? turn / 2 : 1);
}

bool needs_straight_cells(const Meshing& meshing) { return meshing.solid_degree == 1 && !meshing.accuracy; }

int order_for(const Meshing& meshing, int dimension, double turn) {
  const int highest = dimension == 3 ? 6 : highest_readable_order;
  int order = order_of_degree(meshing, dimension);
  while (order < highest && !is_close_enough(meshing, turn, order)) ++order;
  return std::min(order + (names_solid_degree(meshing) ? 0 : meshing.closeness), highest);
}

}  // namespace lobatto::cad
