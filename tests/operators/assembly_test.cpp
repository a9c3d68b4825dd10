// The assembled matrix against the apply, and the diagonals against the matrix.
#include "operators/assembly.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

#include "backends/table.h"
#include "operators/diagonal.h"
#include "operators/transfer.h"
#include "samples.h"
#include "space/scrambled_mesh.h"

namespace lobatto::test {
namespace {

using testing::Each;
using testing::IsEmpty;

const Grid plane_grid{{3, 2, 1}, {Shape::quadrilateral, Shape::triangle}};

/// One rank of several gets no cells if `spares_a_rank`.
Mesh mesh_of(const Grid& grid, bool spares_a_rank = false) {
  return scrambled_mesh(grid, std::max(1, Communicator::world().size() - (spares_a_rank ? 1 : 0)), 5);
}

class Table : public testing::TestWithParam<std::string> {
 protected:
  /// Two squares or cubes, or one where the cells' matrices are large.
  const Mesh& mesh(Shape shape, int degree) {
    return meshes.emplace_back(mesh_of({{lagrange_element(shape, degree).size() > 100 ? 1 : 2, 1, 1}, {shape}}));
  }
  void add_square(Shape shape, int degree) {
    rows.emplace_back(coupled_form(make_dofs(*backend, mesh(shape, degree), degree, degree <= 2 ? 2 : 1)));
  }
  void add_rectangular(Shape shape, int degree, int test_degree) {
    const Mesh& cells = mesh(shape, degree);
    rows.emplace_back(several_fields_form(make_dofs(*backend, cells, degree, 2, true),
                                          make_dofs(*backend, cells, test_degree, 3, true)));
  }

  std::unique_ptr<Backend> backend = open_any(GetParam());
  std::deque<Mesh> meshes;
  std::deque<Comparison> rows;
};

TEST_P(Table, MatrixAndDiagonalsAgreeWithTheApply) {
  const bool compiles_little = GetParam().ends_with("ref");
  for (const Shape shape : {Shape::hexahedron, Shape::prism, Shape::pyramid, Shape::tetrahedron, Shape::quadrilateral,
                            Shape::triangle, Shape::line}) {
    const int usual = dimension_of(shape) == 3 && !compiles_little ? 1 : 2;
    const int highest = runs_whole_table() ? max_degree(shape) : GetParam() == "cpu/ref" ? 4 : 0;
    for (int degree = std::max(usual, highest); degree >= (highest > 0 ? 1 : usual); --degree)
      add_square(shape, degree);
    if (highest > 0 || shape == Shape::quadrilateral) add_rectangular(shape, 1, 2);
    if (GetParam() == "cpu/ref") add_rectangular(shape, 3, 2);
  }
  for (; !rows.empty(); rows.pop_front()) rows.front().run();
  EXPECT_THAT(backend->fallbacks(), IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Conformance, Table, testing::Values("cpu/ref", "cpu", "ref", "shared", "magma", "gen"),
                         [](const auto& each) { return each.param == "cpu/ref" ? "cpu_ref" : each.param; });

/// On the host and on a GPU, with kernels that take any size.
class ParallelAssembly : public testing::TestWithParam<std::string> {
 protected:
  std::unique_ptr<Backend> backend = open_any(GetParam());
};

TEST_P(ParallelAssembly, MixedMeshesWithAndWithoutFixedEntries) {
  for (const bool fixes : {false, true}) {
    const Mesh mesh = mesh_of(backend->device().is_host() ? mixed_grid() : plane_grid, fixes);
    const auto dofs = make_dofs(*backend, mesh, 2, 2, fixes);
    Comparison(coupled_form(dofs)).run();
    Comparison(several_fields_form(dofs, make_dofs(*backend, mesh, 1, 3, fixes))).run();
  }
}

TEST_P(ParallelAssembly, TransfersHaveGaps) {
  const Mesh mesh = mesh_of(plane_grid);
  const Transfer transfer = make_transfer(make_dofs(*backend, mesh, 2, 1, true), make_dofs(*backend, mesh, 4, 1, true));
  Comparison(transfer.prolongation).run();
  Comparison(transfer.restriction).run();
}

TEST_P(ParallelAssembly, DiagonalsOfSeveralActiveFieldsBesideALinearLaw) {
  const Mesh mesh = mesh_of(plane_grid, true);
  const auto dofs = make_dofs(*backend, mesh, 2, 2);
  Form form = several_fields_form(dofs, dofs);
  Comparison(form).run();
  form.parts.push_back(coupled_form(dofs).parts[0]);
  Comparison(form).run();
}

TEST_P(ParallelAssembly, DiagonalsOfCellsThatSpanAPeriod) {
  for (const int cells_across : {1, 2}) {
    const Mesh mesh = mesh_of({{3, cells_across, 1}, plane_grid.shapes, {{{0, 1.0 * cells_across, 0}}}});
    for (const int degree : {1, 3}) Comparison(coupled_form(make_dofs(*backend, mesh, degree, 2))).run();
  }
}

TEST_P(ParallelAssembly, ASecondAssemblyTakesTheNewPassiveData) {
  const Mesh mesh = mesh_of(plane_grid);
  const Form form = coupled_form(make_dofs(*backend, mesh, 2, 2));
  Assembler assembler(form);
  Diagonal diagonal(form);
  const SparseRows before = assembler.assemble();
  diagonal.assemble();
  for (const SubOperator& part : form.parts) {
    const auto data = part.inputs.back().data->get<double>();
    std::vector<double> values = data->download();
    for (double& value : values) value *= value;
    data->upload(values);
  }
  const SparseRows after = assembler.assemble();
  EXPECT_EQ(after.columns, before.columns);
  EXPECT_TRUE(mesh.communicator.any(after.values != before.values));
  expect_close(rows_times_noise(after, form), first(product_with_noise(form), after.rows()));
  expect_close(first(diagonal.assemble().download(), after.rows()), diagonal_blocks(after, 1));
}

TEST_P(ParallelAssembly, APassiveOutputIsOverwrittenByApplyAndUntouchedByAssembly) {
  const Mesh mesh = mesh_of({{3, 2, 1}, {Shape::quadrilateral}});
  const auto dofs = make_dofs(*backend, mesh, 2, 2);
  const Form form = several_fields_form(dofs, dofs);
  Operator<double> matrix(form);
  matrix.prepare();
  const auto passive = form.parts[0].outputs[1].data->get<double>();
  const Array<double> x = dofs->noise<double>();
  Array<double> y = dofs->zeros<double>();
  passive->zero();
  matrix.add(x, y);
  std::vector<double> expected = passive->download();

  matrix.apply(x, y);
  expect_close(passive->download(), expected);
  Assembler(form).assemble();
  expect_close(passive->download(), expected);
  matrix.add(x, y);
  for (double& value : expected) value *= 2;
  expect_close(passive->download(), expected);
}

INSTANTIATE_TEST_SUITE_P(, ParallelAssembly, testing::Values("cpu/ref", "ref"),
                         [](const auto& each) { return each.param == "ref" ? "gpu" : "host"; });

}  // namespace
}  // namespace lobatto::test
