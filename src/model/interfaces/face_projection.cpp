#include "model/interfaces/face_projection.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "base/exchange.h"
#include "base/threads.h"
#include "basis/quadrature.h"
#include "mesh/geometry/vectors.h"
#include "model/interfaces/paired_nodes.h"

namespace lobatto {
namespace {

/// The gradient of the linear function that best fits a field at a cell's vertices is the sum of weight times value.
struct CellGradient {
  int count = 0;
  std::array<std::int64_t, 8> nodes{};
  std::array<Point, 8> weights{};
};

CellGradient gradient_in_cell(const Space& space, const Entity& face) {
  const CellBlock& block = space.mesh->blocks[face.block];
  const Element& element = lagrange_element(block.shape, space.degree);
  CellGradient gradient{static_cast<int>(reference_cell(block.shape).vertices.size())};
  std::array<Point, 8> offsets{};
  Point mean{};
  for (int vertex = 0; vertex < gradient.count; ++vertex) {
    const std::size_t entry = static_cast<std::size_t>(face.cell) * element.size() + element.closure(0, vertex)[0];
    gradient.nodes[vertex] = space.global_number(space.cell_nodes[face.block][entry]);
    const std::span<const Point> nodes = block.coordinates_of(face.cell);
    offsets[vertex] = difference(nodes[lagrange_element(block.shape, block.order).closure(0, vertex)[0]], nodes[0]);
    mean = plus_scaled(mean, 1.0 / gradient.count, offsets[vertex]);
  }
  Jacobian spread{space.mesh->dimension};
  for (Point& offset : std::span(offsets).first(gradient.count)) {
    offset = difference(offset, mean);
    for (int axis = 0; axis < 3; ++axis)
      spread.tangents[axis] = plus_scaled(spread.tangents[axis], offset[axis], offset);
  }
  const std::array<Point, 3> inverse = spread.inverse();
  for (int vertex = 0; vertex < gradient.count; ++vertex)
    for (int axis = 0; axis < spread.dimension; ++axis)
      gradient.weights[vertex][axis] = dot(inverse[axis], offsets[vertex]);
  return gradient;
}

/// sum[i][j] += the integral of left's function i times right's function j. Both tables are [point][function].
void add_products(std::span<const double> weights, std::span<const double> left, std::span<const double> right,
                  std::vector<dense::Row>& sum) {
  const std::size_t rows = sum.size(), columns = sum[0].size();
  for (std::size_t point = 0; point < weights.size(); ++point)
    for (std::size_t i = 0; i < rows; ++i) {
      const double factor = weights[point] * left[point * rows + i];
      double* row = sum[i].data();
      const double* values = right.data() + point * columns;
      for (std::size_t j = 0; j < columns; ++j) row[j] += factor * values[j];
    }
}

template <class Member>
auto column_of(const std::vector<PairedPoint>& points, Member PairedPoint::*member) {
  std::vector<Member> column(points.size());
  std::ranges::transform(points, column.begin(), member);
  return column;
}

class FaceProjector {
 public:
  /// `gradients` is empty unless the gap is bridged.
  FaceProjector(const FacePairing& pairing, int slave, const Space& space, const PairedNodes& nodes,
                std::span<const CellGradient> gradients)
      : pairing_(&pairing),
        slave_(slave),
        face_(&pairing.slaves()[slave]),
        element_(&lagrange_element(face_->shape, space.degree)),
        degree_(space.degree),
        nodes_(&nodes),
        gradients_(gradients) {
    result_.shape = face_->shape;
    result_.centre = face_->centre;
    result_.normal = face_->normal;
    for (const std::int32_t node : nodes.slaves[slave]) result_.nodes.push_back(space.global_number(node));
    const FaceMap map(*face_);
    for (const Point& node : element_->nodes()) result_.positions.push_back(map(node).offset);
    for (const FaceSegment& segment : pairing.segments(slave))
      std::ranges::copy(nodes_of(segment), std::back_inserter(result_.masters));
    std::ranges::sort(result_.masters);
    result_.masters.erase(std::unique(result_.masters.begin(), result_.masters.end()), result_.masters.end());
  }

  FaceProjection make() && {
    if (!project()) interpolate();
    return std::move(result_);
  }

 private:
  /// Those of the master face, and then those of its cell's gradient.
  std::vector<std::int64_t> nodes_of(const FaceSegment& segment) const {
    std::vector<std::int64_t> all = nodes_->masters[segment.master];
    if (gradients_.empty()) return all;
    const CellGradient& gradient = gradients_[segment.master];
    all.insert(all.end(), gradient.nodes.begin(), gradient.nodes.begin() + gradient.count);
    return all;
  }

  /// [point][node of nodes_of()]
  std::vector<double> master_functions(const FaceSegment& segment, const std::vector<PairedPoint>& points) const {
    const Element& element = lagrange_element(pairing_->masters()[segment.master].shape, degree_);
    std::vector<double> on_face = element.tabulate(column_of(points, &PairedPoint::on_master)).values;
    if (gradients_.empty()) return on_face;
    const CellGradient& gradient = gradients_[segment.master];
    std::vector<double> all;
    for (std::size_t point = 0; point < points.size(); ++point) {
      std::copy_n(&on_face[point * element.size()], element.size(), std::back_inserter(all));
      for (int vertex = 0; vertex < gradient.count; ++vertex)
        all.push_back(-dot(points[point].offset, gradient.weights[vertex]));
    }
    return all;
  }

  void add_to_columns(const FaceSegment& segment, std::span<const double> values, dense::Row& row) const {
    const std::vector<std::int64_t> nodes = nodes_of(segment);
    for (std::size_t i = 0; i < nodes.size(); ++i)
      row[std::ranges::lower_bound(result_.masters, nodes[i]) - result_.masters.begin()] += values[i];
  }

  std::vector<dense::Row> zeros(std::size_t columns) const { return {result_.nodes.size(), dense::Row(columns)}; }

  std::vector<dense::Row> mass_of_whole_face() const {
    Quadrature rule = quadrature_with(face_->shape, degree_ + 2);
    const FaceMap map(*face_);
    for (int i = 0; i < rule.size(); ++i) {
      const auto [offset, jacobian] = map(rule.points[i]);
      const double girth =
          pairing_->mesh().is_axisymmetric ? 2 * std::numbers::pi * (face_->nodes[0][0] + offset[0]) : 1;
      rule.weights[i] *= girth * jacobian.density();
    }
    const std::vector<double> values = element_->tabulate(rule.points).values;
    std::vector<dense::Row> mass = zeros(result_.nodes.size());
    add_products(rule.weights, values, values, mass);
    return mass;
  }

  /// Whether the values at the nodes are about as well determined as if all of the face were covered.
  bool is_well_determined(const std::vector<dense::Row>& inverse) const {
    constexpr double most_added_variance = 30;
    const std::vector<dense::Row> whole = dense::inverse(mass_of_whole_face());
    for (std::size_t i = 0; i < inverse.size(); ++i)
      if (!(inverse[i][i] > 0 && inverse[i][i] < most_added_variance * whole[i][i])) return false;
    return true;
  }

  bool project() {
    double area = 0;
    for (const FaceSegment& segment : pairing_->segments(slave_)) area += segment.area;
    if (area < 0.3 * face_->area) return false;
    std::vector<dense::Row> mass = zeros(result_.nodes.size()), moments = zeros(result_.masters.size());
    for (const FaceSegment& segment : pairing_->segments(slave_)) {
      const std::vector<PairedPoint> points = pairing_->points(slave_, segment, degree_);
      const std::vector<double> weights = column_of(points, &PairedPoint::weight);
      const std::vector<double> own = element_->tabulate(column_of(points, &PairedPoint::on_slave)).values;
      std::vector<dense::Row> mixed = zeros(nodes_of(segment).size());
      add_products(weights, own, own, mass);
      add_products(weights, own, master_functions(segment, points), mixed);
      for (std::size_t i = 0; i < mixed.size(); ++i) add_to_columns(segment, mixed[i], moments[i]);
    }
    if (!(mass[0][0] > 0)) return false;  // it lies on the axis
    const std::vector<dense::Row> inverse = dense::inverse(mass);
    if (area < (1 - 1e-9) * face_->area && !is_well_determined(inverse)) return false;
    result_.mass = std::move(mass);
    result_.values = zeros(result_.masters.size());
    for (std::size_t i = 0; i < inverse.size(); ++i) {
      result_.trust.push_back(1 / inverse[i][i]);
      for (std::size_t k = 0; k < inverse.size(); ++k)
        dense::add_scaled(result_.values[i].data(), inverse[i][k], moments[k]);
    }
    return true;
  }

  void interpolate() {
    constexpr double distrust = 1e-30;  // any projection at the node takes its place
    result_.values.resize(result_.nodes.size());
    result_.trust.resize(result_.nodes.size());
    for (std::size_t node = 0; node < result_.nodes.size(); ++node)
      for (const FaceSegment& segment : pairing_->segments(slave_)) {
        const std::optional<PairedPoint> point = pairing_->opposite(slave_, segment, element_->nodes()[node]);
        if (!point) continue;
        result_.values[node].resize(result_.masters.size());
        add_to_columns(segment, master_functions(segment, {*point}), result_.values[node]);
        result_.trust[node] = distrust * face_->area;
        break;
      }
  }

  const FacePairing* pairing_;
  int slave_;
  const OuterFace* face_;
  const Element* element_;
  int degree_;
  const PairedNodes* nodes_;
  std::span<const CellGradient> gradients_;
  FaceProjection result_;
};

}  // namespace

FaceProjections project_on_faces(const FacePairing& pairing, const Space& space, const std::vector<bool>& bridges_gap) {
  const Communicator& communicator = space.mesh->communicator;
  const PairedNodes nodes = paired_nodes(pairing, space);
  std::vector<CellGradient> gradients;
  if (communicator.any(std::ranges::count(bridges_gap, true) > 0))
    gradients = pairing.ask_masters([&](const FaceSummary& face) { return gradient_in_cell(space, face.entity); });

  FaceProjections all;
  std::vector<int> slaves;
  for (int slave = 0; slave < std::ssize(pairing.slaves()); ++slave) {
    if (pairing.segments(slave).empty()) continue;
    slaves.push_back(slave);
    all.local_nodes.push_back(nodes.slaves[slave]);
  }
  for (const std::vector<std::int64_t>& of_face : nodes.masters)
    all.masters.insert(all.masters.end(), of_face.begin(), of_face.end());
  all.faces.resize(slaves.size());
  communicator.together([&] {
    for_each_index(std::ssize(slaves), 16, [&](std::int64_t i) {
      const auto used =
          bridges_gap[slaves[i]] ? std::span<const CellGradient>(gradients) : std::span<const CellGradient>();
      all.faces[i] = FaceProjector(pairing, slaves[i], space, nodes, used).make();
    });
  });
  return all;
}

}  // namespace lobatto
