// Heat with coefficients that change during a run. A balance law evaluates the user's expressions with dual numbers,
// and so gives both the residual and the factors of its exact Jacobian, which a plain linear law then applies. The
// factor laws give the same without what is not symmetric or not positive, for a preconditioner.
//
// The unknown is the temperature's rise over a datum, so that a large common level takes none of its digits.
#pragma once

#include "kernels/laws/coefficients.h"
#include "kernels/laws/contact.h"
#include "kernels/laws/diffusion.h"
#include "kernels/laws/heat_material.h"

namespace lobatto::kernels {

template <int dim>
struct HeatLaw : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/heat.h";
  using Base = CoefficientLaw<dim>;
  using Site = typename Base::Site;
  using Position = typename Base::Position;
  using Cell = typename Base::Cell;

  LOBATTO_HD double weight_at(const Site& site, In<double, Weight<dim>> point, bool valid) const {
    return Base::only_if(valid, this->scale * point.weight() * site.frame().measure);
  }
};

/// A material's conductivity at one temperature, by its upper triangle.
struct ConductivityTensor {
  LOBATTO_HD ConductivityTensor(const ExpressionRow& material, double temperature) {
    const int entries = material.has(cell_conductivity + 1) ? 6 : 1;
    LOBATTO_UNROLL
    for (int i = 0; i < 6; ++i) {
      const Sloped entry = i < entries ? material(cell_conductivity + i, temperature) : Sloped(0.0);
      value[i] = entry.value;
      slope[i] = entry.derivative[0];
    }
    if (entries == 1) {
      value[3] = value[5] = value[0];
      slope[3] = slope[5] = slope[0];
    }
    valid = entries == 1 ? value[0] > 0 : is_positive_definite(value);
  }

  double value[6];
  double slope[6];
  bool valid;
};

/// The integral of grad v . (K grad u + b u) + c v u: the factors of StoredDiffusion, and then b.
template <int dim>
struct StoredTransport {
  static constexpr const char* header = "kernels/laws/heat.h";
  static constexpr bool double_only = true;
  using U = ValuesAndGradient<dim>;
  using Factors = PointData<symmetric_size(dim) + 1 + dim>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, U> v) const {
    apply_factors(factors.numbers, u, v);
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d) v.derivative(d) += factors[symmetric_size(dim) + 1 + d] * u.value();
  }
};

/// The integral of grad v . K grad T + v sink, and the point data of StoredTransport. The rise is U plus its cell's
/// level; see CellDifferences.
template <int dim>
struct CellBalance : HeatLaw<dim> {
  using Law = HeatLaw<dim>;
  using U = ValuesAndGradient<dim>;
  using Factors = typename StoredTransport<dim>::Factors;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, U, Values<1>, CellData<1>>;
  using Outputs = Fields<U, Factors>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, U> t, In<double, Values<1>> start,
                             In<double, CellData<1>> level, Out<double, U> v, Out<double, Factors> factors) const {
    constexpr int size = symmetric_size(dim);
    const typename Law::Site site(this->table, position, cell);
    const HeatSink sink(site, t.value() + level[0], start.value());
    const ConductivityTensor k(site, sink.temperature);
    const double weight = this->weight_at(site, point, k.valid && sink.valid);
    double metric_slope[size];
    pull_back(site.frame(), k.value, this->scale * point.weight(), factors.numbers);
    pull_back(site.frame(), k.slope, this->scale * point.weight(), metric_slope);
    v.value() = weight * sink.rate.value;
    factors[size] = weight * sink.rate.derivative[0];
    LOBATTO_UNROLL
    for (int row = 0; row < dim; ++row) {
      v.derivative(row) = factors[size + 1 + row] = 0;
      LOBATTO_UNROLL
      for (int column = 0; column < dim; ++column) {
        v.derivative(row) += factors[symmetric_index(dim, row, column)] * t.derivative(column);
        factors[size + 1 + row] += metric_slope[symmetric_index(dim, row, column)] * t.derivative(column);
      }
    }
  }
};

/// The part of CellBalance that is stored.
template <int dim>
struct CellStorage : HeatLaw<dim> {
  using Law = HeatLaw<dim>;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, Values<1>, Values<1>>;
  using Outputs = Fields<Values<1>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Values<1>> t, In<double, Values<1>> start,
                             Out<double, Values<1>> v) const {
    const typename Law::Site site(this->table, position, cell);
    v.value() = this->weight_at(site, point, true) * site(cell_shift) * stored_heat(site, start.value(), t.value());
  }
};

/// The integral of v max(-c, 0), where c is one of the factors of a Jacobian: how much more heat a rise of 1 sets free.
template <int factors, int c>
struct Feedback {
  static constexpr const char* header = "kernels/laws/heat.h";
  static constexpr bool double_only = true;
  using Inputs = Fields<PointData<factors>>;
  using Outputs = Fields<Values<1>>;

  LOBATTO_HD void operator()(In<double, PointData<factors>> slopes, Out<double, Values<1>> v) const {
    v.value() = larger(-slopes[c], 0.0);
  }
};

/// The point data of StoredDiffusion, with reaction.
template <int dim>
struct CellFactors : HeatLaw<dim> {
  using Law = HeatLaw<dim>;
  using Factors = PointData<symmetric_size(dim) + 1>;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, Values<1>>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Values<1>> t,
                             Out<double, Factors> factors) const {
    const typename Law::Site site(this->table, position, cell);
    const HeatSink sink(site, t.value(), t.value());
    const ConductivityTensor k(site, sink.temperature);
    pull_back(site.frame(), k.value, this->scale * point.weight(), factors.numbers);
    factors[symmetric_size(dim)] = this->weight_at(site, point, k.valid && sink.valid) * sink.safe_slope();
  }
};

/// The point data of StoredMass for rho c. Columns: rho and c.
template <int dim>
struct CapacityFactor : HeatLaw<dim> {
  using Law = HeatLaw<dim>;
  using Outputs = Fields<PointData<1>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, PointData<1>> factor) const {
    const typename Law::Site site(this->table, position, cell);
    const double density = site(0);
    const double specific_heat = site(1);
    factor[0] = this->weight_at(site, point, density > 0 && specific_heat > 0) * density * specific_heat;
  }
};

enum FaceColumn {
  face_datum,
  face_flux,
  face_coefficient,
  face_ambient,
  face_emissivity,
  face_surroundings,
  face_stefan_boltzmann,
  face_absolute_zero
};

/// Odd, so that an undershoot below absolute zero is pushed back, and there is no second root.
template <class T>
LOBATTO_HD T fourth_power(const T& absolute) {
  return absolute * absolute * absolute * fabs(absolute);
}

/// A surface at one temperature.
struct SurfaceResponse {
  template <class Site>
  LOBATTO_HD SurfaceResponse(const Site& site, double rise) {
    const double datum = site(face_datum);
    const double temperature = datum + rise;
    const Sloped t = Sloped::variable(temperature, 0);
    const Sloped coefficient = site(face_coefficient, temperature);
    const Sloped emissivity = site(face_emissivity, temperature);
    const double zero = site(face_absolute_zero);
    const Sloped given = site(face_surroundings, temperature);
    const Sloped surroundings = given - zero, absolute = t - zero;
    // In factors, a surface that is about as warm as its surroundings keeps the digits of its rise.
    const Sloped emitted = absolute.value < 0
                               ? fourth_power(absolute) - fourth_power(surroundings)
                               : (Sloped::variable(rise, 0) - (given - datum)) * (absolute + surroundings) *
                                     (absolute * absolute + surroundings * surroundings);
    loss = coefficient * (Sloped::variable(rise, 0) - (site(face_ambient, temperature) - datum)) -
           site(face_flux, temperature) + emissivity * site(face_stefan_boltzmann) * emitted;
    plain_slope = coefficient.value;
    valid = coefficient.value >= 0 && emissivity.value >= 0 && emissivity.value <= 1 && surroundings.value >= 0;
  }

  Sloped loss;  ///< per area
  double plain_slope;
  bool valid;
};

/// The integral of v loss, and the point data of StoredMass.
template <int dim>
struct FaceBalance : HeatLaw<dim> {
  using Law = HeatLaw<dim>;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, Values<1>>;
  using Outputs = Fields<Values<1>, PointData<1>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Values<1>> t, Out<double, Values<1>> v,
                             Out<double, PointData<1>> factor) const {
    const typename Law::Site site(this->table, position, cell);
    const SurfaceResponse surface(site, t.value());
    const double weight = this->weight_at(site, point, surface.valid);
    v.value() = weight * surface.loss.value;
    factor[0] = weight * surface.loss.derivative[0];
  }
};

template <int dim>
struct FaceFactor : HeatLaw<dim> {
  using Law = HeatLaw<dim>;
  using Inputs = typename FaceBalance<dim>::Inputs;
  using Outputs = Fields<PointData<1>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Values<1>> t,
                             Out<double, PointData<1>> factor) const {
    const typename Law::Site site(this->table, position, cell);
    const SurfaceResponse surface(site, t.value());
    factor[0] =
        this->weight_at(site, point, surface.valid) * positive_slope(surface.loss.derivative[0], surface.plain_slope);
  }
};

/// The integral of (v - w) (T - T') / R, with R at the mean of T and T'; and the point data of StoredContact. Columns:
/// R and the datum.
template <int dim>
struct ContactBalance : HeatLaw<dim> {
  using Law = HeatLaw<dim>;
  using U = Values<1>;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, U, U>;
  using Outputs = Fields<U, U, PointData<2>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, U> here, In<double, U> across, Out<double, U> v,
                             Out<double, U> w, Out<double, PointData<2>> factors) const {
    const typename Law::Site site(this->table, position, cell);
    const Sloped resistance = site(0, site(1) + (here.value() + across.value()) / 2);
    const Sloped conductance = Sloped(this->weight_at(site, point, resistance.value > 0)) / resistance;
    const double jump = here.value() - across.value();
    v.value() = conductance.value * jump;
    w.value() = -v.value();
    factors[0] = conductance.value + conductance.derivative[0] * jump / 2;
    factors[1] = conductance.value - conductance.derivative[0] * jump / 2;
  }
};

}  // namespace lobatto::kernels
