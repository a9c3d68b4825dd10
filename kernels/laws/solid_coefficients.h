// The coefficient laws (kernels/laws/coefficients.h) of solids.
#pragma once

#include "kernels/laws/coefficients.h"
#include "kernels/laws/elasticity.h"
#include "kernels/laws/split_bulk.h"

namespace lobatto::kernels {

/// Of the equations in the mesh's own dimensions, so in plane stress they allow for the thickness's change.
struct ElasticModuli {
  double mu;
  double lambda;
  double thermal;  ///< the pressure that would undo a unit of thermal strain
  bool is_valid;
  double compliance = 0;  ///< of the pressure, if that is an unknown
};

LOBATTO_HD ElasticModuli elastic_moduli(double young, double poisson, bool plane_stress) {
  const double thermal = young / (1 - (plane_stress ? 1 : 2) * poisson);
  return {young / (2 + 2 * poisson), thermal * poisson / (1 + poisson), thermal,
          young > 0 && poisson > -1 && (plane_stress ? poisson <= 0.5 : poisson < 0.5)};
}

/// What the displacement keeps beside a pressure unknown.
LOBATTO_HD ElasticModuli kept_moduli(double young, double poisson) {
  const double mu = young / (2 + 2 * poisson);
  const SplitBulk bulk = split_bulk(mu, 3 * (1 - 2 * poisson) / young);
  return {mu, bulk.kept - 2 * mu / 3, 3 * bulk.kept, young > 0 && poisson > -1 && poisson <= 0.5, bulk.compliance};
}

enum ElasticKind { elastic_plain, elastic_plane_stress, elastic_mixed };

/// `kind` is an ElasticKind, as a table holds it.
LOBATTO_HD ElasticModuli moduli_of_kind(double young, double poisson, double kind) {
  const int index = static_cast<int>(kind);
  return index == elastic_mixed ? kept_moduli(young, poisson)
                                : elastic_moduli(young, poisson, index == elastic_plane_stress);
}

/// Sets v so that its product with a test function is `factor` times that function's divergence.
template <class Site, class V>
LOBATTO_HD void set_divergence(const Site& site, double factor, Out<double, V> v) {
  constexpr int dim = V::directions;
  for (int n = 0; n < dim * dim; ++n) v.derivative(n / dim, n % dim) = factor * site.frame().duals[n / dim][n % dim];
  if constexpr (V::has_values) {
    v.value(0) = factor / site.position()[0];
    v.value(1) = 0;
  }
}

/// Sets the factors of kernels/laws/elasticity.h, times `weight`. Returns the root that is in them.
template <int dim>
LOBATTO_HD double elastic_factors(const Frame<dim>& frame, const ElasticModuli& moduli, double weight,
                                  double* factors) {
  const double root = sqrt(moduli.is_valid ? weight * moduli.mu * frame.measure : -1.0);
  for (int n = 0; n < dim * dim; ++n) factors[n] = root * frame.duals[n / dim][n % dim];
  factors[dim * dim] = moduli.lambda / moduli.mu;
  return root;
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

/// The point data of StoredElasticity. Columns: Young's modulus, Poisson's ratio, and the ElasticKind.
template <int dim, bool has_hoop>
struct ElasticFactors : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Factors = PointData<elastic_factor_count(dim) + has_hoop>;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Factors> factors) const {
    const typename Base::Site site(this->table, position, cell);
    const ElasticModuli moduli = moduli_of_kind(site(0), site(1), site(2));
    [[maybe_unused]] const double root =
        elastic_factors(site.frame(), moduli, this->scale * point.weight(), factors.numbers);
    if constexpr (has_hoop) factors[elastic_factor_count(dim)] = root / site.position()[0];
  }
};

/// The integral of div v times the thermal pressure. Columns: those of ElasticFactors, then the expansion, the
/// temperature and its reference.
template <int dim, bool has_hoop>
struct ThermalLoad : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using V = Displacement<dim, has_hoop>;
  using Outputs = Fields<V>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, V> v) const {
    const typename Base::Site site(this->table, position, cell);
    const double pressure = moduli_of_kind(site(0), site(1), site(2)).thermal * site(3) * (site(4) - site(5));
    set_divergence(site, this->scale * point.weight() * site.frame().measure * pressure, v);
  }
};

/// The integral of f . v. Columns: the components of f; or those of an acceleration, and then the density. The force on
/// a vertex is a total, also where the vertex stands for a ring.
template <int dim, int components>
struct ForceLoad : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<Values<components>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<components>> v) const {
    const typename Base::Site site(this->table, position, cell);
    const double density = site.has(components) ? site(components) : 1;
    const double measure = dim == 0 ? 1 : site.frame().measure;
    const double factor = Base::only_if(density >= 0, this->scale * point.weight() * measure * density);
    for (int c = 0; c < components; ++c) v.value(c) = factor * site(c);
  }
};

/// The unit vector along face_normal; 0 where the face has collapsed.
template <int dim, class Position>
LOBATTO_HD Vector3<double> unit_face_normal(const Position& position) {
  Vector3<double> tangents[dim];
  for (int n = 0; n < 3 * dim; ++n) tangents[n / 3][n % 3] = position.derivative(n / 3, n % 3);
  const Vector3<double> normal = face_normal<dim>(tangents);
  const double length = sqrt(dot(normal, normal));
  return (length > 0 ? 1 / length : 0.0) * normal;
}

/// The integral over faces of f n . v, with n along face_normal. Column: f.
template <int dim>
struct NormalLoad : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<Values<dim + 1>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<dim + 1>> v) const {
    const typename Base::Site site(this->table, position, cell);
    const Vector3<double> normal = unit_face_normal<dim>(position);
    const double force = this->scale * point.weight() * site.frame().measure * site(0);
    for (int c = 0; c <= dim; ++c) v.value(c) = force * normal[c];
  }
};

/// The integral over faces of max(0, n . a) (n + s) . v, where n points into the body. Columns: the three components of
/// a, those of s, and the sign that turns face_normal into n.
template <int dim>
struct BearingLoad : SolidCoefficientLaw<dim> {
  using Base = CoefficientLaw<dim>;
  using Outputs = Fields<Values<dim + 1>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Values<dim + 1>> v) const {
    const typename Base::Site site(this->table, position, cell);
    const Vector3<double> normal = site.constant(6) * unit_face_normal<dim>(position);
    const double pressure = dot(normal, {{site.constant(0), site.constant(1), site.constant(2)}});
    const double force = pressure > 0 ? this->scale * point.weight() * site.frame().measure * pressure : 0;
    for (int c = 0; c <= dim; ++c) v.value(c) = force * (normal[c] + site.constant(3 + c));
  }
};

}  // namespace lobatto::kernels
