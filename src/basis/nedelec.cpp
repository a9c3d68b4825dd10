#include "basis/nedelec.h"

#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <utility>

#include "basis/dense.h"

namespace lobatto {
namespace {

using Steps = std::array<int, 3>;
using Corners = std::vector<int>;

/// The lattice of a simplex, in the order of its element's nodes.
std::vector<Steps> simplex_steps(int dimension, int degree) {
  std::vector<Steps> all;
  for (int k = 0; k <= (dimension > 2 ? degree : 0); ++k)
    for (int j = 0; j <= (dimension > 1 ? degree - k : 0); ++j)
      for (int i = 0; i + j + k <= degree; ++i) all.push_back({i, j, k});
  return all;
}

/// The small simplices that stand upside down, in a simplex's own nodes. On a line they are all its segments.
std::vector<Corners> inverted_simplices(int dimension, int degree) {
  std::map<Steps, int> node_at;
  for (const Steps& steps : simplex_steps(dimension, degree)) node_at.emplace(steps, node_at.size());
  std::vector<Corners> simplices;
  for (Steps apex : simplex_steps(dimension, degree - dimension)) {
    for (int d = 0; d < dimension; ++d) ++apex[d];
    Corners& corners = simplices.emplace_back(1, node_at.at(apex));
    for (int d = 0; d < dimension; ++d) {
      Steps corner = apex;
      --corner[d];
      corners.push_back(node_at.at(corner));
    }
  }
  return simplices;
}

/// Those of a tensor cell's lattice that keep `margin` steps from the sides that they run along.
std::vector<Corners> tensor_segments(int dimension, int degree, int margin) {
  const Steps strides{1, degree + 1, (degree + 1) * (degree + 1)};
  std::vector<Corners> segments;
  for (int along = 0; along < dimension; ++along)
    for (int node = 0; node < strides[dimension - 1] * (degree + 1); ++node) {
      bool wanted = true;
      for (int d = 0; d < dimension; ++d) {
        const int step = node / strides[d] % (degree + 1);
        wanted = wanted && (d == along ? step < degree : step >= margin && step <= degree - margin);
      }
      if (wanted) segments.push_back({node, node + strides[along]});
    }
  return segments;
}

std::vector<Corners> simplices_inside(const Element& lattice, const SubEntity& entity) {
  const int dimension = dimension_of(entity.shape);
  std::vector<Corners> simplices = is_tensor(entity.shape) ? tensor_segments(dimension, lattice.degree(), 1)
                                                           : inverted_simplices(dimension, lattice.degree());
  const std::vector<int> nodes = nodes_on(lattice, entity);
  for (Corners& corners : simplices)
    for (int& corner : corners) corner = nodes[corner];
  return simplices;
}

/// [point][function]: the polynomials whose integral is 1 between two neighbouring nodes of the line, and 0 between the
/// others (Gerritsma, 2011).
std::vector<double> open_line_values(int degree, std::span<const Point> points) {
  const std::vector<double> slopes = lagrange_element(Shape::line, degree).tabulate(points).derivatives;
  std::vector<double> values;
  for (std::size_t point = 0; point < points.size(); ++point) {
    double sum = 0;
    for (int node = 0; node < degree; ++node) values.push_back(sum -= slopes[point * (degree + 1) + node]);
  }
  return values;
}

/// A basis of the tetrahedron's space: Whitney's functions times powers of the barycentric coordinates (Arnold, Falk
/// and Winther, 2009).
std::vector<Point> whitney_products(int degree, const Point& at) {
  const std::array<double, 4> lambda{1 - at[0] - at[1] - at[2], at[0], at[1], at[2]};
  constexpr std::array<Point, 4> slopes{{{-1, -1, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::vector<Point> values;
  for (const Steps& steps : simplex_steps(3, degree - 1)) {
    const std::array powers{degree - 1 - steps[0] - steps[1] - steps[2], steps[0], steps[1], steps[2]};
    double product = 1;
    for (int i = 0; i < 4; ++i) product *= std::pow(lambda[i], powers[i]);
    for (int i = 0; i < 3 && (i == 0 || powers[i - 1] == 0); ++i)
      for (int j = i + 1; j < 4; ++j) {
        Point& value = values.emplace_back();
        for (int d = 0; d < 3; ++d) value[d] = product * (lambda[i] * slopes[j][d] - lambda[j] * slopes[i][d]);
      }
  }
  return values;
}

}  // namespace

NedelecElement::NedelecElement(Shape shape, int degree) : lattice_(&lagrange_element(shape, degree)) {
  is_tensor(shape) ? build_on_hexahedron() : build_on_tetrahedron();
}

void NedelecElement::build_on_hexahedron() {
  const int degree = lattice_->degree();
  const std::vector<double> open = open_line_values(degree, lagrange_element(Shape::line, degree).nodes());
  for (const Corners& ends : tensor_segments(3, degree, 0)) {
    segments_.push_back({ends[0], ends[1]});
    other_corners_.emplace_back();
    const int stride = ends[1] - ends[0];
    const int along = stride == 1 ? 0 : stride == degree + 1 ? 1 : 2;
    const int step = ends[0] / stride % (degree + 1);
    auto& function = functions_.emplace_back();
    for (int i = 0; i <= degree; ++i)
      function.push_back({ends[0] + (i - step) * stride, along, open[i * degree + step]});
  }
}

void NedelecElement::build_on_tetrahedron() {
  const auto add = [&](Corners corners, int tail, int head) {
    segments_.push_back({tail, head});
    std::erase_if(corners, [&](int corner) { return corner == tail || corner == head; });
    other_corners_.push_back(std::move(corners));
  };
  for (int dimension = 1; dimension <= 3; ++dimension)
    for (const SubEntity& entity : reference_cell(Shape::tetrahedron).entities[dimension])
      for (const Corners& corners : simplices_inside(*lattice_, entity)) {
        if (dimension == 2) pairs_.push_back(static_cast<int>(segments_.size()));
        for (int i = 1; i <= dimension; ++i) add(corners, corners[0], corners[i]);
      }
  functions_.resize(segments_.size());
  for (const int pair : pairs_) add({segments_[pair].tail}, segments_[pair].head, segments_[pair + 1].head);

  std::vector<dense::Row> integrals(size(), dense::Row(size()));  // [product][unknown]
  for (int unknown = 0; unknown < size(); ++unknown) {
    const Circulation sum = circulation(unknown);
    for (std::size_t point = 0; point < sum.points.size(); ++point) {
      const std::vector<Point> products = whitney_products(lattice_->degree(), sum.points[point]);
      for (int i = 0; i < 3 * size(); ++i)
        integrals[i / 3][unknown] += products[i / 3][i % 3] * sum.tangents[point][i % 3];
    }
  }
  const std::vector<dense::Row> weights = dense::inverse(std::move(integrals));  // [unknown][product]
  for (int node = 0; node < lattice_->size(); ++node) {
    const std::vector<Point> products = whitney_products(lattice_->degree(), lattice_->nodes()[node]);
    for (int i = 0; i < 3 * size(); ++i) {
      NodalValue& entry = functions_[i / 3].emplace_back(NodalValue{node, i % 3, 0});
      for (int product = 0; product < size(); ++product)
        entry.value += weights[i / 3][product] * products[product][i % 3];
    }
  }
}

Circulation NedelecElement::circulation(int segment) const {
  const Quadrature line = gauss_legendre(lattice_->degree() + 1);
  Circulation sum;
  const auto add = [&](int tail, int head, double share) {
    const Point& from = lattice_->nodes()[tail];
    const Point& to = lattice_->nodes()[head];
    for (int i = 0; i < line.size(); ++i) {
      Point& point = sum.points.emplace_back();
      Point& tangent = sum.tangents.emplace_back();
      for (int d = 0; d < 3; ++d) {
        point[d] = from[d] + line.points[i][0] * (to[d] - from[d]);
        tangent[d] = share * line.weights[i] * (to[d] - from[d]);
      }
    }
  };
  // The mean over the paths from tail to head by way of each corner, these two included.
  const auto [tail, head] = segments_[segment];
  const double share = 1.0 / static_cast<double>(2 + other_corners_[segment].size());
  add(tail, head, 2 * share);
  for (const int corner : other_corners_[segment]) {
    add(tail, corner, share);
    add(corner, head, share);
  }
  return sum;
}

std::vector<Segment> NedelecElement::segments_inside(const SubEntity& entity) const {
  std::vector<Segment> inside;
  for (const Corners& corners : simplices_inside(*lattice_, entity))
    for (std::size_t i = 1; i < corners.size(); ++i) inside.push_back({corners[0], corners[i]});
  return inside;
}

std::vector<double> NedelecElement::tabulate(std::span<const Point> points, EdgeSlots slots) const {
  const Tabulation nodal = lattice_->tabulate(points);
  const std::size_t slot_size = points.size() * size();
  const int curl = slots.values ? 3 : 0;
  std::vector<double> tables((curl + (slots.curl ? 3 : 0)) * slot_size);
  for (std::size_t point = 0; point < points.size(); ++point)
    for (int unknown = 0; unknown < size(); ++unknown) {
      double* entry = &tables[point * size() + unknown];
      for (const auto& [node, component, value] : functions_[unknown]) {
        const std::size_t place = point * lattice_->size() + node;
        if (slots.values) entry[component * slot_size] += value * nodal.values[place];
        if (!slots.curl) continue;
        const int next = (component + 1) % 3;
        const int last = (component + 2) % 3;
        entry[(curl + next) * slot_size] += value * nodal.derivatives[last * nodal.values.size() + place];
        entry[(curl + last) * slot_size] -= value * nodal.derivatives[next * nodal.values.size() + place];
      }
    }
  return tables;
}

const NedelecElement& nedelec_element(Shape shape, int degree) {
  static std::mutex mutex;
  static std::map<std::pair<Shape, int>, NedelecElement> elements;
  const std::lock_guard lock(mutex);
  return elements.try_emplace({shape, degree}, shape, degree).first->second;
}

std::shared_ptr<const Basis> make_basis(const NedelecElement& element, const Rule& rule, EdgeSlots slots) {
  const std::vector<Point>& given = rule.factor.points;
  const int count = rule.factor.size();
  std::vector<Point> points = rule.tensor ? std::vector<Point>() : given;
  for (int i = 0; rule.tensor && i < rule.size(); ++i)
    points.push_back({given[i % count][0], given[i / count % count][0], given[i / count / count][0]});
  Basis basis{3,
              false,
              element.size(),
              rule.size(),
              std::vector<double>(points.size() * element.size()),
              element.tabulate(points, slots)};
  if (rule.tensor) {
    const int degree = element.lattice().degree();
    const Basis open{
        3, true, degree, count, open_line_values(degree, given), std::vector<double>(given.size() * degree)};
    basis.edge_lines = std::make_shared<const EdgeLines>(
        EdgeLines{*make_basis(element.lattice(), rule), open, slots.values, slots.curl});
  }
  return std::make_shared<const Basis>(std::move(basis));
}

}  // namespace lobatto
