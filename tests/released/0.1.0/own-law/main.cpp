// mpirun -n 2 fibres [BACKEND]: solves -div grad u - 9 u_xx + u = f in an insulated cube, and prints the error.
#include <fmt/core.h>

#include "fibres.h"
#include "lobatto.h"

using namespace lobatto;

ExitStatus solve(const std::string& backend_name) {
  const Communicator world = Communicator::world();
  const auto backend = open_backend(backend_name, world);
  const Mesh mesh = load_mesh({.place = {}, .file = {}, .box = Box{.cells = {5, 3, 2}, .warp = 0.05}}, world);
  const std::vector<std::vector<int>> material_of{std::vector<int>(mesh.blocks[0].count)};
  const Diffusion matrix("the matrix", *backend, mesh, {{{Expression(1)}, Expression(1)}}, material_of, 1);
  const std::vector<std::vector<Expression>> f{{Expression::parse("(10 * pi^2 + 1) * cos(pi * x)", {}, {}, "f")}};
  const Patch cube(*backend, select_cells(mesh, 0), std::make_shared<DeviceExpressions>(backend->device(), f, 3));

  const auto form_at = [&](int degree) {  // multigrid asks for the lower degrees
    const auto dofs = std::make_shared<Dofs>(*backend, std::make_shared<Space>(make_space(mesh, degree)), 1);
    const Rule rule = gauss_rule(Shape::hexahedron, degree + 2);
    const Binding u = active_field(*dofs, *cube.cells(), rule);
    SubOperator fibres = cube.bind("the fibres", rule, {});  // with the position, the cell's origin and the weight
    fibres.inputs.insert(fibres.inputs.begin(), u);
    fibres.outputs = {u};
    fibres.set_linear_law(kernels::Fibres{{1, 0, 0}, 9});
    Form form{dofs, dofs, matrix.parts(*dofs, {degree + 2})};
    form.parts.push_back(fibres);
    return form;
  };
  const Form form = form_at(3);
  LinearSolver solver(form, form_at, {.rtol = 1e-10, .max_iterations = 100});
  solver.prepare();

  Array<double> b = form.test->zeros<double>(), u = form.test->zeros<double>();
  const Form load{nullptr, form.test, {load_part("f", cube, *form.test, gauss_rule(Shape::hexahedron, 5), 1)}};
  Operator<double>(load, Usage::once).apply({}, b);
  const SolveResult result = solver.solve(b, u);
  const std::vector<double> values = u.download();
  const double error =
      error_norms({&form.test->space(), values}, {Expression::parse("cos(pi * x)", {}, {}, "u")}, 5).l2;
  if (world.is_root()) fmt::print("{}: {} iterations, L2 error {:.6e}\n", backend->name(), result.iterations, error);
  return result.converged ? ExitStatus::done : ExitStatus::not_converged;
}

int main(int count, char** arguments) {
  return guarded_main([&] { return solve(count > 1 ? arguments[1] : "auto"); });
}
