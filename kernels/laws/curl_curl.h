// The integral of curl v . curl u / mu + c v . u for edge elements, or of one of the two, in the three classes of
// geometry. Values map as gradients do, by the inverse transpose of the Jacobian, and curls by the Jacobian over its
// determinant; so each is a symmetric metric on three reference numbers.
#pragma once

#include "kernels/laws/diffusion.h"

namespace lobatto::kernels {

/// The values, the curl, or both, three numbers each (src/basis/nedelec.h).
template <int triples>
using EdgeField = Gradient<3 * triples>;

template <int triples, class T>
LOBATTO_HD void apply_metrics(const T* metrics, const T* u, T* v) {
  LOBATTO_UNROLL
  for (int i = 0; i < triples; ++i)
    apply_factors(metrics + 6 * i, In<T, Gradient<3>>{u + 3 * i}, Out<T, Gradient<3>>{v + 3 * i});
}

/// Any cell and any coefficients: the metrics are stored for each point, with its weight.
template <int triples>
struct StoredCurlCurl {
  static constexpr const char* header = "kernels/laws/curl_curl.h";
  using U = EdgeField<triples>;
  using Metrics = PointData<6 * triples>;
  using Inputs = Fields<U, Metrics>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Metrics> metrics, Out<T, U> v) const {
    apply_metrics<triples>(metrics.numbers, u.numbers, v.numbers);
  }
};

/// Affine cells with constant coefficients: one set of metrics a cell.
template <int triples>
struct AffineCurlCurl {
  static constexpr const char* header = "kernels/laws/curl_curl.h";
  using U = EdgeField<triples>;
  using Metrics = CellData<6 * triples>;
  using Inputs = Fields<U, Metrics, Weight<3>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Metrics> metrics, In<T, Weight<3>> point, Out<T, U> v) const {
    apply_metrics<triples>(metrics.numbers, u.numbers, v.numbers);
    LOBATTO_UNROLL
    for (int i = 0; i < U::width; ++i) v[i] *= point.weight();
  }
};

/// Straight hexahedra with constant coefficients. The data are the map of a cell of size 1, then c times the true size,
/// and 1 / mu over it.
template <bool has_values, bool has_curl>
struct TrilinearCurlCurl {
  static constexpr const char* header = "kernels/laws/curl_curl.h";
  using U = EdgeField<has_values + has_curl>;
  using Cell = CellData<trilinear_size + has_values + has_curl>;
  using Inputs = Fields<U, Cell, Weight<3>>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Cell> cell, In<T, Weight<3>> point, Out<T, U> v) const {
    if constexpr (has_values)
      TrilinearDiffusion<1, false>{}.operator()<T>({u.numbers}, {cell.numbers}, point, {v.numbers});
    if constexpr (has_curl) {
      const T* curl = u.numbers + U::width - 3;
      T* result = v.numbers + U::width - 3;
      const auto j = trilinear_jacobian(cell.numbers, point.reference(0), point.reference(1), point.reference(2));
      const T factor = point.weight() * cell[Cell::width - 1] * reciprocal(j.b[1] * j.c[2] - j.b[2] * j.c[1]);
      const T across = factor * j.inverse_length;
      const T y = across * (j.b[1] * curl[1] + j.c[1] * curl[2]);
      const T z = across * (j.b[2] * curl[1] + j.c[2] * curl[2]);
      result[0] = factor * j.length * (curl[0] + j.b[0] * curl[1] + j.c[0] * curl[2]);
      result[1] = j.b[0] * result[0] + j.b[1] * y + j.b[2] * z;
      result[2] = j.c[0] * result[0] + j.c[1] * y + j.c[2] * z;
    }
  }
};

}  // namespace lobatto::kernels
