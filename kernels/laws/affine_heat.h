// The cell laws of heat.h where they can be cheaper: on affine cells of an isotropic material that is the same
// everywhere. The metric is then the cell's, so a point computes no geometry and stores half the numbers.
#pragma once

#include "kernels/laws/heat_material.h"

namespace lobatto::kernels {

/// A cell's metric for a conductivity of 1, over its trace. That keeps it within the range of FP32 in any units.
template <int dim>
using UnitMetric = CellData<symmetric_size(dim)>;

template <int dim, class T, class Field>
LOBATTO_HD T times_metric(In<T, UnitMetric<dim>> metric, In<T, Field> u, int row) {
  T sum = metric[symmetric_index(dim, row, 0)] * u.derivative(0);
  LOBATTO_UNROLL
  for (int column = 1; column < dim; ++column) sum += metric[symmetric_index(dim, row, column)] * u.derivative(column);
  return sum;
}

/// The integral of grad v . (k M grad u + b u) + c v u, for a cell's metric M. A point has k and c, and then any b.
template <int dim, bool has_drift>
struct ScaledDiffusion {
  static constexpr const char* header = "kernels/laws/affine_heat.h";
  using U = ValuesAndGradient<dim>;
  using Factors = PointData<2 + (has_drift ? dim : 0)>;
  using Inputs = Fields<U, UnitMetric<dim>, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, UnitMetric<dim>> metric, In<T, Factors> factors, Out<T, U> v) const {
    v.value() = factors[1] * u.value();
    LOBATTO_UNROLL
    for (int row = 0; row < dim; ++row) {
      v.derivative(row) = factors[0] * times_metric<dim>(metric, u, row);
      if constexpr (has_drift) v.derivative(row) += factors[2 + row] * u.value();
    }
  }
};

template <int dim>
struct AffineHeatLaw : InterpretingLaw {
  static constexpr const char* header = "kernels/laws/affine_heat.h";
  using Metric = UnitMetric<dim>;
  using Cell = CellData<3>;  ///< the metric's trace, the measure, and the row of the table

  LOBATTO_HD double conduction_weight(In<double, Cell> cell, In<double, Weight<dim>> point) const {
    return scale * point.weight() * cell[0];
  }
  LOBATTO_HD double volume_weight(In<double, Cell> cell, In<double, Weight<dim>> point, bool valid) const {
    return only_if(valid, scale * point.weight() * cell[1]);
  }
};

/// As CellBalance, with the point data of ScaledDiffusion with drift.
template <int dim>
struct AffineBalance : AffineHeatLaw<dim> {
  using Law = AffineHeatLaw<dim>;
  using U = ValuesAndGradient<dim>;
  using Factors = typename ScaledDiffusion<dim, true>::Factors;
  using Inputs = Fields<typename Law::Metric, typename Law::Cell, Weight<dim>, U, Values<1>, CellData<1>>;
  using Outputs = Fields<U, Factors>;

  LOBATTO_HD void operator()(In<double, typename Law::Metric> metric, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, U> t, In<double, Values<1>> start,
                             In<double, CellData<1>> level, Out<double, U> v, Out<double, Factors> factors) const {
    const ExpressionRow material(this->table, cell[2]);
    const HeatSink sink(material, t.value() + level[0], start.value());
    const Sloped k = material(cell_conductivity, sink.temperature);
    const double weight = this->volume_weight(cell, point, k.value > 0 && sink.valid);
    v.value() = weight * sink.rate.value;
    factors[0] = this->conduction_weight(cell, point) * k.value;
    factors[1] = weight * sink.rate.derivative[0];
    LOBATTO_UNROLL
    for (int row = 0; row < dim; ++row) {
      const double gradient = times_metric<dim>(metric, t, row);
      v.derivative(row) = factors[0] * gradient;
      factors[2 + row] = this->conduction_weight(cell, point) * k.derivative[0] * gradient;
    }
  }
};

/// As CellStorage.
template <int dim>
struct AffineStorage : AffineHeatLaw<dim> {
  using Law = AffineHeatLaw<dim>;
  using Inputs = Fields<typename Law::Metric, typename Law::Cell, Weight<dim>, Values<1>, Values<1>>;
  using Outputs = Fields<Values<1>>;

  LOBATTO_HD void operator()(In<double, typename Law::Metric> /*metric*/, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Values<1>> t, In<double, Values<1>> start,
                             Out<double, Values<1>> v) const {
    const ExpressionRow material(this->table, cell[2]);
    v.value() = this->volume_weight(cell, point, true) * material.constant(cell_shift) *
                stored_heat(material, start.value(), t.value());
  }
};

/// As CellFactors, with the point data of ScaledDiffusion without drift.
template <int dim>
struct AffineFactors : AffineHeatLaw<dim> {
  using Law = AffineHeatLaw<dim>;
  using Factors = typename ScaledDiffusion<dim, false>::Factors;
  using Inputs = Fields<typename Law::Metric, typename Law::Cell, Weight<dim>, Values<1>>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Law::Metric> /*metric*/, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Values<1>> t,
                             Out<double, Factors> factors) const {
    const ExpressionRow material(this->table, cell[2]);
    const HeatSink sink(material, t.value(), t.value());
    const double k = material.value(cell_conductivity, sink.temperature);
    factors[0] = this->conduction_weight(cell, point) * k;
    factors[1] = this->volume_weight(cell, point, k > 0 && sink.valid) * sink.safe_slope();
  }
};

}  // namespace lobatto::kernels
