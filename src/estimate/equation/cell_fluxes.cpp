#include "estimate/equation/cell_fluxes.h"

#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {

void Flux::add(double factor, const Flux& other) {
  for (int row = 0; row < 3; ++row) rows[row] = plus_scaled(rows[row], factor, other.rows[row]);
}

double Flux::size() const { return std::hypot(length_of(rows[0]), length_of(rows[1]), length_of(rows[2])); }

Point Flux::through(const Point& normal, EquationKind kind) const {
  if (kind == EquationKind::curl) return cross(rows[0], normal);
  return {dot(rows[0], normal), dot(rows[1], normal), dot(rows[2], normal)};
}

CellFluxes::CellFluxes(const Equation& equation, int block, std::span<const Point> points)
    : equation_(&equation),
      block_(block),
      is_gradient_(std::ranges::count(equation.names().derived_fields,
                                      std::pair(equation.names().flux, FieldRole::gradient)) > 0),
      sampler_(*equation.field(equation.names().flux), equation.evidence().solution.nodal(), block, points),
      fluxes_(points.size()) {}

std::span<const Flux> CellFluxes::operator()(int cell) {
  const double* v = sampler_(cell).data();
  const bool is_tensor_field = equation_->is(EquationKind::solid);
  const std::span<const Point> at = is_gradient_ ? sampler_.solution().positions(0) : std::span<const Point>();
  for (std::size_t point = 0; point < fluxes_.size(); ++point, v += is_tensor_field ? 6 : 3) {
    std::array<Point, 3>& rows = fluxes_[point].rows;
    if (is_tensor_field)
      rows = {Point{v[0], v[3], v[5]}, Point{v[3], v[1], v[4]}, Point{v[5], v[4], v[2]}};
    else
      rows[0] =
          plus_scaled({}, is_gradient_ ? equation_->moduli({block_, cell}, at[point]).modulus : 1, {v[0], v[1], v[2]});
  }
  return fluxes_;
}

}  // namespace lobatto
