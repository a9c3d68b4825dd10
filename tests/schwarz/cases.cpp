#include "cases.h"

#include <gtest/gtest.h>

#include "backends/choice/open_backend.h"
#include "mesh/load/load_mesh.h"

namespace lobatto::test {

HeatCase heated_case(int degree, SmootherKind smoother) {
  HeatCase input = plain_case(degree);
  input.materials[0].source = formula("1");
  input.boundaries = {fixed_at({"boundary"}, "0")};
  input.solver = {1e-8, 500, KrylovMethod::cg, PreconditionerKind::multigrid, true, false, smoother};
  return input;
}

Mesh kershaw_mesh(int cells, double epsilon, const Communicator& communicator) {
  MeshSource source;
  source.box.emplace().cells = {6, cells, cells};
  source.box->kershaw = epsilon;
  return load_mesh(source, communicator);
}

Mesh turned_mesh(Grid grid) {
  grid.mirrors_cubes = false;
  const auto flatten = [](const Point& at) {
    const Point curved = bent(at);
    return Point{curved[0], curved[1] / 8, curved[2] / 2};
  };
  return make_mesh({grid, flatten, 2});
}

int iterations_of(const HeatCase& input, const Mesh& mesh) {
  const auto backend = open_backend("cpu/ref", mesh.communicator);
  const HeatModel model = bind_heat_model(input, mesh);
  const Result result = solve_heat(input, model, *backend);
  EXPECT_FALSE(result.failure);
  EXPECT_TRUE(backend->fallbacks().empty());
  return result.totals.solver.iterations;
}

System::System(const HeatCase& input, const Mesh& mesh, Backend& backend)
    : model(bind_heat_model(input, mesh)),
      forms(model, backend),
      form(forms.coarse_matrix(input.degree.value, input.quadrature.value)) {}

}  // namespace lobatto::test
