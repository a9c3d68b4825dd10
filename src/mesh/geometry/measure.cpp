#include <cmath>
#include <map>
#include <utility>

#include "base/threads.h"
#include "basis/quadrature.h"
#include "mesh/geometry/affine_fit.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

/// The degree of a rule that is exact for the Jacobian determinant of a cell that fills its space. On shapes
/// other than simplices, a rule of some degree has that degree along each direction.
int determinant_degree(Shape shape, int order) {
  const int dimension = dimension_of(shape);
  return shape == Shape::triangle || shape == Shape::tetrahedron ? dimension * (order - 1) : dimension * order - 1;
}

/// A sum with the rounding error of a single addition.
class CompensatedSum {
 public:
  void add(double value) {
    const double term = value - lost_;
    const double sum = total_ + term;
    lost_ = (sum - total_) - term;
    total_ = sum;
  }

  double total() const { return total_; }

 private:
  double total_ = 0;
  double lost_ = 0;
};

/// Measures entities of one shape and order, other than points. Each thread needs its own copy.
class Measurer {
 public:
  Measurer(Shape shape, int order, int space_dimension)
      : shape_(shape), order_(order), fills_space_(dimension_of(shape) == space_dimension), affine_(shape, order) {
    add_rule(determinant_degree(shape, order));
    for (const double weight : rules_[0].quadrature.weights) reference_measure_ += weight;
  }

  /// On a curved surface or curve the density is a square root, so the rule is raised until the result settles.
  double operator()(std::span<const Point> nodes) {
    constexpr int highest_degree = 120;
    if (const std::optional<Jacobian> jacobian = affine_(nodes)) return reference_measure_ * jacobian->density();
    double value = integral(rules_[0], nodes);
    if (fills_space_ || rules_[0].degree == 0) return value;
    for (std::size_t rule = 0; rules_[rule].degree < highest_degree; ++rule) {
      if (rule + 1 == rules_.size()) add_rule(rules_[rule].degree + 4 + rules_[rule].degree / 2);
      const double coarser = std::exchange(value, integral(rules_[rule + 1], nodes));
      if (std::abs(value - coarser) <= 1e-12 * value) break;
    }
    return value;
  }

 private:
  struct RuleOnCell {
    int degree;
    Quadrature quadrature;
    GeometryMap map;
  };

  void add_rule(int degree) {
    const Quadrature quadrature = quadrature_of_degree(shape_, degree);
    rules_.push_back({degree, quadrature, GeometryMap(shape_, order_, quadrature.points)});
  }

  static double integral(const RuleOnCell& rule, std::span<const Point> nodes) {
    double sum = 0;
    for (int point = 0; point < rule.map.size(); ++point)
      sum += rule.quadrature.weights[point] * rule.map.jacobian(nodes, point).density();
    return sum;
  }

  Shape shape_;
  int order_;
  bool fills_space_;
  AffineFit affine_;
  double reference_measure_ = 0;
  std::vector<RuleOnCell> rules_;  ///< by rising degree
};

}  // namespace

double local_measure(const Mesh& mesh, int dimension, std::span<const Entity> entities) {
  if (dimension == 0) return static_cast<double>(entities.size());
  std::map<std::pair<Shape, int>, Measurer> measurers;
  CompensatedSum sum;
  for (const Entity& entity : entities) {
    const Shape shape = sub_entity(mesh, dimension, entity).shape;
    const int order = mesh.blocks[entity.block].order;
    Measurer& measurer = measurers.try_emplace({shape, order}, shape, order, mesh.space_dimension).first->second;
    sum.add(measurer(entity_coordinates(mesh, dimension, entity)));
  }
  return sum.total();
}

double measure(const Mesh& mesh, const Group& group) {
  return mesh.communicator.sum(local_measure(mesh, group.dimension, group.members));
}

double measure(const Mesh& mesh) {
  constexpr std::int64_t grain = 4096;
  CompensatedSum sum;
  for (const CellBlock& block : mesh.blocks) {
    const Measurer prototype(block.shape, block.order, mesh.space_dimension);
    std::vector<double> parts(range_count(block.count, grain));
    for_each_range(block.count, grain, [&](std::int64_t begin, std::int64_t end) {
      Measurer measurer = prototype;
      CompensatedSum part;
      for (std::int64_t cell = begin; cell < end; ++cell)
        part.add(measurer(block.coordinates_of(static_cast<int>(cell))));
      parts[begin / grain] = part.total();
    });
    for (const double part : parts) sum.add(part);
  }
  return mesh.communicator.sum(sum.total());
}

}  // namespace lobatto
