#include "model/fields/solution_sampler.h"

#include <algorithm>

#include "basis/nedelec.h"
#include "kernels/oriented.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// Returns whether the Jacobian is conditioned well enough for its inverse to be used.
bool invert(const Jacobian& jacobian, std::array<Point, 3>& inverse) {
  constexpr double worst_condition = 1e12;
  const auto squared = [](const std::array<Point, 3>& rows) {
    return dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2]);
  };
  inverse = jacobian.inverse();
  return squared(jacobian.tangents) * squared(inverse) < worst_condition * worst_condition;
}

}  // namespace

bool is_singular(const Jacobian& jacobian) {
  std::array<Point, 3> inverse{};
  return !invert(jacobian, inverse);
}

SolutionSampler::SolutionSampler(const NodalValues& solution, int block, std::span<const Point> points,
                                 const MaterialFormulas* formulas)
    : solution_(solution),
      block_(block),
      dimension_(solution.space->mesh->dimension),
      interpolation_(lagrange_element(solution.space->mesh->blocks[block].shape, solution.space->degree), points),
      map_(cells_of(*solution.space->mesh, block), points),
      nodal_(lagrange_element(solution.space->mesh->blocks[block].shape, solution.space->degree).size()),
      scratch_(3 * points.size()),
      values_(points.size() * solution.components),
      gradients_(values_.size()) {
  if (formulas && formulas->any_may_jump()) own_side_.emplace(*formulas, *solution.space->mesh, block, points);
}

void SolutionSampler::gather(int cell, int component) {
  if (solution_.edges) return gather_edges(cell, component);
  const std::int32_t* nodes = &solution_.space->cell_nodes[block_][cell * nodal_.size()];
  const std::size_t stride = solution_.components;
  for (std::size_t node = 0; node < nodal_.size(); ++node)
    nodal_[node] = solution_.values[nodes[node] * stride + component];
}

/// Adds the remainders relative to the first node's, because `nodal_` is relative to the first node's value.
void SolutionSampler::add_remainders(int cell, int component) {
  const std::int32_t* nodes = &solution_.space->cell_nodes[block_][cell * nodal_.size()];
  const std::size_t stride = solution_.components;
  const double* remainders = &solution_.remainders[component];
  for (std::size_t node = 0; node < nodal_.size(); ++node)
    nodal_[node] += remainders[nodes[node] * stride] - remainders[nodes[0] * stride];
}

/// Converts edge unknowns to nodal values: each reference component lies in the Lagrange space of the same degree.
void SolutionSampler::gather_edges(int cell, int component) {
  const Space& edges = *solution_.edges;
  const NedelecElement& element = nedelec_element(edges.mesh->blocks[block_].shape, edges.degree);
  const std::int32_t* entries = &edges.cell_nodes[block_][static_cast<std::size_t>(cell) * element.size()];
  std::fill(nodal_.begin(), nodal_.end(), 0.0);
  for (int unknown = 0; unknown < element.size(); ++unknown) {
    const double integral = kernels::gather_entry<kernels::Lookup::oriented>(
        entries[unknown], [&](int node) { return solution_.values[node]; });
    for (const NedelecElement::NodalValue& term : element.function(unknown))
      if (term.component == component) nodal_[term.node] += integral * term.value;
  }
}

/// The map's second derivatives are left out of the gradients: they are symmetric, and so have no curl.
void SolutionSampler::map_covariantly() {
  for (std::size_t first = 0; first < values_.size(); first += 3) {
    const std::array<Point, 3>& inverse = inverses_[first / 3 % inverses_.size()];
    Point value{};
    std::array<Point, 3> gradient{};
    for (int axis = 0; axis < 3; ++axis) {
      value = plus_scaled(value, values_[first + axis], inverse[axis]);
      for (int i = 0; i < 3; ++i) gradient[i] = plus_scaled(gradient[i], inverse[axis][i], gradients_[first + axis]);
    }
    std::copy(value.begin(), value.end(), &values_[first]);
    std::copy(gradient.begin(), gradient.end(), &gradients_[first]);
  }
}

void SolutionSampler::interpolate_values(int component) {
  if (solution_.components == 1) return interpolation_.values(nodal_, values_);
  const std::size_t count = interpolation_.size();
  interpolation_.values(nodal_, std::span(scratch_).first(count));
  for (std::size_t point = 0; point < count; ++point)
    values_[point * solution_.components + component] = scratch_[point];
}

void SolutionSampler::interpolate_gradients(int cell, int component) {
  const std::size_t count = interpolation_.size();
  const double level = nodal_.front();  // subtracted, since a large offset would only add rounding
  for (double& value : nodal_) value -= level;
  if (!solution_.remainders.empty()) add_remainders(cell, component);
  interpolation_.derivatives(nodal_, std::span(scratch_).first(dimension_ * count));
  const std::size_t step = inverses_.size() == 1 ? 0 : 1;
  for (std::size_t point = 0; point < count; ++point) {
    const std::array<Point, 3>& inverse = inverses_[point * step];
    Point gradient{};
    for (int axis = 0; axis < dimension_; ++axis)
      for (int i = 0; i < 3; ++i) gradient[i] += scratch_[axis * count + point] * inverse[axis][i];
    gradients_[point * solution_.components + component] = gradient;
  }
}

CellState SolutionSampler::values(int cell) {
  if (solution_.edges) return values_and_gradients(cell);
  for (int component = 0; component < solution_.components; ++component) {
    gather(cell, component);
    interpolate_values(component);
  }
  return {block_, cell, values_, {}, {}, solution_.time};
}

/// Computes values and gradients, and returns whether the map is regular at all points. At singular points the
/// gradients are 0.
bool SolutionSampler::differentiate(int cell) {
  const std::span<const Jacobian> jacobians = map_.jacobians(cell);
  inverses_.resize(jacobians.size());
  bool is_regular = true;
  for (std::size_t point = 0; point < jacobians.size(); ++point) {
    if (invert(jacobians[point], inverses_[point])) continue;
    inverses_[point] = {};
    is_regular = false;
  }
  for (int component = 0; component < solution_.components; ++component) {
    gather(cell, component);
    interpolate_values(component);
    interpolate_gradients(cell, component);
  }
  if (solution_.edges) map_covariantly();
  return is_regular;
}

void SolutionSampler::extrapolate_to_singular_points(int cell) {
  const Point centre = reference_centre(solution_.space->mesh->blocks[block_].shape);
  const std::size_t n = solution_.components;
  for (std::size_t point = 0; point < inverses_.size(); ++point) {
    if (inverses_[point] != std::array<Point, 3>{}) continue;
    const Point& at = map_.points()[point];
    const Point inward = difference(centre, at);
    const std::array inner{plus_scaled(at, singular_margin, inward), plus_scaled(at, 2 * singular_margin, inward)};
    SolutionSampler inside(solution_, block_, inner);
    inside.differentiate(cell);
    for (std::size_t i = 0; i < n; ++i) {
      const Point& near = inside.gradients_[i];
      gradients_[point * n + i] = plus_scaled(near, 1, difference(near, inside.gradients_[n + i]));
      if (solution_.edges) values_[point * n + i] = 2 * inside.values_[i] - inside.values_[n + i];
    }
  }
}

CellState SolutionSampler::values_and_gradients(int cell) {
  if (!differentiate(cell)) extrapolate_to_singular_points(cell);
  std::span<const Point> positions = map_.positions(cell);
  if (own_side_) positions = (*own_side_)(cell, positions, solution_.time, values_);
  return {block_, cell, values_, gradients_, positions, solution_.time};
}

}  // namespace lobatto
