#include "mesh/geometry/cell_map.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "basis/dense.h"
#include "basis/lebesgue.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// Monomials are the quickest basis to evaluate, and up to this order they lose few digits.
constexpr int highest_monomial = 3;

/// How many of the leading reference coordinates have a sum of at most 1.
int summed_axes(Shape shape) {
  return shape == Shape::tetrahedron ? 3 : shape == Shape::triangle || shape == Shape::prism ? 2 : 0;
}

using Powers = std::array<int, 3>;

/// Those that span the element; none where they do not serve.
std::vector<Powers> monomials_of(Shape shape, int order) {
  if (order > highest_monomial || shape == Shape::pyramid) return {};
  const int dimension = dimension_of(shape);
  const int summed = summed_axes(shape);
  std::vector<Powers> monomials;
  for (int k = 0; k <= (dimension > 2 ? order : 0); ++k)
    for (int j = 0; j <= (dimension > 1 ? order : 0); ++j)
      for (int i = 0; i <= order; ++i)
        if (summed == 0 || i + j + (summed == 3 ? k : 0) <= order) monomials.push_back({i, j, k});
  return monomials;
}

}  // namespace

Point clamped_to_cell(Shape shape, Point at) {
  for (double& coordinate : at) coordinate = std::max(coordinate, 0.0);
  const int summed = summed_axes(shape);
  double sum = 0;
  for (int i = 0; i < summed; ++i) sum += at[i];
  for (int i = 0; i < summed && sum > 1; ++i) at[i] /= sum;
  for (int i = summed; i < 3; ++i) at[i] = std::min(at[i], 1.0);
  if (shape == Shape::pyramid)
    for (int i = 0; i < 2; ++i) at[i] = std::min(at[i], 1 - at[2]);
  return at;
}

struct CellMap::Tables {
  Shape shape;
  int dimension;
  const Element& element;
  Point centre;
  Tabulation at_centre;
  double lebesgue;
  std::vector<Powers> monomials;            ///< of the reference coordinates less the centre's
  std::vector<dense::Row> to_coefficients;  ///< [monomial][node]

  Tables(Shape cell_shape, int order)
      : shape(cell_shape),
        dimension(dimension_of(shape)),
        element(lagrange_element(shape, order)),
        centre(reference_centre(shape)),
        at_centre(element.tabulate({&centre, 1})),
        lebesgue(lebesgue_bound(element)),
        monomials(monomials_of(shape, order)) {
    if (monomials.empty()) return;
    std::vector<dense::Row> vandermonde;
    for (const Point& node : element.nodes()) {
      const Point at = difference(node, centre);
      dense::Row& row = vandermonde.emplace_back();
      for (const auto& [i, j, k] : monomials)
        row.push_back(std::pow(at[0], i) * std::pow(at[1], j) * std::pow(at[2], k));
    }
    to_coefficients = dense::inverse(std::move(vandermonde));
  }
};

const CellMap::Tables& CellMap::tables_for(Shape shape, int order) {
  static std::mutex mutex;
  static std::map<std::pair<Shape, int>, Tables> tables;
  const std::lock_guard lock(mutex);
  return tables.try_emplace({shape, order}, shape, order).first->second;
}

CellMap::CellMap(Shape shape, int order)
    : tables_(&tables_for(shape, order)), bends_(element().size()), coefficients_(tables_->monomials.size()) {}

const Element& CellMap::element() const { return tables_->element; }

double CellMap::bend() const { return std::max({slack_[0], slack_[1], slack_[2]}); }

Point CellMap::affine_part(const Point& reference) const {
  Point offset = fit_.offset;
  for (int axis = 0; axis < 3; ++axis)
    offset = plus_scaled(offset, reference[axis] - tables_->centre[axis], fit_.jacobian.tangents[axis]);
  return offset;
}

void CellMap::fit(std::span<const Point> nodes) {
  const Tabulation& table = tables_->at_centre;
  Image fit{{}, {tables_->dimension}};
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const Point offset = bends_[node] = difference(nodes[node], nodes[0]);
    fit.offset = plus_scaled(fit.offset, table.values[node], offset);
    for (int axis = 0; axis < tables_->dimension; ++axis) {
      Point& tangent = fit.jacobian.tangents[axis];
      tangent = plus_scaled(tangent, table.derivatives[axis * nodes.size() + node], offset);
    }
  }
  fit_ = fit;
  const std::vector<Point>& references = element().nodes();
  for (std::size_t node = 0; node < nodes.size(); ++node)
    bends_[node] = difference(bends_[node], affine_part(references[node]));
}

BoundingBox CellMap::bounds(std::span<const Point> nodes) {
  if (tables_->lebesgue == 1) return bounding_box(nodes);
  fit(nodes);
  const std::vector<Point>& vertices = reference_cell(tables_->shape).vertices;
  std::array<Point, 8> corners{};
  for (std::size_t i = 0; i < vertices.size(); ++i) corners[i] = affine_part(vertices[i]);
  BoundingBox box = bounding_box(std::span(corners).first(vertices.size()));
  const auto [least, most] = bounding_box(bends_);
  for (int i = 0; i < 3; ++i) {
    const double middle = nodes[0][i] + (least[i] + most[i]) / 2;
    const double spread = tables_->lebesgue * (most[i] - least[i]) / 2;
    box.lower[i] += middle - spread;
    box.upper[i] += middle + spread;
  }
  return box;
}

void CellMap::select(std::span<const Point> nodes) {
  constexpr double rounding = 1e-14;
  fit(nodes);
  inverse_ = fit_.jacobian.inverse();
  Point slack{};
  double squared_bend = 0;
  for (const Point& bend : bends_) {
    squared_bend = std::max(squared_bend, dot(bend, bend));
    for (int axis = 0; axis < 3; ++axis) slack[axis] = std::max(slack[axis], std::abs(dot(inverse_[axis], bend)));
  }
  slack_ = plus_scaled({}, tables_->lebesgue, slack);
  for (int axis = 0; axis < 3; ++axis) stretch_[axis] = length_of(inverse_[axis]);
  is_affine_ = std::sqrt(squared_bend) * std::max({stretch_[0], stretch_[1], stretch_[2]}) <= rounding;
  for (std::size_t term = 0; term < coefficients_.size() && !is_affine_; ++term) {
    const dense::Row& weights = tables_->to_coefficients[term];
    Point sum{};
    for (std::size_t node = 0; node < bends_.size(); ++node) sum = plus_scaled(sum, weights[node], bends_[node]);
    coefficients_[term] = sum;
  }
}

void CellMap::add_bend_by_monomials(const Point& reference, Image& image) const {
  std::array<std::array<double, highest_monomial + 1>, 3> powers{}, slopes{};
  for (int axis = 0; axis < 3; ++axis) {
    const double t = reference[axis] - tables_->centre[axis];
    powers[axis] = {1, t, t * t, t * t * t};
    slopes[axis] = {0, 1, 2 * t, 3 * t * t};
  }
  Point offset = image.offset;
  auto [along_x, along_y, along_z] = image.jacobian.tangents;
  for (std::size_t term = 0; term < coefficients_.size(); ++term) {
    const auto [i, j, k] = tables_->monomials[term];
    const Point& coefficient = coefficients_[term];
    const double yz = powers[1][j] * powers[2][k];
    offset = plus_scaled(offset, powers[0][i] * yz, coefficient);
    along_x = plus_scaled(along_x, slopes[0][i] * yz, coefficient);
    along_y = plus_scaled(along_y, powers[0][i] * slopes[1][j] * powers[2][k], coefficient);
    along_z = plus_scaled(along_z, powers[0][i] * powers[1][j] * slopes[2][k], coefficient);
  }
  image.offset = offset;
  image.jacobian.tangents = {along_x, along_y, along_z};
}

void CellMap::add_bend_by_element(const Point& reference, Image& image) const {
  const Tabulation table = element().tabulate({&reference, 1});
  for (std::size_t node = 0; node < bends_.size(); ++node) {
    image.offset = plus_scaled(image.offset, table.values[node], bends_[node]);
    for (int axis = 0; axis < tables_->dimension; ++axis) {
      Point& tangent = image.jacobian.tangents[axis];
      tangent = plus_scaled(tangent, table.derivatives[axis * bends_.size() + node], bends_[node]);
    }
  }
}

CellMap::Image CellMap::operator()(const Point& reference) const {
  Image image{affine_part(reference), fit_.jacobian};
  if (is_affine_) return image;
  if (coefficients_.empty())
    add_bend_by_element(reference, image);
  else
    add_bend_by_monomials(reference, image);
  return image;
}

Point CellMap::guess(const Point& offset) const {
  const Point step = difference(offset, fit_.offset);
  return plus_scaled(tables_->centre, 1, {dot(inverse_[0], step), dot(inverse_[1], step), dot(inverse_[2], step)});
}

bool CellMap::may_reach(const Point& guess, double distance) const {
  Point lowest{};  // of the coordinates that are in range
  for (int axis = 0; axis < 3; ++axis) {
    const double range = slack_[axis] + distance * stretch_[axis];
    if (!(guess[axis] + range >= 0)) return false;
    lowest[axis] = std::max(guess[axis] - range, 0.0);
  }
  return clamped_to_cell(tables_->shape, lowest) == lowest;
}

}  // namespace lobatto
