// The coefficient laws (kernels/laws/coefficients.h) of the pressure in linear elasticity.
#pragma once

#include "kernels/laws/mixed_pressure.h"
#include "kernels/laws/solid_coefficients.h"

namespace lobatto::kernels {

enum MixedColumn { mixed_young, mixed_poisson, mixed_unit, mixed_expansion, mixed_hot, mixed_cold, mixed_columns };

/// The point data of the laws of kernels/laws/mixed_pressure.h.
template <int dim, bool has_hoop>
struct PressureData : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/mixed_coefficients.h";
  using Base = CoefficientLaw<dim>;
  using Mixed = MixedLaw<dim, has_hoop>;
  using Outputs = Fields<typename Mixed::Data>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, typename Mixed::Data> data) const {
    const typename Base::Site site(this->table, position, cell);
    const ElasticModuli moduli = kept_moduli(site(mixed_young), site(mixed_poisson));
    const double unit = site.constant(mixed_unit);
    const double weight = Base::only_if(moduli.is_valid, this->scale * point.weight() * site.frame().measure * unit);
    set_divergence(site, weight, Out<double, typename Mixed::U>{data.numbers});
    data[Mixed::compliance] = weight * unit * moduli.compliance;
    data[Mixed::shear_compliance] = weight * unit / moduli.mu;
    data[Mixed::wave_compliance] = weight * unit / (moduli.lambda + 2 * moduli.mu);
  }
};

/// The integral of q times the thermal change of volume.
template <int dim>
struct ThermalDilatation : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/mixed_coefficients.h";
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<Values<dim>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<dim>> q) const {
    const typename Base::Site site(this->table, position, cell);
    const double strain = site(mixed_expansion) * (site(mixed_hot) - site(mixed_cold));
    q.value() = this->scale * point.weight() * site.frame().measure * site.constant(mixed_unit) * 3 * strain;
    for (int c = 1; c < dim; ++c) q.value(c) = 0;
  }
};

}  // namespace lobatto::kernels
