// Terms at points against polynomials, their own transposes, and the ordinary terms.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "backends/choice/open_backend.h"
#include "backends/table.h"
#include "clouds.h"
#include "kernels/laws/relay.h"
#include "mesh/geometry/geometry.h"
#include "model/forms/diffusion.h"
#include "operators/assembly.h"
#include "operators/diagonal.h"

namespace lobatto::test {
namespace {

/// The values and reference gradients of two components at a cloud, [number][point], and the transpose.
class Evaluation {
 public:
  Evaluation(Backend& backend, const Mesh& mesh, int degree)
      : points(cloud_in(mesh, 140)),
        dofs(dofs_on(backend, mesh, degree, 2)),
        set_(std::make_shared<const PointSet>(backend, mesh, 0, points)),
        width_(2 * (1 + mesh.dimension)),
        data_(set_->data(std::vector<double>(points.size() * width_), width_)),
        numbers_(data_.data->get<double>()) {
    const Binding u = set_->field(dofs->shared_space());
    SubOperator forward = at_points("evaluation", set_, {u}, {data_});
    SubOperator back = at_points("its transpose", set_, {data_}, {u});
    with_dimension<1>(mesh.dimension, [&](auto dimension) {
      using Nodal = kernels::ValuesAndGradient<decltype(dimension)::value, 2>;
      forward.law = handle_of(kernels::Relay<Nodal, kernels::PointData<Nodal::width>>{});
      back.law = handle_of(kernels::Relay<kernels::PointData<Nodal::width>, Nodal>{});
    });
    forward_.emplace(Form{dofs, dofs, {forward}});
    back_.emplace(Form{nullptr, dofs, {back}});
  }

  std::vector<double> of(const Array<double>& field) {
    Array<double> unused = dofs->zeros<double>();
    forward_->apply(field, unused);
    return numbers_->download();
  }

  Array<double> transposed(const std::vector<double>& numbers) {
    numbers_->upload(numbers);
    Array<double> field = dofs->zeros<double>();
    back_->apply({}, field);
    return field;
  }

  HeldPoints points;
  std::shared_ptr<Dofs> dofs;

 private:
  std::shared_ptr<const PointSet> set_;
  int width_;
  Binding data_;
  std::shared_ptr<Array<double>> numbers_;
  std::optional<Operator<double>> forward_;
  std::optional<Operator<double>> back_;
};

/// Component c is (1 + slopes[c] . x) ^ power, which has every monomial up to that total degree.
void expect_reproduction(Evaluation& evaluation, int power) {
  constexpr Point slopes[] = {{-0.45, 0.3, -0.5}, {-0.3, -0.6, 0.4}};
  const Space& space = evaluation.dofs->space();
  std::vector<double> nodal;
  for (const Point& at : node_coordinates(space))
    for (const Point& slope : slopes) nodal.push_back(std::pow(1 + dot(slope, at), power));

  const CellBlock& block = space.mesh->blocks[0];
  const std::size_t count = evaluation.points.size();
  const int slots = 1 + space.mesh->dimension;
  std::vector<double> expected(count * 2 * slots);
  for (std::size_t i = 0; i < count; ++i) {
    const GeometryMap map(block.shape, block.order, {&evaluation.points[i].reference, 1});
    const std::span<const Point> nodes = block.coordinates_of(evaluation.points[i].cell);
    for (int c = 0; c < 2; ++c) {
      const double base = 1 + dot(slopes[c], map.position(nodes, 0));
      expected[c * slots * count + i] = std::pow(base, power);
      for (int d = 1; d < slots; ++d)
        expected[(c * slots + d) * count + i] =
            power * std::pow(base, power - 1) * dot(slopes[c], map.jacobian(nodes, 0).tangents[d - 1]);
    }
  }
  expect_close(evaluation.of(Array<double>(evaluation.dofs->device(), nodal)), expected);
}

/// Moves the nodes of a geometry of this order.
void deform(Mesh& mesh, int order) {
  CellBlock& block = mesh.blocks[0];
  const GeometryMap straight(block.shape, 1, lagrange_element(block.shape, order).nodes());
  std::vector<Point> nodes;
  for (int cell = 0; cell < block.count; ++cell)
    for (int node = 0; node < straight.size(); ++node) {
      Point at = straight.position(block.coordinates_of(cell), node);
      const double shift = 0.1 * std::sin(2 * at[0] + at[1] * (1 + at[2]));
      for (int d = 0; d < mesh.dimension; ++d) at[d] += shift / (1 + d);
      nodes.push_back(at);
    }
  block.coordinates = nodes;
  block.order = order;
}

class ParallelExactness : public testing::TestWithParam<Shape> {
 protected:
  std::vector<int> degrees() const {
    if (!runs_whole_table() && Communicator::world().size() > 1) return {3};
    std::vector<int> all(max_degree(GetParam()));
    std::iota(all.begin(), all.end(), 1);
    return runs_whole_table() ? all : std::vector{1, 2, 5, all.back()};
  }

  std::unique_ptr<Backend> backend = open_backend("cpu/ref", Communicator::world());
  Mesh mesh = row_of(GetParam(), is_tensor(GetParam()) ? 5 : 2);
};

TEST_P(ParallelExactness, StraightCellsReproducePolynomialsAndTransposesPassTheDotProductTest) {
  if (is_tensor(GetParam())) deform(mesh, 1);
  for (const int degree : degrees()) {
    SCOPED_TRACE(degree);
    Evaluation evaluation(*backend, mesh, degree);
    expect_reproduction(evaluation, degree);

    const Array<double> u = evaluation.dofs->noise<double>();
    const std::vector<double> at_points = evaluation.of(u);
    const std::vector<double> w = noise_of(at_points.size(), 1);
    const auto sum = [&](const std::vector<double>& a, const std::vector<double>& b) {
      return mesh.communicator.sum(std::inner_product(a.begin(), a.end(), b.begin(), 0.0));
    };
    EXPECT_NEAR(evaluation.dofs->dot(u, evaluation.transposed(w)), sum(at_points, w),
                1e-14 * std::sqrt(sum(at_points, at_points) * sum(w, w)));
  }
}

TEST_P(ParallelExactness, IsoparametricCellsReproduceLinearFunctions) {
  deform(mesh, 3);
  Evaluation evaluation(*backend, mesh, 3);
  expect_reproduction(evaluation, 1);
}

/// The same law, at points that are placed where the rule has its own.
SubOperator at_its_quadrature_points(const SubOperator& part, const Dofs& dofs, const Quadrature& rule) {
  HeldPoints points;
  std::vector<double> weights;
  for (const int cell : part.cells->cells) {
    for (const Point& point : rule.points) points.push_back({0, cell, point});
    weights.insert(weights.end(), rule.weights.begin(), rule.weights.end());
  }
  const auto set = std::make_shared<const PointSet>(dofs.backend(), *dofs.space().mesh, 0, points, weights);
  const Binding u = set->field(dofs.shared_space());
  SubOperator twin = part;
  twin.points = set;
  twin.cells = set->batches();
  twin.rule = at_points({}, set, {}, {}).rule;
  twin.inputs[0] = twin.outputs[0] = u;
  return twin;
}

TEST_P(ParallelExactness, AtTheQuadraturePointsOperatorDiagonalAndMatrixAreTheOrdinaryOnes) {
  constexpr int degree = 2;
  const bool is_hex = GetParam() == Shape::hexahedron;  // its law uses the points' reference coordinates too
  if (is_hex) deform(mesh, 1);
  const auto dofs = dofs_on(*backend, mesh, degree, 1);
  const std::vector<std::vector<int>> materials{std::vector<int>(mesh.blocks[0].count)};
  const Diffusion diffusion("diffusion", *backend, mesh, {{{Expression(2)}, Expression(3)}}, materials, 1);
  const Form ordinary{dofs, dofs, diffusion.parts(*dofs, {degree + 1})};
  ASSERT_EQ(ordinary.parts.size(), 1U);
  const Form twin{
      dofs, dofs, {at_its_quadrature_points(ordinary.parts[0], *dofs, quadrature_with(GetParam(), degree + 1))}};

  const auto product = [&](const Form& form) {
    Array<double> y = dofs->noise<double>();
    Operator<double>(form).apply(dofs->noise<double>(), y);
    return y.download();
  };
  expect_close(product(twin), product(ordinary));
  expect_close(Diagonal(twin).assemble().download(), Diagonal(ordinary).assemble().download());
  const SparseRows matrix = Assembler(twin).assemble();
  const SparseRows expected = Assembler(ordinary).assemble();
  EXPECT_EQ(matrix.columns, expected.columns);
  expect_close(matrix.values, expected.values);

  std::vector<double> doubled = product(ordinary);
  for (double& entry : doubled) entry *= 2;
  expect_close(product({dofs, dofs, {twin.parts[0], ordinary.parts[0]}}), doubled);
}

INSTANTIATE_TEST_SUITE_P(Shapes, ParallelExactness, testing::ValuesIn(every_shape),
                         [](const auto& shape) { return std::string(name_of(shape.param)); });

}  // namespace
}  // namespace lobatto::test
