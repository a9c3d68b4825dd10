// A resistance on inner faces, across which a scalar jumps in proportion to its flux.
#pragma once

#include "kernels/laws/coefficients.h"

namespace lobatto::kernels {

/// The integral of (v - w) (a u - b u') over faces with two sides: u and v on this one, u' and w on the other.
struct StoredContact {
  static constexpr const char* header = "kernels/laws/contact.h";
  using U = Values<1>;
  using Inputs = Fields<U, U, PointData<2>>;
  using Outputs = Fields<U, U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> here, In<T, U> across, In<T, PointData<2>> factors, Out<T, U> v,
                             Out<T, U> w) const {
    // The jump first, so that a tiny resistance does not turn the rounding of u into a flux.
    const T flux = factors[0] * (here.value() - across.value()) + (factors[0] - factors[1]) * across.value();
    v.value() = flux;
    w.value() = -flux;
  }
};

/// Its point data for a resistance R, the one column, times a share for each face.
template <int dim>
struct ContactFactors : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/contact.h";
  using Law = CoefficientLaw<dim>;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, CellData<1>>;
  using Outputs = Fields<PointData<2>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, CellData<1>> share,
                             Out<double, PointData<2>> factors) const {
    const typename Law::Site site(this->table, position, cell);
    const double resistance = site(0);
    const double weight = Law::only_if(resistance > 0, this->scale * point.weight() * site.frame().measure);
    factors[0] = factors[1] = share[0] * weight / resistance;
  }
};

}  // namespace lobatto::kernels
