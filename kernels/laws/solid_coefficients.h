// The coefficient laws (kernels/laws/coefficients.h) of solids.
#pragma once

#include "kernels/laws/coefficients.h"
#include "kernels/laws/elasticity.h"

namespace lobatto::kernels {

/// Of the equations in the mesh's own dimensions, so in plane stress they allow for the thickness's change.
struct ElasticModuli {
  double mu;
  double lambda;
  double thermal;  ///< the pressure that would undo a unit of thermal strain
  bool is_valid;
};

LOBATTO_HD ElasticModuli elastic_moduli(double young, double poisson, bool plane_stress) {
  const double thermal = young / (1 - (plane_stress ? 1 : 2) * poisson);
  return {young / (2 + 2 * poisson), thermal * poisson / (1 + poisson), thermal,
          young > 0 && poisson > -1 && (plane_stress ? poisson <= 0.5 : poisson < 0.5)};
}

/// The factors of kernels/laws/elasticity.h, times `weight`.
template <int dim>
LOBATTO_HD void elastic_factors(const Frame<dim>& frame, const ElasticModuli& moduli, double weight, double* factors) {
  const double root = sqrt(moduli.is_valid ? weight * moduli.mu * frame.measure : -1.0);
  for (int n = 0; n < dim * dim; ++n) factors[n] = root * frame.duals[n / dim][n % dim];
  factors[dim * dim] = moduli.lambda / moduli.mu;
}

/// Square to a face with these tangents, and as long as its measure. In 2D it is to the right of the tangent.
template <int dim, class T>
LOBATTO_HD Vector3<T> face_normal(const Vector3<T>* tangents) {
  if constexpr (dim == 1) {
    return {{tangents[0][1], -tangents[0][0], T(0)}};
  } else {
    return cross(tangents[0], tangents[1]);
  }
}

template <int dim>
struct SolidCoefficientLaw : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/solid_coefficients.h";
};

/// The point data of StoredElasticity. Columns: Young's modulus, Poisson's ratio, and 1 for plane stress.
template <int dim>
struct ElasticFactors : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Factors = PointData<elastic_factor_count(dim)>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Factors> factors) const {
    const typename Base::Site site(this->table, position, cell);
    elastic_factors(site.frame(), elastic_moduli(site(0), site(1), site(2) != 0), this->scale * point.weight(),
                    factors.numbers);
  }
};

/// The integral of div v times the thermal pressure. Columns: those of ElasticFactors, then the expansion, the
/// temperature and its reference.
template <int dim>
struct ThermalLoad : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using V = Gradient<dim, dim>;
  using Outputs = Fields<V>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, V> v) const {
    const typename Base::Site site(this->table, position, cell);
    const double pressure = elastic_moduli(site(0), site(1), site(2) != 0).thermal * site(3) * (site(4) - site(5));
    const double factor = this->scale * point.weight() * site.frame().measure * pressure;
    for (int n = 0; n < dim * dim; ++n) v.derivative(n / dim, n % dim) = factor * site.frame().duals[n / dim][n % dim];
  }
};

/// The integral of f . v. Columns: the components of f.
template <int dim, int components>
struct ForceLoad : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<Values<components>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<components>> v) const {
    const typename Base::Site site(this->table, position, cell);
    for (int c = 0; c < components; ++c) v.value(c) = this->scale * point.weight() * site.frame().measure * site(c);
  }
};

/// The integral over faces of f n . v, with n along face_normal. Column: f.
template <int dim>
struct NormalLoad : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<Values<dim + 1>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<dim + 1>> v) const {
    const typename Base::Site site(this->table, position, cell);
    Vector3<double> tangents[dim];
    for (int n = 0; n < 3 * dim; ++n) tangents[n / 3][n % 3] = position.derivative(n / 3, n % 3);
    const Vector3<double> force = this->scale * point.weight() * site(0) * face_normal<dim>(tangents);
    for (int c = 0; c <= dim; ++c) v.value(c) = force[c];
  }
};

}  // namespace lobatto::kernels
