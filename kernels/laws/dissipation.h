#pragma once

#include "kernels/laws/coefficients.h"

namespace lobatto::kernels {

/// K grad u . grad u at each point, such as Joule's heat. Columns: K, as a scalar or by its upper triangle.
template <int dim>
struct Dissipation : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/dissipation.h";
  using Base = CoefficientLaw<dim>;
  using Inputs = Fields<typename Base::Position, typename Base::Cell, Weight<dim>, Gradient<dim>>;
  using Outputs = Fields<PointData<1>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> /*point*/, In<double, Gradient<dim>> u,
                             Out<double, PointData<1>> density) const {
    const typename Base::Site site(this->table, position, cell);
    Vector3<double> gradient{};
    for (int d = 0; d < dim; ++d)
      for (int i = 0; i < 3; ++i) gradient[i] += u.derivative(d) * site.frame().duals[d][i];
    double sum = 0;
    if (site.has(1)) {
      for (int i = 0; i < 3; ++i)
        for (int j = i; j < 3; ++j)
          sum += (i == j ? 1 : 2) * site(symmetric_index(3, i, j)) * gradient[i] * gradient[j];
    } else {
      sum = site(0) * dot(gradient, gradient);
    }
    density[0] = this->scale * sum;
  }
};

}  // namespace lobatto::kernels
