#include <cmath>
#include <map>
#include <tuple>

#include "basis/quadrature.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

/// The degree of a rule that is exact for the Jacobian determinant of a cell that fills its space. On shapes
/// other than simplices, a rule of some degree has that degree along each direction.
int determinant_degree(Shape shape, int order) {
  const int dimension = dimension_of(shape);
  return shape == Shape::triangle || shape == Shape::tetrahedron ? dimension * (order - 1) : dimension * order - 1;
}

/// Sums the measures of entities, with the rounding error of a single addition.
class MeasureSum {
 public:
  explicit MeasureSum(int space_dimension) : space_dimension_(space_dimension) {}

  void add(Shape shape, int order, std::span<const Point> nodes) {
    const double term = (shape == Shape::point ? 1 : converged(shape, order, nodes)) - lost_;
    const double sum = total_ + term;
    lost_ = (sum - total_) - term;
    total_ = sum;
  }
  double total() const { return total_; }

 private:
  struct MappedRule {
    MappedRule(Shape shape, int order, int degree)
        : quadrature(quadrature_of_degree(shape, degree)), map(shape, order, quadrature.points) {}

    Quadrature quadrature;
    GeometryMap map;
  };

  double integral(Shape shape, int order, int degree, std::span<const Point> nodes) {
    const MappedRule& rule = rules_.try_emplace({shape, order, degree}, shape, order, degree).first->second;
    double sum = 0;
    for (int point = 0; point < rule.map.size(); ++point)
      sum += rule.quadrature.weights[point] * rule.map.jacobian(nodes, point).density();
    return sum;
  }

  /// On a curved surface or curve the density is a square root, so the rule is raised until the result settles.
  double converged(Shape shape, int order, std::span<const Point> nodes) {
    constexpr int highest_degree = 120;
    int degree = determinant_degree(shape, order);
    double value = integral(shape, order, degree, nodes);
    if (dimension_of(shape) == space_dimension_ || degree == 0) return value;
    while (degree < highest_degree) {
      degree += 4 + degree / 2;
      const double coarser = value;
      value = integral(shape, order, degree, nodes);
      if (std::abs(value - coarser) <= 1e-12 * value) break;
    }
    return value;
  }

  int space_dimension_;
  double total_ = 0;
  double lost_ = 0;
  std::map<std::tuple<Shape, int, int>, MappedRule> rules_;
};

}  // namespace

double local_measure(const Mesh& mesh, int dimension, std::span<const Entity> entities) {
  MeasureSum sum(mesh.space_dimension);
  for (const Entity& entity : entities)
    sum.add(sub_entity(mesh, dimension, entity).shape, mesh.blocks[entity.block].order,
            entity_coordinates(mesh, dimension, entity));
  return sum.total();
}

double measure(const Mesh& mesh, const Group& group) {
  return mesh.communicator.sum(local_measure(mesh, group.dimension, group.members));
}

double measure(const Mesh& mesh) {
  MeasureSum sum(mesh.space_dimension);
  for (const CellBlock& block : mesh.blocks)
    for (int cell = 0; cell < block.count; ++cell) sum.add(block.shape, block.order, block.coordinates_of(cell));
  return mesh.communicator.sum(sum.total());
}

}  // namespace lobatto
