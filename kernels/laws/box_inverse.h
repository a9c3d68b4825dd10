#pragma once

#include "kernels/law.h"
#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// Inverts diffusion on a box, in the basis of its eigenvectors. A "point" is a mode, whose coordinates are its
/// eigenvalues along each direction; the cell data are the box's stiffness along each direction, then its reaction.
template <int dim>
struct BoxInverse {
  static constexpr const char* header = "kernels/laws/box_inverse.h";
  using U = Values<1>;
  using Box = CellData<dim + 1>;
  using Inputs = Fields<U, Box, Weight<dim>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Box> box, In<T, Weight<dim>> mode, Out<T, U> v) const {
    T eigenvalue = box[dim];
    LOBATTO_UNROLL
    for (int d = dim - 1; d >= 0; --d) eigenvalue += box[d] * mode.reference(d);  // x last: the rest holds for a line
    v.value() = u.value() * reciprocal(eigenvalue);
  }
};

}  // namespace lobatto::kernels
