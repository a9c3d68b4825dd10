#pragma once

#include "kernels/small_algebra.h"

namespace lobatto::kernels {

/// The map from a reference cell of `dim` dimensions into space, at one point.
template <int dim>
struct Frame {
  double measure = 1;                     ///< length, area or volume over that of the reference cell
  Vector3<double> duals[larger(dim, 1)];  ///< the gradients in space of the reference coordinates
};

/// The weight of a point of an axisymmetric mesh.
template <class T>
LOBATTO_HD T circumference(const T& radius) {
  return 6.28318530717958647692 * radius;
}

/// `tangents` are the derivatives of the position along the reference coordinates.
template <int dim>
LOBATTO_HD Frame<dim> frame_of(const Vector3<double>* tangents) {
  Frame<dim> frame{};
  if constexpr (dim == 1) {
    const double square = dot(tangents[0], tangents[0]);
    frame.measure = sqrt(square);
    frame.duals[0] = 1 / square * tangents[0];
  } else if constexpr (dim == 2) {
    const Vector3<double> normal = cross(tangents[0], tangents[1]);
    const double square = dot(normal, normal);
    frame.measure = sqrt(square);
    frame.duals[0] = 1 / square * cross(tangents[1], normal);
    frame.duals[1] = 1 / square * cross(normal, tangents[0]);
  } else if constexpr (dim == 3) {
    frame.measure = dot(tangents[0], cross(tangents[1], tangents[2]));
    LOBATTO_UNROLL
    for (int d = 0; d < 3; ++d)
      frame.duals[d] = 1 / frame.measure * cross(tangents[(d + 1) % 3], tangents[(d + 2) % 3]);
  }
  return frame;
}

/// factor measure duals K dualsᵀ: what a symmetric K in space, by its upper triangle, becomes for reference gradients.
template <int dim>
LOBATTO_HD void pull_back(const Frame<dim>& frame, const double (&tensor)[6], double factor, double* metric) {
  LOBATTO_UNROLL
  for (int row = 0; row < dim; ++row) {
    Vector3<double> image{};
    LOBATTO_UNROLL
    for (int i = 0; i < 9; ++i) image[i / 3] += tensor[symmetric_index(3, i / 3, i % 3)] * frame.duals[row][i % 3];
    LOBATTO_UNROLL
    for (int column = row; column < dim; ++column)
      metric[symmetric_index(dim, row, column)] = factor * frame.measure * dot(image, frame.duals[column]);
  }
}

}  // namespace lobatto::kernels
