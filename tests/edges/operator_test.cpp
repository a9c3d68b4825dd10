// Operators on edge spaces, on meshes whose cells are turned, and whose vertices are numbered, at random.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <deque>

#include "backends/table.h"
#include "model/forms/diffusion.h"
#include "operators/comparison.h"
#include "operators/edges/cohomology.h"
#include "operators/edges/discrete_gradient.h"
#include "operators/edges/edge_fields.h"
#include "physics/maxwell/laws/curl_curl.h"
#include "space/edge_space.h"
#include "space/scrambled_mesh.h"

namespace lobatto::test {
namespace {

constexpr Shape edge_shapes[] = {Shape::tetrahedron, Shape::hexahedron};
constexpr EdgeSlots both_slots{true, true};

/// A grid that is sheared, and bent as well if `bend` is not 0, with forms on it.
class EdgeMesh {
 public:
  EdgeMesh(const Grid& grid, double bend, unsigned seed = 6)
      : mesh_(scrambled_mesh(grid, Communicator::world().size(), seed)),
        material_of_{std::vector<int>(mesh_.blocks[0].count)} {
    for (Point& at : mesh_.blocks[0].coordinates) {
      const auto [x, y, z] = at;
      at = {1.3 * x + 0.2 * y + bend * y * z, 0.7 * y - 0.1 * z + bend * x * z, z + 0.3 * x - bend * x * y};
    }
  }

  const Mesh& mesh() const { return mesh_; }

  std::shared_ptr<Dofs> edges(Backend& backend, int degree) const {
    return std::make_shared<Dofs>(backend, std::make_shared<const Space>(make_edge_space(mesh_, degree)), 1);
  }
  std::shared_ptr<Dofs> nodes(Backend& backend, int degree) const {
    return std::make_shared<Dofs>(backend, std::make_shared<const Space>(make_space(mesh_, degree)), 1);
  }

  Form form(const std::shared_ptr<Dofs>& dofs, EdgeSlots slots, bool store_all = false, int points = 0) const {
    const CurlCurlMaterial material{Expression(slots.values ? 3 : 0),
                                    slots.curl ? std::optional(Expression(0.7)) : std::nullopt};
    return CurlCurl("curl-curl", dofs->backend(), mesh_, {material}, material_of_, 1, store_all)
        .form(dofs, points > 0 ? points : dofs->space().degree + 2);
  }

  Form laplacian(const std::shared_ptr<Dofs>& dofs) const {
    const Diffusion diffusion("diffusion", dofs->backend(), mesh_, {{{Expression(3)}, Expression(0)}}, material_of_, 1);
    return {dofs, dofs, diffusion.parts(*dofs, {dofs->space().degree + 2})};
  }

 private:
  Mesh mesh_;
  std::vector<std::vector<int>> material_of_;
};

Array<double> times(const Form& form, const Array<double>& x) {
  Array<double> y = form.test->zeros<double>();
  Operator<double>(form).apply(x, y);
  return y;
}

/// Two periods, of one cube and of two, join entities of a cell to others of the same.
Grid small_grid(Shape shape, bool is_periodic) {
  return {
      {2, 2, 1}, {shape}, is_periodic ? std::vector<Period>{{{2, 0, 0}}, {{0, 0, 1}}} : std::vector<Period>{}, false};
}

class ParallelEdges : public testing::TestWithParam<bool> {
 protected:
  std::unique_ptr<Backend> backend = open_any("cpu/ref");
};

TEST_P(ParallelEdges, GradientsHaveNoCurlAndTheMassOfTheLaplacian) {
  for (const Shape shape : edge_shapes)
    for (int degree = 1; degree <= 4; ++degree) {
      SCOPED_TRACE(std::string(name_of(shape)) + std::to_string(degree));
      const EdgeMesh cells(small_grid(shape, GetParam()), 0.05, degree);
      const DiscreteGradient gradient(cells.nodes(*backend, degree), cells.edges(*backend, degree));
      Dofs& edges = *gradient.edges();
      const Array<double> potential = gradient.nodes()->noise<double>();
      Array<double> field = edges.zeros<double>();
      gradient.add(1, potential, field);

      const Form curl = cells.form(gradient.edges(), {.curl = true});
      const Array<double> nothing = times(curl, field);
      const Array<double> something = times(curl, edges.noise<double>());
      EXPECT_LT(std::sqrt(edges.dot(nothing, nothing) / edges.dot(something, something)), 1e-13);

      Array<double> load = gradient.nodes()->zeros<double>();
      gradient.apply_transpose(times(cells.form(gradient.edges(), {.values = true}), field), load);
      expect_close(load.download(), times(cells.laplacian(gradient.nodes()), potential).download());
    }
}

TEST_P(ParallelEdges, TransfersKeepTheOperator) {
  for (const Shape shape : edge_shapes)
    for (const auto& [low, high] : {std::pair{1, 2}, {1, 3}, {2, 4}}) {
      const EdgeMesh cells(small_grid(shape, GetParam()), 0.05, high);
      const auto coarse = cells.edges(*backend, low);
      const auto fine = cells.edges(*backend, high);
      const Transfer transfer = make_edge_transfer(coarse, fine);
      const Array<double> x = coarse->noise<double>();
      const Array<double> above = times(cells.form(fine, both_slots), times(transfer.prolongation, x));
      expect_close(times(transfer.restriction, above).download(),
                   times(cells.form(coarse, both_slots, false, high + 2), x).download());
    }
}

TEST_P(ParallelEdges, MatrixAndDiagonalAgreeWithTheApply) {
  for (const Shape shape : edge_shapes)
    for (int degree = 1; degree <= (is_tensor(shape) ? 2 : 4); ++degree) {
      const EdgeMesh cells(small_grid(shape, GetParam()), 0.05);
      Comparison(cells.form(cells.edges(*backend, degree), both_slots)).run();
    }
}

INSTANTIATE_TEST_SUITE_P(Periods, ParallelEdges, testing::Bool());

TEST(EdgeGeometry, RecomputedAgreesWithStored) {
  const auto backend = open_any("cpu/ref");
  for (const Shape shape : edge_shapes)
    for (const double bend : {0.0, 0.1})
      for (const EdgeSlots slots : {both_slots, {true, false}, {false, true}}) {
        const EdgeMesh cells(small_grid(shape, false), bend);
        const auto dofs = cells.edges(*backend, 2);
        expect_close(product_with_noise(cells.form(dofs, slots)), product_with_noise(cells.form(dofs, slots, true)));
      }
}

struct EdgeTrial {
  Shape shape;
  int degree;
  EdgeSlots slots;
  double bend;
  bool store_all;
};

std::vector<EdgeTrial> edge_trials(const std::string& backend) {
  std::vector<EdgeTrial> trials{{Shape::hexahedron, 2, both_slots, 0.02, false},
                                {Shape::tetrahedron, 3, {false, true}, 0, false}};
  if (backend == "cpu" || backend == "gen") {
    trials.push_back({Shape::hexahedron, 1, {false, true}, 0, true});
    trials.push_back({Shape::hexahedron, 2, {true, false}, 0, false});
  }
  for (const Shape shape : edge_shapes)
    for (int degree = 1; runs_whole_table() && degree <= 4; ++degree) {
      trials.push_back({shape, degree, both_slots, 0.02, degree % 2 == 0});
      trials.push_back({shape, degree, {degree % 2 == 0, degree % 2 == 1}, 0, false});
    }
  return trials;
}

class EdgeBackends : public testing::TestWithParam<std::string> {};

TEST_P(EdgeBackends, AgreeWithTheReferenceAndWithTheirMatrices) {
  const auto reference = open_any("cpu/ref");
  const auto backend = open_any(GetParam());
  std::deque<EdgeMesh> meshes;
  std::deque<Comparison> comparisons;
  std::vector<std::pair<Form, Form>> forms;
  for (const EdgeTrial& trial : edge_trials(GetParam())) {
    const bool is_large = is_tensor(trial.shape) && (trial.degree < 3 || runs_whole_table());
    const EdgeMesh& cells = meshes.emplace_back(Grid{{3, is_large ? 3 : 2, 1}, {trial.shape}, {}, false}, trial.bend);
    const auto on = [&](Backend& each) {
      return cells.form(cells.edges(each, trial.degree), trial.slots, trial.store_all);
    };
    comparisons.emplace_back(forms.emplace_back(on(*backend), on(*reference)).first);
  }
  for (const auto& [form, plain] : forms) {
    const std::vector<double> expected = product_with_noise(plain);
    expect_close(product_with_noise(form), expected);
    backend->require_fixed_order(true);
    expect_close(product_with_noise(form), expected);
    backend->require_fixed_order(false);
  }
  for (Comparison& comparison : comparisons) comparison.run();
  EXPECT_THAT(backend->fallbacks(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Conformance, EdgeBackends, testing::Values("cpu", "ref", "shared", "magma", "gen"));

/// The nodes whose grid coordinate along `axis` is one of `levels`, and the edges between those of one level.
std::pair<std::vector<int>, std::vector<int>> on_planes(const Space& edges, const Space& nodes, int axis,
                                                        const std::vector<double>& levels) {
  const std::vector<Point> places = node_coordinates(nodes);
  const auto is_held = [&](int node) { return std::count(levels.begin(), levels.end(), places[node][axis]) > 0; };
  const std::vector<int> ends = segment_ends(edges, nodes);
  std::pair<std::vector<int>, std::vector<int>> held;
  for (int edge = 0; edge < edges.count; ++edge)
    if (is_held(ends[2 * edge]) && places[ends[2 * edge]][axis] == places[ends[2 * edge + 1]][axis])
      held.first.push_back(edge);
  for (int node = 0; node < nodes.count; ++node)
    if (is_held(node)) held.second.push_back(node);
  return held;
}

TEST(ParallelCohomology, CountsPeriodsAndPathsBetweenWalls) {
  struct Row {
    std::vector<Period> periods;
    std::vector<double> walls;  // planes of constant z
    std::size_t fields;
  };
  const Period x{{3, 0, 0}};
  const Period y{{0, 1, 0}};
  const Period z{{0, 0, 4}};
  const auto backend = open_any("cpu/ref");
  for (const Shape shape : edge_shapes)
    for (const Row& row : std::vector<Row>{{{}, {}, 0},
                                           {{}, {0}, 0},
                                           {{}, {0, 4}, 1},
                                           {{}, {0, 2, 4}, 2},
                                           {{x}, {}, 1},
                                           {{x}, {0}, 0},
                                           {{x, y}, {}, 2},
                                           {{x, y}, {0, 4}, 1},
                                           {{x, y, z}, {}, 3}})
      for (const unsigned seed : {1, 2}) {
        const Mesh mesh = scrambled_mesh({{3, 1, 4}, {shape}, row.periods, false}, Communicator::world().size(), seed);
        const auto edges = std::make_shared<Dofs>(*backend, std::make_shared<const Space>(make_edge_space(mesh, 1)), 1);
        const Space nodes = make_space(mesh, 1);
        const auto [held_edges, held_nodes] = on_planes(edges->space(), nodes, 2, row.walls);
        const Cohomology found = find_cohomology(edges->space(), nodes, held_edges, held_nodes);
        EXPECT_EQ(found.fields.size(), row.fields);
        EXPECT_EQ(mesh.communicator.any(!found.roots.empty()), row.walls.empty());

        const std::vector<std::vector<int>> materials{std::vector<int>(mesh.blocks[0].count)};
        const CurlCurl curl("curl-curl", *backend, mesh, {{Expression(0), Expression(1)}}, materials, 1);
        for (const std::vector<double>& values : found.fields) {
          const Array<double> field(backend->device(), values);
          const Array<double> product = times(curl.form(edges, 2), field);
          EXPECT_LT(edges->dot(product, product), 1e-26 * edges->dot(field, field));
          for (const int edge : held_edges) EXPECT_EQ(values[edge], 0);
        }
      }
}

}  // namespace
}  // namespace lobatto::test
