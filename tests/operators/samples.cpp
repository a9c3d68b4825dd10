#include "samples.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "kernels/laws/mixture.h"
#include "model/forms/patch.h"
#include "operators/operator.h"

namespace lobatto::test {
namespace {

using kernels::Fields;
using kernels::Gradient;
using kernels::ScaledMixture;
using kernels::Values;
using kernels::ValuesAndGradient;

template <int dim, int components>
using Coupled =
    ScaledMixture<Fields<ValuesAndGradient<dim, components>, Values<>>, Fields<ValuesAndGradient<dim, components>>>;
template <int dim, int components>
using Several = ScaledMixture<Fields<Gradient<dim, 2>, Values<2>, Values<>>,
                              Fields<Values<components>, Values<>, Gradient<dim, components>>>;

/// Numbers from 1 to 3 at each cell's own vertices.
Binding passive_field(Backend& backend, const SubOperator& part) {
  const Element& element = lagrange_element(part.cells->shape, 1);
  const auto numbers = [count = part.cells->size() * element.size()] {
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) values[i] = 2 + kernels::noise(i);
    return values;
  };
  return {discontinuous_restriction(backend.device(), part.cells->size(), element.size()),
          make_basis(element, part.rule), data_from_host(backend, numbers)};
}

/// A part for each block, with no law or fields yet.
Form blank_form(const std::shared_ptr<Dofs>& trial, const std::shared_ptr<Dofs>& test) {
  const Space& space = trial->space();
  Form form{trial, test, {}};
  for (int block = 0; block < std::ssize(space.mesh->blocks); ++block) {
    const auto cells = std::make_shared<const CellSet>(select_cells(*space.mesh, block));
    const std::string name = std::string(name_of(cells->shape)) + ", degree " + std::to_string(space.degree);
    form.parts.push_back({name, cells, gauss_rule(cells->shape, space.degree + 2), {}, {}, {}});
  }
  return form;
}

}  // namespace

std::shared_ptr<Dofs> make_dofs(Backend& backend, const Mesh& mesh, int degree, int components, bool fixes) {
  auto space = std::make_shared<const Space>(make_space(mesh, degree));
  std::vector<int> fixed;
  for (int entry = 0; fixes && entry < space->count * components; ++entry)
    if ((space->global_number(entry / components) * components + entry % components) % 7 == 3) fixed.push_back(entry);
  return std::make_shared<Dofs>(backend, std::move(space), components, std::move(fixed));
}

Form coupled_form(const std::shared_ptr<Dofs>& dofs) {
  Form form = blank_form(dofs, dofs);
  for (SubOperator& part : form.parts) {
    const Binding u = active_field(*dofs, *part.cells, part.rule);
    part.inputs = {u, passive_field(dofs->backend(), part)};
    part.outputs = {u};
    with_dimension<1>(part.rule.dimension, [&](auto dimension) {
      constexpr int dim = decltype(dimension)::value;
      dofs->components() == 1 ? part.set_linear_law(Coupled<dim, 1>{}) : part.set_linear_law(Coupled<dim, 2>{});
    });
  }
  return form;
}

Form several_fields_form(const std::shared_ptr<Dofs>& trial, const std::shared_ptr<Dofs>& test) {
  Form form = blank_form(trial, test);
  for (SubOperator& part : form.parts) {
    const Binding u = active_field(*trial, *part.cells, part.rule);
    const Binding v = active_field(*test, *part.cells, part.rule);
    part.inputs = {u, u, passive_field(test->backend(), part)};
    part.outputs = {v, passive_field(test->backend(), part), v};
    const auto for_three = [](auto dimension) { return handle_of(Several<decltype(dimension)::value, 3>{}); };
    part.law = test->components() == 3 ? with_dimension<1>(part.rule.dimension, for_three) : handle_of(Several<2, 2>{});
  }
  return form;
}

}  // namespace lobatto::test
