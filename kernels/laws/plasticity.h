// The laws of a yielding solid that evaluate its materials. kernels/laws/plastic_tangent.h has the method.
#pragma once

#include "kernels/laws/plastic_tangent.h"
#include "kernels/laws/solid_coefficients.h"

namespace lobatto::kernels {

enum PlasticColumn {
  plastic_young,
  plastic_poisson,
  plastic_plane_stress,  ///< 1 or 0
  plastic_yield,
  plastic_hardening,
  plastic_kinematic_hardening,
  plastic_curve,  ///< adds to the yield stress; the plastic strain takes the place of T
  plastic_expansion,
  plastic_temperature,
  plastic_reference_temperature,
  plastic_load_factor,  ///< multiplies the thermal strain
  plastic_columns
};

/// The bulk modulus of the volume strain that yields is at most this many shear moduli, so that a nearly
/// incompressible material does not lock while it is elastic. That is a Poisson's ratio of about 0.45.
constexpr double stiffest_yielding_bulk = 10;

/// A smaller weight changes the yield surface less on a coarse mesh, and a larger one is further from locking.
constexpr double weight_of_unprojected_pressure = 0.5;

/// No step strains a body by this many yield strains unless it has collapsed. Further on, rounding would swamp the
/// loads, and any displacement would pass for an equilibrium.
constexpr double largest_overload = 1e6;

/// A yielding material at one point.
class PlasticMaterial {
 public:
  LOBATTO_HD explicit PlasticMaterial(const ExpressionRow& row) : row_(&row) {
    const bool is_thin = row.constant(plastic_plane_stress) != 0;
    elastic_ = elastic_moduli(row(plastic_young), row(plastic_poisson), is_thin);
    normals_ = is_thin ? 2 : 3;
    const double expansion = row(plastic_expansion) * row.constant(plastic_load_factor);
    thermal_strain_ = expansion == 0 ? 0 : expansion * (row(plastic_temperature) - row(plastic_reference_temperature));
  }

  /// 0 in plane stress, where nothing is projected.
  LOBATTO_HD double root_of_bulk() const { return normals_ == 3 ? sqrt(bulk()) : 0; }

  LOBATTO_HD void remove_volume(double volume, double* strain) const {
    for (int i = 0; i < 3; ++i) strain[i] -= i < normals_ ? thermal_strain_ + volume / 3 : 0;
  }

  LOBATTO_HD YieldingModuli moduli() const {
    const double kinematic = 2.0 / 3 * (*row_)(plastic_kinematic_hardening);
    const double shear = InterpretingLaw::only_if(elastic_.is_valid && kinematic >= 0, 2 * elastic_.mu);
    if (normals_ == 2) return {shear, bulk(), sqrt(2.0 / 3), kinematic, 2};
    return {shear, smaller(bulk(), stiffest_yielding_bulk * elastic_.mu), weight_of_unprojected_pressure, kinematic, 3};
  }

  struct YieldStress {
    const ExpressionRow* row;
    double first, slope;

    LOBATTO_HD Sloped operator()(double plastic_strain) const {
      Sloped stress = (*row)(plastic_curve, plastic_strain);
      stress.value += first + slope * plastic_strain;
      stress.derivative[0] += slope;
      return stress;
    }
  };

  LOBATTO_HD YieldStress yield_stress() const {
    const double first = (*row_)(plastic_yield), slope = (*row_)(plastic_hardening);
    return {row_, InterpretingLaw::only_if(first > 0 && slope >= 0, first), slope};
  }

 private:
  LOBATTO_HD double bulk() const { return elastic_.thermal / normals_; }

  const ExpressionRow* row_;
  ElasticModuli elastic_;
  int normals_;
  double thermal_strain_;
};

template <int dim, bool has_hoop>
struct PlasticLaw : CoefficientLaw<dim> {
  static constexpr const char* header = "kernels/laws/plasticity.h";
  using Base = CoefficientLaw<dim>;
  using F = PlasticFields<dim, has_hoop>;

  static LOBATTO_HD void find_geometry(const typename Base::Site& site, double root, double* geometry) {
    for (int n = 0; n < dim * dim; ++n) geometry[n] = root * site.frame().duals[n / dim][n % dim];
    geometry[F::root] = root;
    if constexpr (has_hoop) geometry[F::root + 1] = root / site.position()[0];
  }

  static LOBATTO_HD void find_strain(const typename Base::Site& site, In<double, typename F::U> u, double* strain) {
    double geometry[F::Geometry::width];
    find_geometry(site, 1, geometry);
    F::find_strain(u, static_cast<const double*>(geometry), strain);
  }
};

template <int dim, bool has_hoop>
struct PlasticGeometry : PlasticLaw<dim, has_hoop> {
  using Base = CoefficientLaw<dim>;
  using Geometry = typename PlasticFields<dim, has_hoop>::Geometry;
  using Outputs = Fields<Geometry>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, Out<double, Geometry> geometry) const {
    const typename Base::Site site(this->table, position, cell);
    this->find_geometry(site, sqrt(this->scale * point.weight() * site.frame().measure), geometry.numbers);
  }
};

/// The first pass of the internal forces, for q.
template <int dim, bool has_hoop>
struct VolumeMoments : PlasticLaw<dim, has_hoop> {
  using Base = CoefficientLaw<dim>;
  using F = PlasticFields<dim, has_hoop>;
  using Inputs = Fields<typename Base::Position, typename Base::Cell, Weight<dim>, typename F::U>;
  using Outputs = Fields<Values<1>>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, In<double, typename F::U> u,
                             Out<double, Values<1>> moment) const {
    const typename Base::Site site(this->table, position, cell);
    const PlasticMaterial material(site);
    double strain[F::size];
    this->find_strain(site, u, strain);
    material.remove_volume(0, strain);
    moment.value() = this->scale * point.weight() * site.frame().measure * material.root_of_bulk() * trace_of(strain);
  }
};

/// Their second, which takes a step from the history of the last equilibrium, and integrates for P(p / k).
template <int dim, bool has_hoop>
struct PlasticStep : PlasticLaw<dim, has_hoop> {
  using Base = CoefficientLaw<dim>;
  using F = PlasticFields<dim, has_hoop>;
  using History = typename F::History;
  using Inputs = Fields<typename Base::Position, typename Base::Cell, Weight<dim>, typename F::U, History, Values<1>>;
  using Outputs = Fields<Values<1>, History, typename F::Stress, typename F::Tangent>;

  LOBATTO_HD void operator()(In<double, typename Base::Position> position, In<double, typename Base::Cell> cell,
                             In<double, Weight<dim>> point, In<double, typename F::U> u, In<double, History> before,
                             In<double, Values<1>> volume, Out<double, Values<1>> moment, Out<double, History> after,
                             Out<double, typename F::Stress> stress, Out<double, typename F::Tangent> tangent) const {
    const typename Base::Site site(this->table, position, cell);
    const PlasticMaterial material(site);
    const double k = material.root_of_bulk(), over_k = k > 0 ? 1 / k : 0;
    double strain[F::size];
    this->find_strain(site, u, strain);
    material.remove_volume(over_k * volume.value(), strain);

    ReturnMapping<F::size, PlasticMaterial::YieldStress> step(material.moduli(), material.yield_stress(), strain,
                                                              before.numbers);
    step.write_state(stress.numbers, after.numbers);
    const bool is_in_range = step.overload() < largest_overload;
    step.expect_more_flow();
    step.write_tangent(tangent.numbers);
    tangent[tangent_root_of_bulk] = k;
    moment.value() = this->scale * point.weight() * site.frame().measure * over_k * trace_of(stress.numbers) / 3;
    const double projected = Base::only_if(is_in_range, k * volume.value());
    for (int i = 0; i < 3; ++i) stress[i] += projected;
  }
};

}  // namespace lobatto::kernels
