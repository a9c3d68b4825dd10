#include "bench/solid_benchmark.h"

#include "kernels/laws/strain_energy.h"

namespace lobatto {

SolidBenchmark::SolidBenchmark(const std::string& law, const std::shared_ptr<Dofs>& dofs, int points,
                               const std::vector<std::vector<int>>& material_of, bool stored_geometry) {
  using Tensor = kernels::Matrix3<double>;
  const Expression young(2.8), poisson(0.4);
  const HyperelasticExpressions row =
      law == "mooney-rivlin" ? hyperelastic_row(kernels::RubberModel::mooney_rivlin,
                                                {Expression(0.3), Expression(0.2), Expression(), Expression(14.0 / 3)})
                             : hyperelastic_row(kernels::RubberModel::neo_hookean, {young, poisson});
  Tensor state{};
  if (law == "elasticity") {
    const std::vector<ElasticMaterial> materials{{young, poisson}};
    linear_.emplace(dofs->backend(), *dofs->space().mesh, materials, material_of, false, 1, stored_geometry);
    parts_ = linear_->parts(*dofs, points);
  } else {
    state = {{{{0.3, 0.1, -0.05}}, {{0.2, -0.1, 0.15}}, {{-0.1, 0.05, -0.05}}}};
    std::vector<double> displacement;
    displacement.reserve(dofs->size());
    for (const Point& at : node_coordinates(dofs->space()))
      for (int c = 0; c < 3; ++c) displacement.push_back(kernels::dot(state[c], {{at[0], at[1], at[2]}}));
    finite_.emplace(dofs, std::vector(1, row), material_of, false, 1);
    finite_->linearize(Array<double>(dofs->device(), displacement));
    finite_->freeze();
    parts_ = finite_->jacobian(*dofs, points, Hyperelasticity::Data::frozen);
  }
  const Tensor h = Tensor::of([](int c, int d) { return (c + 1.0) * (d + 1); }) * state.shifted(1).inverse();
  energy_ = (kernels::StrainedRubber(rubber_at(row, {}, 0, false), state).flux(h) * h.transposed()).trace();
}

}  // namespace lobatto
