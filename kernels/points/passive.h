// The fields of a term at points that need no basis. `Access` loads and stores the number of the point in hand, or a
// pack of points, from the start of a row that has one for every point.
#pragma once

#include "kernels/law.h"
#include "kernels/points/cube.h"
#include "kernels/term_arguments.h"

namespace lobatto::kernels {

template <class Real, class Access, class T>
LOBATTO_HD void read_coordinates(int dimension, const PointArgument& points, const Access& access, T (&x)[3]) {
  const Real* rows = static_cast<const Real*>(points.coordinates);
  LOBATTO_UNROLL
  for (int d = 0; d < 3; ++d) x[d] = d < dimension ? access.load(rows + Index{points.count} * d) : T(0);
}

template <class Real, class Access, class T>
LOBATTO_HD void read_passive(FieldKind kind, int width, const void* field, const Cube& cube,
                             const PointArgument& points, int batch, const Access& access, const T (&x)[3],
                             T* numbers) {
  const Real* data = static_cast<const Real*>(field);
  if (kind == FieldKind::weight) {
    T reference[3];
    cube.to_reference(x, reference);
    numbers[0] = points.weights ? access.load(static_cast<const Real*>(points.weights)) : T(1);
    LOBATTO_UNROLL
    for (int d = 0; d < 3; ++d)
      if (1 + d < width) numbers[1 + d] = reference[d];
    return;
  }
  LOBATTO_UNROLL
  for (int i = 0; i < width; ++i)
    numbers[i] =
        kind == FieldKind::cell_data ? T(data[Index{batch} * width + i]) : access.load(data + Index{points.count} * i);
}

template <class Real, class Access, class T>
LOBATTO_HD void write_point_data(int width, void* field, const PointArgument& points, const Access& access,
                                 const T* numbers) {
  LOBATTO_UNROLL
  for (int i = 0; i < width; ++i) access.store(static_cast<Real*>(field) + Index{points.count} * i, numbers[i]);
}

struct OnePoint {
  int point;

  template <class Real>
  LOBATTO_HD Real load(const Real* row) const {
    return row[point];
  }
  template <class Real>
  LOBATTO_HD void store(Real* row, Real value) const {
    row[point] = value;
  }
};

}  // namespace lobatto::kernels
