// Every backend's terms at points against cpu/ref, with empty and crowded cells.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

#include "backends/choice/open_backend.h"
#include "backends/table.h"
#include "clouds.h"
#include "kernels/laws/mixture.h"
#include "model/forms/mass.h"
#include "model/points/point_laws.h"
#include "operators/assembly.h"
#include "operators/diagonal.h"

namespace lobatto::test {
namespace {

using kernels::Fields;
using kernels::PointData;
using kernels::Values;
using kernels::ValuesAndGradient;

template <int dim>
using EveryKind = kernels::Mixture<
    Fields<ValuesAndGradient<dim, 2>, kernels::Gradient<dim>, kernels::CellData<2>, kernels::Weight<dim>, PointData<2>>,
    Fields<ValuesAndGradient<dim, 2>, PointData<2>>>;
template <int dim>
using Linear =
    kernels::ScaledMixture<Fields<ValuesAndGradient<dim, 2>, PointData<1>>, Fields<ValuesAndGradient<dim, 2>>>;

/// mass: one component, beside the ordinary mass; fields: every kind of them; linear: with diagonals and the matrix.
enum class Trial { mass, fields, linear };

struct Row {
  Shape shape;
  int degree;
  Trial trial;
  bool in_fp32 = false;
};

/// Making one starts the compiler and does not wait.
class Outcome {
 public:
  Outcome(Backend& backend, const Mesh& mesh, const Row& row)
      : dofs_(dofs_on(backend, mesh, row.degree, row.trial == Trial::mass ? 1 : 2)), form_{dofs_, dofs_, {}} {
    const HeldPoints points = cloud_in(mesh, 300);
    const auto set = std::make_shared<const PointSet>(backend, mesh, 0, points, noise_of(points.size(), 1));
    const Binding u = set->field(dofs_->shared_space());
    const Binding factors = set->data(noise_of(points.size(), 2));
    SubOperator& part = form_.parts.emplace_back(at_points("a trial", set, {u, factors}, {u}));
    if (row.trial == Trial::mass) {
      const std::vector<std::vector<Expression>> one{{Expression(1)}};
      const Patch patch(backend, select_cells(mesh, 0), std::make_shared<DeviceExpressions>(backend.device(), one, 1));
      form_.parts = {mass_at_points("mass", set, *dofs_, factors),
                     mass_part("mass", patch, *dofs_, gauss_rule(row.shape, row.degree + 1), 1)};
    } else if (row.trial == Trial::fields) {
      bind_every_kind(part, *set, mesh);
    } else {
      with_dimension<1>(mesh.dimension, [&](auto dim) { part.set_linear_law(Linear<decltype(dim)::value>{}); });
      blocks_.emplace(form_, Diagonal::Kind::point_blocks);
      assembler_.emplace(form_);
    }
    if (row.in_fp32) {
      single_.emplace(form_);
    } else {
      double_.emplace(form_);
    }
  }

  std::vector<std::string> strategies() { return single_ ? single_->strategies() : double_->strategies(); }

  /// The product, then whatever else the trial gives.
  std::vector<std::vector<double>> numbers() {
    std::vector<std::vector<double>> all = single_ ? apply(*single_) : apply(*double_);
    if (!blocks_) return all;
    all.push_back(blocks_->assemble().download());
    const SparseRows matrix = assembler_->assemble();
    all.push_back(matrix.values);
    std::vector<double> of_matrix(dofs_->owned_size() * 2);
    for (Index row = 0; row < matrix.rows(); ++row)
      for (Index k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
        if (matrix.columns[k] / 2 == (matrix.first_row + row) / 2)
          of_matrix[2 * row + matrix.columns[k] % 2] = matrix.values[k];
    expect_close({all[1].begin(), all[1].begin() + std::ssize(of_matrix)}, of_matrix);
    return all;
  }

 private:
  void bind_every_kind(SubOperator& part, const PointSet& set, const Mesh& mesh) {
    const auto random = [&](std::size_t count) {
      return data_from_host(dofs_->backend(), [count] { return noise_of(count, 3); });
    };
    const auto linear = std::make_shared<const Space>(make_space(mesh, 1));
    Binding passive = set.field(linear);
    passive.data = random(linear->count);
    const std::vector<double> pairs = noise_of(std::size_t{2} * set.size(), 4);
    part.inputs = {part.inputs[0], passive, stored(random(2 * set.batches()->cells.size())), {}, set.data(pairs, 2)};
    written_ = part.outputs.emplace_back(set.data(pairs, 2)).data;
    part.law =
        with_dimension<1>(mesh.dimension, [](auto dim) { return handle_of(EveryKind<decltype(dim)::value>{0.5}); });
  }

  template <class Real>
  std::vector<std::vector<double>> apply(Operator<Real>& matrix) {
    const auto widened = [](const Array<Real>& array) {
      const std::vector<Real> values = array.download();
      return std::vector<double>(values.begin(), values.end());
    };
    Array<Real> y = dofs_->noise<Real>();  // to be overwritten
    matrix.apply(dofs_->noise<Real>(), y);
    if (written_) return {widened(y), widened(*written_->get<Real>())};
    return {widened(y)};
  }

  std::shared_ptr<Dofs> dofs_;
  Form form_;
  std::shared_ptr<StoredData> written_;
  std::optional<Operator<double>> double_;
  std::optional<Operator<float>> single_;
  std::optional<Diagonal> blocks_;
  std::optional<Assembler> assembler_;
};

std::vector<Row> rows_for(const std::string& backend) {
  using enum Shape;
  using enum Trial;
  if (runs_whole_table() || backend == "cpu/ref") {
    std::vector<Row> rows;
    for (const Shape shape : every_shape) {
      rows.push_back({shape, 2, linear});
      if (backend != "cpu/ref")
        rows.insert(rows.end(), {{shape, 3, fields}, {shape, 1, fields, true}, {shape, 6, mass}});
    }
    if (backend != "cpu/ref") rows.insert(rows.end(), {{hexahedron, 3, mass}, {quadrilateral, 12, fields}});
    return rows;
  }
  if (backend == "gen") return {{hexahedron, 3, mass}, {hexahedron, 2, fields, true}, {triangle, 2, linear}};
  if (backend == "cpu") return {{hexahedron, 2, fields}, {pyramid, 1, fields, true}};
  if (backend == "shared") return {{quadrilateral, 3, fields}};
  if (backend == "magma") return {{triangle, 3, fields}};
  return {{hexahedron, 1, fields}};
}

class ParallelAgreement : public testing::TestWithParam<std::string> {
 protected:
  void compare(const std::vector<Row>& rows) {
    std::deque<Mesh> meshes;
    std::deque<Outcome> outcomes;
    for (const Row& row : rows)
      outcomes.emplace_back(*backend, meshes.emplace_back(row_of(row.shape, is_tensor(row.shape) ? 11 : 3)), row);
    const auto reference = open_backend("cpu/ref", Communicator::world());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Row row = rows[i];
      SCOPED_TRACE(testing::Message() << "row " << i << ": " << name_of(row.shape) << ", degree " << row.degree);
      const double tolerance = std::exchange(row.in_fp32, false) ? 2e-5 : 1e-12;
      EXPECT_THAT(outcomes[i].strategies(), testing::Each(backend->name()));
      const auto actual = outcomes[i].numbers();
      const auto expected = Outcome(*reference, meshes[i], row).numbers();
      for (std::size_t k = 0; k < expected.size(); ++k) expect_close(actual.at(k), expected[k], tolerance);
      if (backend->needs_ordered_sums()) {
        EXPECT_EQ(outcomes[i].numbers(), actual);
      }
    }
  }

  std::unique_ptr<Backend> backend =
      GetParam().starts_with("cpu") ? open_backend(GetParam(), Communicator::world()) : open_gpu_backend(GetParam());
};

TEST_P(ParallelAgreement, WithTheReference) { compare(rows_for(GetParam())); }

TEST_P(ParallelAgreement, InAFixedOrder) {
  backend->require_fixed_order(true);
  compare({rows_for(GetParam())[0]});
}

TEST_P(ParallelAgreement, OperatorsFollowPointsThatMove) {
  if (GetParam() == "shared" || GetParam() == "magma") return;  // they share ref's stages at the points
  const Mesh mesh = row_of(Shape::line, 11);
  const HeldPoints cloud = cloud_in(mesh, 3);
  const std::vector<double> factors = noise_of(3, 1);
  const auto reference = open_backend("cpu/ref", Communicator::world());
  const auto form_of = [&](Backend& on, const std::shared_ptr<const PointSet>& set) {
    const auto dofs = dofs_on(on, mesh, 2, 1);
    return Form{dofs, dofs, {mass_at_points("mass", set, *dofs, set->data(std::span(factors).first(set->size())))}};
  };
  const auto product = [](Operator<double>& matrix) {
    Array<double> y = matrix.test().noise<double>();
    matrix.apply(matrix.test().noise<double>(), y);
    return y.download();
  };
  for (const bool in_order : {false, true}) {
    backend->require_fixed_order(in_order);
    const auto set = std::make_shared<PointSet>(*backend, mesh, 0, HeldPoints{}, PointSet::Room{3});
    const Form form = form_of(*backend, set);
    Operator<double> matrix(form);
    for (const std::size_t step : {2, 0, 1}) {
      HeldPoints points;
      for (std::size_t i = 0; i <= step && !cloud.empty(); ++i)
        points.push_back(cloud[(cloud.size() - 1) * (i + 1) / 3]);
      set->move_to(points);
      const Form at_rest = form_of(*reference, std::make_shared<const PointSet>(*reference, mesh, 0, points));
      Operator<double> expected(at_rest);
      expect_close(product(matrix), product(expected));
      expect_close(Diagonal(form).assemble().download(), Diagonal(at_rest).assemble().download());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Backends, ParallelAgreement,
                         testing::Values("cpu/ref", "cpu", "gen", "shared", "magma", "ref"),
                         [](const auto& name) { return name.param == "cpu/ref" ? "cpu_ref" : name.param; });

TEST(Batches, FollowThePointsAndNotTheFullestCell) {
  const auto backend = open_backend("cpu/ref", Communicator::world());
  const Mesh mesh = row_of(Shape::quadrilateral, 5);
  const PointSet set(*backend, mesh, 0, cloud_in(mesh, 2 * kernels::max_batch_points + 1));
  EXPECT_THAT(set.batches()->cells, testing::ElementsAre(0, 0, 0, 2, 3, 4));
}

}  // namespace
}  // namespace lobatto::test
