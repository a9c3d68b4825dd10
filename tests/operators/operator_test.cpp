// Composite operators across ranks, the classes of geometry, and transfers.
#include "operators/operator.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "backends/table.h"
#include "mesh/geometry/geometry.h"
#include "mesh/load/load_mesh.h"
#include "model/fixture.h"
#include "model/forms/diffusion.h"
#include "operators/transfer.h"
#include "physics/solid/laws/elasticity.h"
#include "samples.h"

namespace lobatto::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

/// Every reference cell is its own mirror image in the plane x = y.
template <class T>
void mirror(const Element& element, T* row) {
  const std::vector<Point>& nodes = element.nodes();
  for (int i = 0; i < element.size(); ++i)
    if (const int j = node_at(element, {nodes[i][1], nodes[i][0], nodes[i][2]}); j < i) std::swap(row[i], row[j]);
}

/// With positive Jacobians, as load_mesh gives, and no groups.
Mesh oriented_mesh(const MeshRecipe& recipe) {
  Mesh mesh = make_mesh(recipe);
  mesh.groups.clear();
  for (CellBlock& block : mesh.blocks) {
    const Element& corners = lagrange_element(block.shape, 1);
    const Element& element = lagrange_element(block.shape, block.order);
    const GeometryMap map(block.shape, block.order, std::vector{reference_centre(block.shape)});
    for (int cell = 0; cell < block.count && mesh.dimension == 3; ++cell) {
      if (map.jacobian(block.coordinates_of(cell), 0).determinant() > 0) continue;
      mirror(corners, block.vertices.data() + Index{cell} * corners.size());
      mirror(element, block.coordinates.data() + Index{cell} * element.size());
    }
  }
  return mesh;
}

std::vector<double> at_nodes(const Dofs& dofs, const std::function<double(const Point&)>& field) {
  std::vector<double> values;
  for (const Point& at : node_coordinates(dofs.space())) values.push_back(field(at));
  return values;
}

/// Two anisotropic materials, in alternate cells.
class Conduction {
 public:
  static constexpr double scale = 0.375;

  Conduction(Backend& backend, const Mesh& mesh, double reaction, bool store_all)
      : material_of_(alternating(mesh)),
        diffusion_("diffusion", backend, mesh, {material(1, reaction), material(7, reaction)}, material_of_, scale,
                   store_all) {}

  Form form(const std::shared_ptr<Dofs>& dofs) const {
    return {dofs, dofs, diffusion_.parts(*dofs, {dofs->space().degree + 2})};
  }

  static DiffusionMaterial material(double factor, double reaction) {
    DiffusionMaterial material{{}, Expression(factor * reaction)};
    for (const double entry : {3.0, 0.5, -0.25, 2.0, 0.75, 5.0}) material.tensor.emplace_back(factor * entry);
    return material;
  }

 private:
  static std::vector<std::vector<int>> alternating(const Mesh& mesh) {
    std::vector<std::vector<int>> materials;
    for (const CellBlock& block : mesh.blocks) {
      materials.emplace_back(block.count);
      for (int cell = 0; cell < block.count; ++cell) materials.back()[cell] = cell % 2;
    }
    return materials;
  }

  std::vector<std::vector<int>> material_of_;
  Diffusion diffusion_;
};

/// Compares with stored factors, in both precisions, and gives the names of the parts.
std::vector<std::string> compare_classes(Backend& backend, const MeshRecipe& recipe, int degree, double reaction) {
  SCOPED_TRACE(name_of(recipe.grid) + ", degree " + std::to_string(degree));
  const Mesh mesh = oriented_mesh(recipe);
  const auto dofs = make_dofs(backend, mesh, degree, 1);
  const Conduction stored(backend, mesh, reaction, true);
  const Conduction fastest(backend, mesh, reaction, false);
  const Form form = fastest.form(dofs);
  const std::vector<double> expected = product_with_noise(stored.form(dofs));
  expect_close(product_with_noise(form), expected);

  Array<float> y = dofs->zeros<float>();
  Operator<float>(form, Usage::once).apply(dofs->noise<float>(), y);
  const std::vector<float> rounded = y.download();
  expect_close({rounded.begin(), rounded.end()}, expected, 1e-5);

  std::vector<std::string> names;
  for (const SubOperator& part : form.parts) names.push_back(part.name);
  return names;
}

/// Exact in binary, so that cells stay affine however far away they are.
Point sheared(const Point& at) { return {1e6 + 2 * at[0] + at[1] / 2, -3e5 + at[1] + at[2] / 4, at[2] + at[0] / 8}; }

/// Straight up to x = 2, twisted from there to x = 4, and curved beyond.
Point three_ways(const Point& at) {
  const double twist = std::clamp(at[0] - 2, 0.0, 2.0);
  const double bulge = std::max(at[0] - 4, 0.0);
  return {1e3 + at[0] + bulge * at[1] * at[1] / 32, at[1] + twist * at[1] * at[2] / 16, at[2] + twist * at[1] / 8};
}

const MeshRecipe three_classes{.grid = {{6, 2, 2}, {Shape::hexahedron}}, .bend = three_ways, .order = 2};

TEST(ParallelGeometry, AffineCellsOfEveryShape) {
  const auto backend = open_any("cpu/ref");
  for (const Grid& grid : all_grids())
    for (const int degree : {1, 2, 3})
      for (const double reaction : {0.0, 1.5})
        EXPECT_THAT(compare_classes(*backend, {.grid = grid, .bend = sheared}, degree, reaction),
                    testing::Each(StartsWith("diffusion on affine")));
}

TEST(ParallelGeometry, AMeshWithAllThreeClasses) {
  for (const double reaction : {0.0, 1.5})
    EXPECT_THAT(compare_classes(*open_any("cpu/ref"), three_classes, 3, reaction),
                ElementsAre(StartsWith("diffusion on affine"), StartsWith("diffusion on trilinear"),
                            StartsWith("diffusion on general")));
}

TEST(ParallelGeometry, TheFusedKernelsOfAllThreeClasses) {
  for (const char* name : {"cpu", "gen"}) {
    const auto backend = open_any(name);
    EXPECT_EQ(compare_classes(*backend, three_classes, 2, 1.5).size(), 3);
    EXPECT_THAT(backend->fallbacks(), testing::IsEmpty());
  }
}

/// Twisted throughout.
const MeshRecipe twisted{
    .grid = {{3, 3, 2}, {Shape::hexahedron}}, .bend = [](const Point& at) {
      return Point{at[0] + at[1] * at[2] / 9, at[1] + at[0] * at[1] * at[2] / 16, at[2] + at[0] * at[1] / 8};
    }};

/// Compares with the reference backend, on a mesh whose cells leave the last block part empty.
void check_columns(Backend& backend, int degree, int points, bool is_solid, const std::optional<BlockShape>& shape) {
  SCOPED_TRACE(fmt::format("{}, degree {}, {} points", backend.name(), degree, points));
  const Mesh mesh = oriented_mesh(twisted);
  const std::vector<std::vector<int>> material_of{std::vector<int>(mesh.blocks[0].count)};
  const auto product = [&](Backend& on) {
    const auto dofs = make_dofs(on, mesh, degree, is_solid ? 3 : 1);
    const Diffusion diffusion("diffusion", on, mesh, {Conduction::material(1, 1.5)}, material_of, 1);
    const Elasticity elasticity(on, mesh, {{Expression(2), Expression(0.3)}}, material_of, false, 1);
    Form form{dofs, dofs, is_solid ? elasticity.parts(*dofs, points) : diffusion.parts(*dofs, {points})};
    EXPECT_THAT(form.parts.at(0).name, testing::HasSubstr("trilinear"));
    form.parts[0].block_shape = shape;
    return product_with_noise(form);
  };
  expect_close(product(backend), product(*open_any("cpu/ref")));
  EXPECT_THAT(backend.fallbacks(), testing::IsEmpty());
}

TEST(ParallelGeometry, TheColumnKernelOnACpu) {
  const auto backend = open_any("cpu");
  for (const auto& [degree, points] : {std::pair(1, 3), {2, 3}, {6, 8}})
    check_columns(*backend, degree, points, false, {});
  check_columns(*backend, 2, 4, true, {});
}

TEST(ParallelGeometry, TheColumnKernelOnAGpu) {
  const auto backend = open_any("gen");
  for (const TensorMethod method : {TensorMethod::columns, TensorMethod::columns_and_planes}) {
    const BlockShape in_rounds{.cells = 7, .prefetches = true, .method = method, .threads = 64};
    check_columns(*backend, 2, 4, false, in_rounds);
    check_columns(*backend, 3, 4, false, BlockShape{.cells = 4, .method = method});
    check_columns(*backend, 3, 5, true, BlockShape{.cells = 5, .method = method, .threads = 64});
  }
}

TEST(ParallelGeometry, CurvedCellsGiveTheExactEnergy) {
  // On bent [0, 2]^3, whose volume is 9.6, u = 1 + x - 2y + z has grad u . K grad u = 10.5.
  const auto backend = open_any("cpu/ref");
  const Mesh mesh = oriented_mesh({.grid = mixed_grid(), .bend = bent, .order = 2});
  std::vector<std::vector<int>> material_of;
  for (const CellBlock& block : mesh.blocks) material_of.emplace_back(block.count);
  const Diffusion diffusion("diffusion", *backend, mesh, {Conduction::material(1, 0)}, material_of, 2);
  const auto dofs = make_dofs(*backend, mesh, 2, 1);
  const Array<double> u(dofs->device(), at_nodes(*dofs, [](const Point& at) { return 1 + at[0] - 2 * at[1] + at[2]; }));
  Array<double> product = dofs->zeros<double>();
  Operator<double>({dofs, dofs, diffusion.parts(*dofs, {4})}).apply(u, product);
  EXPECT_NEAR(dofs->dot(u, product), 2 * 9.6 * 10.5, 1e-10);
}

void check_transfer(Backend& backend, const Mesh& mesh, int low, int high) {
  const auto coarse = make_dofs(backend, mesh, low, 1);
  const auto fine = make_dofs(backend, mesh, high, 1);
  const Transfer transfer = make_transfer(coarse, fine);
  const auto polynomial = [&](const Point& at) { return std::pow(1 + at[0] - at[1] / 2 + at[2] / 3, low); };
  Operator<double> prolongation(transfer.prolongation);
  const Array<double> few(backend.device(), at_nodes(*coarse, polynomial));
  Array<double> many = fine->noise<double>();
  prolongation.apply(few, many);
  expect_close(many.download(), at_nodes(*fine, polynomial));
  prolongation.add(few, many);
  expect_close(many.download(), at_nodes(*fine, [&](const Point& at) { return 2 * polynomial(at); }));

  const Array<double> up(backend.device(), product_with_noise(transfer.prolongation));
  const Array<double> down(backend.device(), product_with_noise(transfer.restriction));
  EXPECT_NEAR(fine->dot(up, fine->noise<double>()), coarse->dot(down, coarse->noise<double>()), 1e-11);
}

TEST(ParallelTransfer, ReproducesPolynomialsAndRestrictsByItsTranspose) {
  const auto backend = open_any("cpu/ref");
  for (const Grid& grid : all_grids()) {
    SCOPED_TRACE(name_of(grid));
    const Mesh mesh = scrambled_mesh(grid, Communicator::world().size(), 4);
    for (const auto& [low, high] : {std::pair(1, 2), {1, 3}, {3, 5}}) check_transfer(*backend, mesh, low, high);
  }
}

TEST(ParallelTransfer, MasksDoAsTablesWithGaps) {
  for (const char* name : {"gen", "ref"}) {
    const auto backend = open_any(name);
    const Mesh mesh = scrambled_mesh(mixed_grid(), Communicator::world().size(), 4);
    const auto coarse = make_dofs(*backend, mesh, 1, 1);
    const auto fine = make_dofs(*backend, mesh, 3, 1);
    Transfer compact = make_compact_transfer(coarse, fine);
    Transfer plain = make_transfer(coarse, fine);
    for (Transfer* transfer : {&compact, &plain})
      for (Form* form : {&transfer->prolongation, &transfer->restriction})
        std::erase_if(form->parts, [](const SubOperator& part) { return !part.rule.tensor; });
    EXPECT_TRUE(compact.prolongation.parts.at(0).outputs[0].mask);
    expect_close(product_with_noise(compact.prolongation), product_with_noise(plain.prolongation));
    expect_close(product_with_noise(compact.restriction), product_with_noise(plain.restriction));
  }
}

TEST(ParallelHalo, CopiesOfANodeAgreeToTheBit) {
  for (const char* name : {"cpu/ref", "ref"}) {
    const auto backend = open_any(name);
    const Mesh mesh = scrambled_mesh(mixed_grid(), Communicator::world().size(), 2);
    const auto dofs = make_dofs(*backend, mesh, 2, 2);
    const std::vector<double> product = product_with_noise(coupled_form(dofs));
    std::vector<double> largest = product;
    combine_shared(dofs->space(), std::span(largest), Combine::max, 2);
    EXPECT_EQ(product, largest);
  }
}

/// Whether three solves on one GPU give the same bits. Nothing but the fixed values loads the body.
bool repeats_exactly(bool deterministic) {
  const auto backend = open_any("ref");
  MeshSource source;
  source.box = Box{.cells = {12, 10}, .shape = Shape::triangle, .warp = 0.1};
  const Mesh mesh = load_mesh(source, Communicator::world());
  HeatCase input = plain_case(2);
  input.boundaries = {fixed_at({"boundary"}, "exp(x) * sin(y)")};
  input.solver = {1e-6, 50, KrylovMethod::cg, PreconditionerKind::multigrid, false, deterministic};
  backend->require_fixed_order(deterministic);
  const HeatModel model = bind_heat_model(input, mesh);
  const Space space = make_space(mesh, 2);
  const auto solve = [&] {
    const Result result = solve_heat(input, model, *backend);
    EXPECT_FALSE(result.failure);
    return result.solution.value().values;
  };
  const std::vector<double> first = solve();
  const std::vector<double> second = solve();
  const std::vector<double> third = solve();
  std::vector<double> exact;
  for (const Point& at : node_coordinates(space)) exact.push_back(std::exp(at[0]) * std::sin(at[1]));
  expect_close(first, exact, 1e-4);
  return mesh.communicator.all(first == second && first == third);
}

TEST(ParallelDeterminism, AFixedOrderRepeatsBitForBit) {
  EXPECT_TRUE(repeats_exactly(true));
  // The stand-in shuffles its threads; a real GPU may happen to repeat itself.
  if (!runs_whole_table()) {
    EXPECT_FALSE(repeats_exactly(false));
  }
}

}  // namespace
}  // namespace lobatto::test
