#pragma once

#include "kernels/law.h"
#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// The integral of boost (a . grad v) (a . grad u): heat that runs along fibres of direction a.
struct Fibres {
  static constexpr const char* header = "fibres.h";
  using Position = ValuesAndGradient<3, 3>;
  using Inputs = Fields<Gradient<3>, Position, CellData<4>, Weight<3>>;
  using Outputs = Fields<Gradient<3>>;

  double a[3];
  double boost;

  template <class T>
  LOBATTO_HD void operator()(In<T, Gradient<3>> u, In<T, Position> x, In<T, CellData<4>> /*origin*/,
                             In<T, Weight<3>> point, Out<T, Gradient<3>> v) const {
    Vector3<T> tangent[3], along;  // `along` is a in reference coordinates, times the volume
    for (int d = 0; d < 3; ++d) tangent[d] = {{x.derivative(d, 0), x.derivative(d, 1), x.derivative(d, 2)}};
    for (int d = 0; d < 3; ++d)
      along[d] = dot({{T(a[0]), T(a[1]), T(a[2])}}, cross(tangent[(d + 1) % 3], tangent[(d + 2) % 3]));
    const T volume = dot(tangent[0], cross(tangent[1], tangent[2]));
    const T flux = T(boost) * point.weight() * dot(along, {{u[0], u[1], u[2]}}) / volume;
    for (int d = 0; d < 3; ++d) v.derivative(d) = flux * along[d];
  }
};

}  // namespace lobatto::kernels
