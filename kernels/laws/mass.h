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

/// The same times a factor that may change from one application to the next, as it does with the length of a time step.
template <int components>
struct ShiftedMass {
  static constexpr const char* header = "kernels/laws/mass.h";
  using U = Values<components>;
  using Inputs = Fields<U, PointData<1>>;
  using Outputs = Fields<U>;

  const double* shift;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, PointData<1>> mass, Out<T, U> v) const {
    const T factor = T(*shift) * mass[0];
    LOBATTO_UNROLL
    for (int c = 0; c < components; ++c) v.value(c) = factor * u.value(c);
  }
};

}  // namespace lobatto::kernels
