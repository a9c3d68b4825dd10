#pragma once

#include "kernels/laws/diffusion.h"

namespace lobatto::kernels {

/// The geometric stiffness of an axisymmetric body: the integral of grad v . stress grad u for each component, and of
/// the hoop stress times both hoop strains. The factors are those of StoredDiffusion, whose c is that stress over the
/// square of the radius.
struct HoopStiffening {
  static constexpr const char* header = "kernels/laws/hoop_stiffening.h";
  using U = ValuesAndGradient<2, 2>;
  using Factors = PointData<symmetric_size(2) + 1>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, U> v) const {
    apply_factors(factors.numbers, u, v);
    v.value(1) = T(0);
  }
};

}  // namespace lobatto::kernels
