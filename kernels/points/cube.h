#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// length ^ dimension
constexpr int grid_size(int length, int dimension) {
  return (dimension > 0 ? length : 1) * (dimension > 1 ? length : 1) * (dimension > 2 ? length : 1);
}

/// A reference cell as the image of [-1, 1]^dimension.
struct Cube {
  int dimension = 0;
  bool narrows_along_y = false;  ///< its extent along x does: triangles, prisms and tetrahedra
  bool narrows_along_z = false;  ///< its extents along x and y do: tetrahedra and pyramids

  constexpr bool is_tensor() const { return !narrows_along_y && !narrows_along_z; }

  /// Both have three entries.
  template <class T>
  LOBATTO_HD void to_reference(const T* in_cube, T* reference) const {
    LOBATTO_UNROLL
    for (int d = 0; d < 3; ++d) reference[d] = d < dimension ? T(0.5) * in_cube[d] + T(0.5) : T(0);
    if (narrows_along_y) reference[0] *= T(1) - reference[1];
    if (narrows_along_z) {
      reference[0] *= T(1) - reference[2];
      reference[1] *= T(1) - reference[2];
    }
  }
};

}  // namespace lobatto::kernels
