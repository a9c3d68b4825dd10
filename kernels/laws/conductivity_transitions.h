// A conductivity that jumps with the temperature, or nearly. Read at the quadrature points alone, it would make the
// residual jump too, and the equations might have no solution. So where a cell is too coarse for a transition, the step
// in the conductivity is replaced by its mean over the cell's range of T. In 1D that gives the exact heat flow.
#pragma once

#include "kernels/laws/heat.h"

namespace lobatto::kernels {

/// The integral of grad v . (A grad u + b u), for any matrix A. The factors are the rows of A, each followed by its b.
template <int dim>
struct StoredFluxSlopes {
  static constexpr const char* header = "kernels/laws/conductivity_transitions.h";
  static constexpr bool double_only = true;
  using U = ValuesAndGradient<dim>;
  using Factors = PointData<dim*(dim + 1)>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, U> v) const {
    v.value() = T(0);
    LOBATTO_UNROLL
    for (int row = 0; row < dim; ++row) {
      v.derivative(row) = factors[row * (dim + 1) + dim] * u.value();
      LOBATTO_UNROLL
      for (int column = 0; column < dim; ++column)
        v.derivative(row) += factors[row * (dim + 1) + column] * u.derivative(column);
    }
  }
};

/// A number with its slopes along the temperature, and along the two ends of a range of temperatures.
using RangeSloped = Dual<double, 3>;

/// What must be added to a coefficient at `temperature`, so that its transition from a to b is averaged over the range
/// from `low` to `high`. `coefficient` maps a temperature to a Sloped. There are `points` along the range.
template <class Coefficient>
LOBATTO_HD RangeSloped averaging_term(const Coefficient& coefficient, double a, double b, double temperature,
                                      double low, double high, int points) {
  const RangeSloped span = RangeSloped::variable(high, 2) - RangeSloped::variable(low, 1);
  // It fades out as the transition comes to hold three points, which can then integrate it themselves.
  RangeSloped share = span * (3.0 / points / (b - a)) - 1.0;
  if (high <= a || low >= b || share.value <= 0) return 0.0;
  if (share.value > 1) share = 1.0;

  const double first = larger(a, low), last = smaller(b, high);
  const double at_first = coefficient(first).value, at_last = coefficient(last).value;
  constexpr Instruction no_knots{Operation::constant, 0, 0};
  RangeSloped integral =
      at_first * (first - low) + at_last * (high - last) +
      integral_between([&](double at) { return coefficient(at).value; }, first, last, NumberList(&no_knots));
  integral.derivative[1] = -at_first;
  integral.derivative[2] = at_last;

  RangeSloped here = temperature <= a ? at_first : at_last;
  if (a < temperature && temperature < b) {
    const Sloped inside = coefficient(temperature);
    here = inside.value;
    here.derivative[0] = inside.derivative[0];
  }
  return share * (integral / span - here);
}

/// What the laws below share. They use the table of CellBalance.
template <int dim>
struct TransitionLaw : HeatLaw<dim> {
  static constexpr const char* header = "kernels/laws/conductivity_transitions.h";
  using Law = HeatLaw<dim>;
  using U = ValuesAndGradient<dim>;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, U>;

  double vertices[1 << dim][dim];  ///< of the reference cell; some may repeat
  int points;                      ///< along a direction

  struct Averaging {
    double metrics[4][symmetric_size(dim)];  ///< of what is added to K, then of its three slopes
    double towards[2][dim];                  ///< the slopes of the range's ends along the gradient
  };

  /// The cell's range is that of the tangent plane at the point.
  LOBATTO_HD Averaging averaging_at(const typename Law::Site& site, In<double, Weight<dim>> point, In<double, U> t,
                                    double level) const {
    const double rise = t.value() + level;
    Averaging averaging{};
    double ends[2] = {rise, rise};
    for (const auto& vertex : vertices) {
      double there = rise;
      for (int d = 0; d < dim; ++d) there += t.derivative(d) * (vertex[d] - point.reference(d));
      if (there >= ends[0] && there <= ends[1]) continue;
      const int end = there > ends[1] ? 1 : 0;
      ends[end] = there;
      for (int d = 0; d < dim; ++d) averaging.towards[end][d] = vertex[d] - point.reference(d);
    }
    ends[0] -= site(cell_blur);
    ends[1] += site(cell_blur);
    double tensors[4][6];
    find_tensors(site, rise, ends, tensors);
    for (int i = 0; i < 4; ++i) pull_back(site.frame(), tensors[i], this->scale * point.weight(), averaging.metrics[i]);
    return averaging;
  }

 private:
  LOBATTO_HD void find_tensors(const typename Law::Site& site, double temperature, const double (&ends)[2],
                               double (&tensors)[4][6]) const {
    const NumberList transitions(site.code(cell_transitions));
    const double datum = site(cell_datum);
    const int entries = site.has(cell_conductivity + 1) ? 6 : 1;
    for (int entry = 0; entry < 6; ++entry) {
      const auto coefficient = [&](double at) { return site(cell_conductivity + entry, datum + at); };
      RangeSloped sum = 0.0;
      for (int i = 0; entry < entries && i < transitions.size(); i += 2)
        sum = sum +
              averaging_term(coefficient, transitions[i], transitions[i + 1], temperature, ends[0], ends[1], points);
      tensors[0][entry] = sum.value;
      for (int i = 0; i < 3; ++i) tensors[1 + i][entry] = sum.derivative[i];
    }
    for (int i = 0; i < 4 && entries == 1; ++i) tensors[i][3] = tensors[i][5] = tensors[i][0];
  }
};

/// What the averaging adds to CellBalance, and the point data of StoredFluxSlopes.
template <int dim>
struct TransitionBalance : TransitionLaw<dim> {
  using Law = HeatLaw<dim>;
  using U = ValuesAndGradient<dim>;
  using Factors = typename StoredFluxSlopes<dim>::Factors;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, U, CellData<1>>;
  using Outputs = Fields<U, Factors>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, U> t, In<double, CellData<1>> level,
                             Out<double, U> v, Out<double, Factors> factors) const {
    const auto [metrics, towards] = this->averaging_at({this->table, position, cell}, point, t, level[0]);
    v.value() = 0;
    for (int row = 0; row < dim; ++row) {
      double fluxes[4] = {};
      for (int i = 0; i < 4 * dim; ++i)
        fluxes[i / dim] += metrics[i / dim][symmetric_index(dim, row, i % dim)] * t.derivative(i % dim);
      v.derivative(row) = fluxes[0];
      for (int column = 0; column < dim; ++column)
        factors[row * (dim + 1) + column] = metrics[0][symmetric_index(dim, row, column)] +
                                            fluxes[2] * towards[0][column] + fluxes[3] * towards[1][column];
      factors[row * (dim + 1) + dim] = fluxes[1] + fluxes[2] + fluxes[3];
    }
  }
};

/// What it adds to CellFactors: the point data of StoredDiffusion, without reaction.
template <int dim>
struct TransitionFactors : TransitionLaw<dim> {
  using Law = HeatLaw<dim>;
  using Factors = PointData<symmetric_size(dim)>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, ValuesAndGradient<dim>> t,
                             Out<double, Factors> factors) const {
    const auto averaging = this->averaging_at({this->table, position, cell}, point, t, 0);
    for (int i = 0; i < symmetric_size(dim); ++i) factors[i] = averaging.metrics[0][i];
  }
};

}  // namespace lobatto::kernels
