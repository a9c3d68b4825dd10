// As kernels/laws/coefficients.h, for edge elements.
#pragma once

#include "kernels/laws/coefficients.h"

namespace lobatto::kernels {

/// `factor` times the metric of an edge element's values, or of its curl.
LOBATTO_HD void edge_metric(const Frame<3>& frame, bool of_curl, double factor, double* metric) {
  const double identity[6] = {1, 0, 0, 1, 0, 1};
  Frame<3> map = frame;
  // The cross product of two duals is the third tangent over the determinant.
  for (int d = 0; of_curl && d < 3; ++d) map.duals[d] = cross(frame.duals[(d + 1) % 3], frame.duals[(d + 2) % 3]);
  pull_back(map, identity, factor, metric);
}

/// The point data of StoredCurlCurl. Columns: c, then mu.
template <bool has_values, bool has_curl>
struct EdgeMetrics : CoefficientLaw<3> {
  static constexpr const char* header = "kernels/laws/edge_coefficients.h";
  using Metrics = PointData<6 * (has_values + has_curl)>;
  using Outputs = Fields<Metrics>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<3>> point,
                             Out<double, Metrics> metrics) const {
    const Site site(table, position, cell);
    const double weight = scale * point.weight();
    if constexpr (has_values) {
      const double c = site(0);
      edge_metric(site.frame(), false, only_if(c >= 0, weight * c), metrics.numbers);
    }
    if constexpr (has_curl) {
      const double reluctivity = 1 / site(1);
      edge_metric(site.frame(), true, only_if(reluctivity > 0, weight * reluctivity),
                  metrics.numbers + Metrics::width - 6);
    }
  }
};

/// The integral of J . v. Columns: the components of J.
struct EdgeLoad : CoefficientLaw<3> {
  static constexpr const char* header = "kernels/laws/edge_coefficients.h";
  using Outputs = Fields<Gradient<3>>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<3>> point,
                             Out<double, Gradient<3>> v) const {
    const Site site(table, position, cell);
    const Vector3<double> current{{site(0), site(1), site(2)}};
    for (int d = 0; d < 3; ++d)
      v[d] = scale * point.weight() * site.frame().measure * dot(site.frame().duals[d], current);
  }
};

/// Its sum over the points is the integral of J . J. Columns: as above.
struct SquaredCurrent : CoefficientLaw<3> {
  static constexpr const char* header = "kernels/laws/edge_coefficients.h";
  using Outputs = Fields<PointData<1>>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, Cell> cell, In<double, Weight<3>> point,
                             Out<double, PointData<1>> square) const {
    const Site site(table, position, cell);
    const Vector3<double> current{{site(0), site(1), site(2)}};
    square[0] = scale * point.weight() * site.frame().measure * dot(current, current);
  }
};

}  // namespace lobatto::kernels
