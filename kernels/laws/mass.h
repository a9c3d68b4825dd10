#pragma once

#include "kernels/law.h"

namespace lobatto::kernels {

/// The integral of c v u, with c, the measure and the weight stored as one factor for each point.
template <int components>
struct StoredMass {
  static constexpr const char* header = "kernels/laws/mass.h";
  using U = Values<components>;
  using Inputs = Fields<U, PointData<1>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, PointData<1>> factor, Out<T, U> v) const {
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) v.value(c) = factor[0] * u.value(c);
  }
};

}  // namespace lobatto::kernels
