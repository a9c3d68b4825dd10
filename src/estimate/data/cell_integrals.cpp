#include "estimate/data/cell_integrals.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "kernels/frame.h"
#include "mesh/geometry/vectors.h"
#include "results/extremes/cube_interpolant.h"

namespace lobatto {
namespace {

Shape cube_shape(Shape shape) {
  return std::array{Shape::point, Shape::line, Shape::quadrilateral, Shape::hexahedron}[dimension_of(shape)];
}

std::vector<Point> cube_nodes_in(Shape shape, int order) {
  std::vector<Point> points = lagrange_element(cube_shape(shape), order).nodes();
  for (Point& point : points) point = from_cube(shape, point);
  return points;
}

Point point_in_box(const BoundingBox& box, const Point& part) {
  Point at{};
  for (int axis = 0; axis < 3; ++axis) at[axis] = box.lower[axis] + part[axis] * (box.upper[axis] - box.lower[axis]);
  return at;
}

}  // namespace

void FormulaIntegrals::add(double weight, const Point& origin, const Point& offset, double value) {
  if (!std::isfinite(value)) return;
  measure += weight;
  sum += weight * value;
  magnitude += weight * std::abs(value);
  square += weight * value * value;
  inverse += weight / value;
  position = plus_scaled(position, weight, offset);
  moment = plus_scaled(moment, weight * value, offset);
  if (value < range.low) at_low = plus_scaled(origin, 1, offset);
  if (value > range.high) at_high = plus_scaled(origin, 1, offset);
  range = {std::min(range.low, value), std::max(range.high, value)};
}

Point FormulaIntegrals::dipole() const { return plus_scaled(moment, -mean(), position); }

double FormulaIntegrals::concentrated_measure() const {
  const double background = mean() < range.middle() ? range.low : range.high;
  const double first = sum - background * measure, second = square - background * (sum + first);
  return second > 0 && first != 0 ? std::min(first * first / second, measure) : measure;
}

BoundingBox open_box(BoundingBox box) {
  for (int axis = 0; axis < 3; ++axis) {
    const double width = box.upper[axis] - box.lower[axis];
    const double rounding = 16 * std::numeric_limits<double>::epsilon() * std::abs(box.upper[axis]);
    const double margin = std::min(1e-8 * width + rounding, width / 2);
    box.lower[axis] += margin;
    box.upper[axis] -= margin;
  }
  return box;
}

Quadrature nodal_rule(Shape shape, int degree) {
  const Element& element = lagrange_element(shape, degree);
  const Quadrature exact = quadrature_of_degree(shape, degree);
  const std::vector<double> values = element.tabulate(exact.points).values;
  Quadrature rule{element.nodes(), std::vector<double>(element.size())};
  for (std::size_t i = 0; i < values.size(); ++i)
    rule.weights[i % element.size()] += exact.weights[i / element.size()] * values[i];
  return rule;
}

struct EntityIntegrator::Part {
  BoundingBox in_cube{}, in_space{};
  BoxEnclosure enclosure{};
  double doubt = 0;  ///< the most that a rule could miss; 0 if the formula is smooth
};

EntityIntegrator::EntityIntegrator(Shape shape, int order, Quadrature rule, int count, bool is_axisymmetric)
    : dimension_(dimension_of(shape)),
      is_curved_(order > 1),
      is_axisymmetric_(is_axisymmetric),
      rule_(std::move(rule)),
      at_rule_(shape, order, rule_.points),
      cube_(cube_shape(shape), order),
      at_cube_nodes_(shape, order, cube_nodes_in(shape, order)),
      count_(std::clamp(count, 4, dimension_ == 3 ? 5 : 10)),
      fine_rule_(quadrature_with(cube_shape(shape), count_)),
      coarse_rule_(quadrature_with(cube_shape(shape), 2)) {}

double EntityIntegrator::weight_at(const Point& position) const {
  return is_axisymmetric_ ? kernels::circumference(position[0]) : 1;
}

FormulaIntegrals EntityIntegrator::as_solved(const SpatialFormula& formula, std::span<const Point> nodes) const {
  FormulaIntegrals integrals;
  for (int point = 0; point < rule_.size(); ++point) {
    const Point offset = at_rule_.offset(nodes, point), at = plus_scaled(nodes.front(), 1, offset);
    integrals.add(rule_.weights[point] * at_rule_.jacobian(nodes, point).density() * weight_at(at), nodes.front(),
                  offset, formula(at));
  }
  return integrals;
}

EntityIntegrator::Part EntityIntegrator::part_of(const BoundingBox& in_cube) const {
  std::array<Point, 27> positions{};
  const std::vector<Point>& lattice = lagrange_element(cube_.element().shape(), is_curved_ ? 2 : 1).nodes();
  for (std::size_t i = 0; i < lattice.size(); ++i)
    positions[i] = plus_scaled(origin_, 1, cube_(point_in_box(in_cube, lattice[i])).offset);
  Part part{in_cube, open_box(bounding_box(std::span(positions).first(lattice.size())))};
  part.enclosure = formula_->over(part.in_space);
  if (!part.enclosure.is_rough(count_ - 1)) return part;
  part.doubt =
      std::min(part.enclosure.range.width(), 1e150) * cube_(point_in_box(in_cube, {0.5, 0.5, 0.5})).jacobian.density();
  for (int axis = 0; axis < dimension_; ++axis) part.doubt *= in_cube.upper[axis] - in_cube.lower[axis];
  return part;
}

/// Along the axis that leaves the least doubt, so that a thin layer costs few parts. Long sides are preferred.
std::array<EntityIntegrator::Part, 2> EntityIntegrator::halves_of(const Part& part) const {
  const Point middle = point_in_box(part.in_cube, {0.5, 0.5, 0.5});
  const Jacobian jacobian = cube_(middle).jacobian;
  const double diagonal = length_of(difference(part.in_space.upper, part.in_space.lower));
  std::array<Part, 2> best;
  double least = HUGE_VAL;
  for (int axis = 0; axis < dimension_; ++axis) {
    BoundingBox first = part.in_cube, second = part.in_cube;
    first.upper[axis] = second.lower[axis] = middle[axis];
    const std::array halves{part_of(first), part_of(second)};
    double score = 0;
    for (const Part& half : halves) score += half.doubt * std::log(3 + std::min(half.enclosure.steepness, 1e30));
    score *= 1 - 0.4 * (middle[axis] - first.lower[axis]) * length_of(jacobian.tangents[axis]) / diagonal;
    if (axis > 0 && !(score < least)) continue;
    least = score;
    best = halves;
  }
  return best;
}

/// A lattice could miss a thin layer in every part alike. So where the formula jumps, the points move towards or away
/// from the part's centre, by a low-discrepancy sequence in `number`.
void EntityIntegrator::integrate(const Part& part, int number, FormulaIntegrals& integrals) const {
  constexpr Point steps{0.8191725134, 0.6710436067, 0.5497004779};
  const bool has_jump = part.enclosure.has_jump;
  const Quadrature& rule = has_jump || !(part.enclosure.range.width() > 0) ? coarse_rule_ : fine_rule_;
  double volume = 1;
  Point spread{};
  for (int axis = 0; axis < dimension_; ++axis) {
    volume *= part.in_cube.upper[axis] - part.in_cube.lower[axis];
    spread[axis] = std::fmod(0.5 + number * steps[axis], 1.0) / 2;
  }
  for (int point = 0; point < rule.size(); ++point) {
    Point at = rule.points[point];
    for (int axis = 0; has_jump && axis < dimension_; ++axis)
      at[axis] = 0.5 + std::copysign(spread[axis], at[axis] - 0.5);
    const CellMap::Image image = cube_(point_in_box(part.in_cube, at));
    const Point position = plus_scaled(origin_, 1, image.offset);
    integrals.add(rule.weights[point] * volume * image.jacobian.density() * weight_at(position), origin_, image.offset,
                  (*formula_)(position));
  }
}

ResolvedIntegrals EntityIntegrator::resolved(const SpatialFormula& formula, std::span<const Point> nodes,
                                             int most_halvings) {
  std::vector<Point> cube_nodes(at_cube_nodes_.size());
  for (int node = 0; node < at_cube_nodes_.size(); ++node) cube_nodes[node] = at_cube_nodes_.offset(nodes, node);
  cube_.select(cube_nodes);
  formula_ = &formula;
  origin_ = nodes.front();

  std::vector parts{part_of({{}, reference_cell(cube_.element().shape()).vertices.back()})};
  // What is left of a jump after thirty halvings is negligible. The bounds on a steep formula may start far too wide.
  const double enough = parts.front().enclosure.steepness > count_ ? 0 : 1e-9 * parts.front().doubt;
  for (int halving = 0; halving < most_halvings && parts.front().doubt > enough; ++halving) {
    std::ranges::pop_heap(parts, {}, &Part::doubt);
    const std::array<Part, 2> halves = halves_of(parts.back());
    parts.pop_back();
    for (const Part& half : halves) {
      parts.push_back(half);
      std::ranges::push_heap(parts, {}, &Part::doubt);
    }
  }
  ResolvedIntegrals integrals;
  BoundingBox rough = bounding_box(std::span<const Point>());
  for (int i = 0; i < std::ssize(parts); ++i) {
    integrate(parts[i], i, integrals);
    if (parts[i].doubt > 0) enlarge(rough, parts[i].in_cube.lower, parts[i].in_cube.upper);
  }
  integrals.feature_span = std::abs(std::ranges::max(difference(rough.upper, rough.lower)));
  return integrals;
}

}  // namespace lobatto
