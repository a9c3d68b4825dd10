#include "physics/solid/contact/surface.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "model/interfaces/paired_nodes.h"
#include "physics/solid/contact/node_map.h"

namespace lobatto {
namespace {

/// At degree 2, an eighth makes the mean of a parabola against a corner's function equal to its value there.
double part_lent(int degree) { return degree <= 6 ? 0.125 : 0.25; }

/// Each end of each edge, with the node next to it.
std::vector<ContactSurface::Face::Loan> possible_loans(const Element& element) {
  std::vector<ContactSurface::Face::Loan> loans;
  if (element.degree() == 1) return loans;
  for (int edge = 0; edge < std::ssize(reference_cell(element.shape()).entities[1]); ++edge) {
    const std::vector<int>& along = element.closure(1, edge);
    loans.push_back({along[1], along.front()});
    loans.push_back({along.end()[-2], along.back()});
  }
  return loans;
}

}  // namespace

ContactSurface::ContactSurface(const Space& space, std::span<const Entity> faces, int points)
    : space_(&space), lent_(part_lent(space.degree)) {
  for (OuterFace& geometry : outer_faces_of(*space.mesh, faces)) {
    const Element& element = lagrange_element(geometry.shape, space.degree);
    if (!rules_.contains(geometry.shape)) {
      const Quadrature rule = quadrature_with(geometry.shape, std::max(points, space.degree + 2));
      rules_[geometry.shape] = {rule, element.tabulate(rule.points)};
    }
    std::vector<std::int32_t> nodes = nodes_of_face(space, geometry.entity);
    faces_.push_back({std::move(geometry), &element, std::move(nodes)});
  }
  find_portions();
  find_loans();
}

void ContactSurface::find_portions() {
  std::vector<std::int32_t> counts(space_->count);
  for (const Face& face : faces_)
    for (const std::int32_t node : face.nodes) ++counts[node];
  combine_shared(*space_, std::span(counts), Combine::sum);
  for (Face& face : faces_)
    for (const std::int32_t node : face.nodes) face.portions.push_back(1.0 / counts[node]);
}

void ContactSurface::find_loans() {
  std::vector<std::int32_t> is_light(space_->count);
  for (const Face& face : faces_) {
    const dense::Row shares = measure(face).shares;
    for (const auto& [lender, corner] : possible_loans(*face.element))
      if (shares[corner] < 0.1 * shares[lender]) is_light[face.nodes[corner]] = 1;
  }
  combine_shared(*space_, std::span(is_light), Combine::max);
  for (Face& face : faces_)
    for (const Face::Loan& loan : possible_loans(*face.element))
      if (is_light[face.nodes[loan.corner]] != 0) face.loans.push_back(loan);
}

ContactSurface::Measure ContactSurface::measure(const Face& face, std::span<const Point> displacements) const {
  const auto& [rule, table] = rules_.at(face.geometry.shape);
  const std::size_t count = face.nodes.size();
  const FaceMap map(face.geometry);
  dense::Row shares(count);
  Point normal{};
  for (std::size_t point = 0; point < rule.points.size(); ++point) {
    auto [offset, jacobian] = map(rule.points[point]);
    const double* values = &table.values[point * count];
    for (std::size_t i = 0; i < count && !displacements.empty(); ++i) {
      const Point& moved = displacements[face.nodes[i]];
      offset = plus_scaled(offset, values[i], moved);
      for (int axis = 0; axis < jacobian.dimension; ++axis)
        jacobian.tangents[axis] = plus_scaled(jacobian.tangents[axis],
                                              table.derivatives[axis * table.values.size() + point * count + i], moved);
    }
    const double area = rule.weights[point] * jacobian.density();
    const double ring =
        space_->mesh->is_axisymmetric ? 2 * std::numbers::pi * (face.geometry.nodes[0][0] + offset[0]) : 1;
    for (std::size_t i = 0; i < count; ++i) shares[i] += ring * area * values[i];
    normal = plus_scaled(normal, area, map.normal(jacobian));
  }
  return {in_contact_basis(face, shares), unit_vector(normal)};
}

dense::Row ContactSurface::in_contact_basis(const Face& face, const dense::Row& lagrange) const {
  dense::Row result = lagrange;
  for (const auto& [lender, corner] : face.loans) {
    result[corner] += lent_ * lagrange[lender];
    result[lender] -= lent_ * lagrange[lender];
  }
  return result;
}

std::vector<Point> ContactSurface::in_contact_basis(std::span<const Point> forces) const {
  std::vector<Point> result(space_->count);
  for (const Face& face : faces_)
    for (int axis = 0; axis < space_->mesh->dimension; ++axis) {
      dense::Row of_face = face.portions;
      for (std::size_t i = 0; i < of_face.size(); ++i) of_face[i] *= forces[face.nodes[i]][axis];
      of_face = in_contact_basis(face, of_face);
      for (std::size_t i = 0; i < of_face.size(); ++i) result[face.nodes[i]][axis] += of_face[i];
    }
  sum_shared(*space_, result);
  return result;
}

dense::Row ContactSurface::coefficients_of(const Face& face, dense::Row values) const {
  dense::Row kept(values.size(), 1);
  for (const auto& [lender, corner] : face.loans) {
    values[lender] -= lent_ * values[corner];
    kept[lender] -= lent_;
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] /= kept[i];
  return values;
}

const std::vector<dense::Row>& face_interpolation(Shape shape, int coarse, int fine) {
  static std::map<std::tuple<Shape, int, int>, std::vector<dense::Row>> known;
  std::vector<dense::Row>& rows = known[{shape, coarse, fine}];
  if (!rows.empty()) return rows;
  const Element& element = lagrange_element(shape, coarse);
  std::vector<double> values = element.tabulate(lagrange_element(shape, fine).nodes()).values;
  for (double& value : values)
    if (std::abs(value - std::round(value)) < 1e-12) value = std::round(value);
  for (auto row = values.begin(); row != values.end(); row += element.size())
    rows.emplace_back(row, row + element.size());
  return rows;
}

}  // namespace lobatto
