#include "estimate/cells/cell_modes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "basis/jacobi.h"
#include "basis/modes.h"
#include "basis/quadrature.h"
#include "model/sampling/lane_products.h"

namespace lobatto {
namespace {

/// [mode][point], times the points' weights.
std::vector<std::vector<double>> weighted_modes(Shape shape, int degree, const Quadrature& rule) {
  std::vector<std::vector<double>> table;
  std::vector<Jet> modes;
  for (int point = 0; point < rule.size(); ++point) {
    if (shape == Shape::line) {
      modes.clear();
      JacobiSequence<double> legendre(0, 0, 2 * rule.points[point][0] - 1);
      for (int n = 0; n <= degree; ++n, legendre.advance()) modes.push_back({legendre.value() * std::sqrt(2 * n + 1)});
    } else {
      evaluate_modes(shape, degree, rule.points[point], modes);
    }
    table.resize(modes.size());
    for (std::size_t mode = 0; mode < modes.size(); ++mode)
      table[mode].push_back(modes[mode].value * rule.weights[point]);
  }
  return table;
}

/// The bases of all degrees are made of the same functions, but not in the same order.
bool is_among(const std::vector<double>& mode, const std::vector<std::vector<double>>& others) {
  return std::ranges::any_of(others, [&](const std::vector<double>& other) {
    return std::ranges::equal(mode, other, [](double a, double b) { return std::abs(a - b) < 1e-12; });
  });
}

}  // namespace

int first_line_axis(Shape shape) {
  if (is_tensor(shape)) return 0;
  return shape == Shape::prism ? 2 : dimension_of(shape);
}

CellModes::CellModes(Shape shape, int degree) : passes_(is_tensor(shape) ? dimension_of(shape) : 1) {
  const int own_degree = first_line_axis(shape) < dimension_of(shape) ? degree : std::max(1, degree - 1);
  const int low_degree = std::max(0, degree - 2);
  element_ = &lagrange_element(shape, own_degree);
  const Shape factor = is_tensor(shape) ? Shape::line : shape;
  const Quadrature rule = quadrature_with(factor, own_degree + 2);
  reference_volume_ = std::accumulate(rule.weights.begin(), rule.weights.end(), 0.0);

  const std::vector<std::vector<double>> modes = weighted_modes(factor, own_degree, rule);
  const std::vector<double> basis = lagrange_element(factor, own_degree).tabulate(rule.points).values;
  order_ = modes.size();
  matrix_.resize(order_ * order_);
  for (std::size_t mode = 0; mode < order_; ++mode)
    for (std::size_t point = 0; point < rule.points.size(); ++point) {
      const double weight = modes[mode][point] / std::sqrt(reference_volume_);
      for (std::size_t node = 0; node < order_; ++node)
        matrix_[mode * order_ + node] += weight * basis[point * order_ + node];
    }

  // A bit for each line axis along which the mode has a higher degree.
  const auto axes_above = [&](int mode, int limit) {
    unsigned axes = 0;
    for (int axis = first_line_axis(shape); axis < dimension_of(shape); ++axis, mode /= own_degree + 1)
      if (mode % (own_degree + 1) > limit) axes |= 1U << axis;
    return axes;
  };
  std::vector<Band> bands(element_->size(), Band::low);
  for (const auto& [band, limit] : {std::pair(Band::middle, degree - 4), std::pair(Band::top, low_degree)}) {
    if (limit < 0) continue;
    const std::vector<std::vector<double>> lower = weighted_modes(factor, limit, rule);
    for (int mode = 0; mode < element_->size(); ++mode)
      if (is_tensor(shape) ? axes_above(mode, limit) != 0 : !is_among(modes[mode], lower)) bands[mode] = band;
  }
  for (int mode = 0; mode < element_->size(); ++mode) add_mode(mode, bands[mode], axes_above(mode, low_degree));
}

void CellModes::add_mode(int mode, Band band, unsigned top_axes) {
  auto set = std::ranges::find_if(sets_, [&](const Set& one) { return one.band == band && one.top_axes == top_axes; });
  if (set == sets_.end()) set = sets_.insert(set, {band, {}, top_axes});
  set->modes.push_back(mode);
}

/// Each pass turns the slowest index into the fastest.
void CellModes::transform(std::vector<Lanes>& numbers, std::vector<Lanes>& scratch) const {
  scratch.resize(numbers.size());
  for (int pass = 0; pass < passes_; ++pass) {
    multiply({.matrix = matrix_.data(),
              .rows = order_,
              .depth = order_,
              .columns = numbers.size() / order_,
              .matrix_row_stride = order_,
              .matrix_depth_stride = 1,
              .out_row_stride = 1,
              .out_column_stride = order_},
             numbers.data(), scratch.data());
    numbers.swap(scratch);
  }
}

}  // namespace lobatto
