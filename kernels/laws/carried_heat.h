// The heat that a moving material carries, rho c v . grad T, stabilised by the streamline-upwind Petrov-Galerkin method
// (SUPG; Brooks and Hughes, 1982). Beside each test function w, tau v . grad w tests the whole heat equation inside the
// cells, second derivatives included. That term vanishes for the exact solution, so it costs no order of convergence.
//
// Latent heat is carried in conservative form: by parts, so that no front can lie between the quadrature points.
#pragma once

#include "kernels/laws/moving_material.h"

namespace lobatto::kernels {

/// In reference coordinates, by the upper triangle.
template <int dim, int components = 1>
using SecondDerivatives = Gradient<symmetric_size(dim), components>;
/// The value and the gradient, and then the second derivatives.
template <int dim>
using TwoDerivatives = ValuesAndGradient<dim + symmetric_size(dim)>;

/// Any coupling of the value and gradient of u to those of v. The factors are its matrix, row by row. With
/// `gradients_only`, the values are left out, and what remains is the streamline diffusion.
template <int dim, bool gradients_only = false>
struct StoredCoupling {
  static constexpr const char* header = "kernels/laws/carried_heat.h";
  static constexpr bool double_only = true;
  using U = ValuesAndGradient<dim>;
  using Factors = PointData<U::width * U::width>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<U>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, U> v) const {
    LOBATTO_UNROLL
    for (int row = 0; row < U::width; ++row) {
      v[row] = T(0);
      LOBATTO_UNROLL
      for (int column = 0; column < U::width; ++column)
        if (!gradients_only || (row > 0 && column > 0)) v[row] += factors[row * U::width + column] * u[column];
    }
  }
};

/// The integral of (b . grad v) (c : grad grad u). The factors are b, and then c.
template <int dim>
struct StoredUpwindConduction {
  static constexpr const char* header = "kernels/laws/carried_heat.h";
  static constexpr bool double_only = true;
  using U = SecondDerivatives<dim>;
  using Factors = PointData<dim + U::width>;
  using Inputs = Fields<U, Factors>;
  using Outputs = Fields<Gradient<dim>>;

  template <class T>
  LOBATTO_HD void operator()(In<T, U> u, In<T, Factors> factors, Out<T, Gradient<dim>> v) const {
    T sum = factors[dim] * u[0];
    LOBATTO_UNROLL
    for (int i = 1; i < U::width; ++i) sum += factors[dim + i] * u[i];
    LOBATTO_UNROLL
    for (int d = 0; d < dim; ++d) v.derivative(d) = factors[d] * sum;
  }
};

/// What the laws below share. They use the table of CellBalance, with all its columns.
template <int dim>
struct CarriedLaw : HeatLaw<dim> {
  static constexpr const char* header = "kernels/laws/carried_heat.h";
  using Site = typename HeatLaw<dim>::Site;
  using Position = typename HeatLaw<dim>::Position;
  using U = ValuesAndGradient<dim>;
  /// A number with its slopes along T, and along T's gradient in reference coordinates.
  using Number = Dual<double, 1 + dim>;

  int degree;
  int simplex_directions;  ///< how many of the first reference coordinates span a triangle or a tetrahedron

  static LOBATTO_HD Number lifted(const Sloped& number) {
    Number result(number.value);
    result.derivative[0] = number.derivative[0];
    return result;
  }

  static LOBATTO_HD Vector3<double> tangent(In<double, Position> position, int d) {
    return {{position.derivative(d, 0), position.derivative(d, 1), position.derivative(d, 2)}};
  }

  static LOBATTO_HD Vector3<double> velocity_at(const ExpressionRow& material, int column = cell_velocity) {
    return {{material(column), material(column + 1), material(column + 2)}};
  }

  /// The flow at a point, as the cell sees it.
  struct Flow {
    double velocity[larger(dim, 1)];  ///< in reference coordinates
    double crossing_time;             ///< over half the spacing of the nodes
    Sloped diffusion_time;            ///< diffusivity / speed²; the crossing time over it is the Péclet number

    /// Up to a Péclet number of 1, Galerkin's method does not oscillate, and is left as it is. At degree 1, this is the
    /// least tau that keeps a boundary layer monotone.
    LOBATTO_HD Sloped tau() const {
      return crossing_time > diffusion_time.value ? crossing_time - diffusion_time : Sloped(0.0);
    }
  };

  /// Both times are 0 where nothing moves.
  LOBATTO_CALLED Flow flow_at(const Site& site, In<double, Position> position, const ContinuousProperties& properties,
                              int column = cell_velocity) const {
    Flow flow{};
    const Vector3<double> given = velocity_at(site, column);
    Vector3<double> along{};  // on a surface or a curve, the part that stays in it
    double squares = 0, sum = 0;
    for (int d = 0; d < dim; ++d) {
      const double speed = flow.velocity[d] = dot(site.frame().duals[d], given);
      for (int i = 0; i < 3; ++i) along[i] += speed * position.derivative(d, i);
      // A simplex is measured by all its barycentric coordinates, so that the order of its vertices does not matter.
      squares += speed * speed / (d < simplex_directions ? 2 : 1);
      sum += d < simplex_directions ? speed : 0;
    }
    const double square_speed = dot(along, along);
    if (!(square_speed > 1e-100)) return flow;
    flow.crossing_time = 1 / (2 * degree * sqrt(squares + sum * sum / 2));
    flow.diffusion_time =
        properties.conductivity.between(along, 1 / square_speed * along) / (square_speed * properties.capacity);
    return flow;
  }

  /// Adds the storage, as tau v . grad w tests it. Those factors are taken at the middle of the stage, as the capacity
  /// is, which keeps the steps of second order where the velocity or the diffusivity changes.
  template <class Field>
  LOBATTO_HD void add_storage(const Site& site, In<double, Position> position, In<double, Field> t, In<double, U> start,
                              Number (&residual)[1 + dim]) const {
    const double datum = site.constant(cell_datum), temperature = datum + t.value();
    const ContinuousProperties properties(site, datum + (start.value() + t.value()) / 2);
    const Flow flow = flow_at(site, position, properties, cell_mid_velocity);
    Number tau = lifted(flow.tau());
    if (!(tau.value > 0)) return;
    tau.derivative[0] /= 2;
    Number stored = sensible_heat(site, start.value(), t.value());
    stored.derivative[0] = site.value(cell_density, temperature) * site.value(cell_specific_heat, temperature);
    if (melts(site))
      stored = stored + latent_heat(site) * (melting_at(site, t).fraction - melting_at(site, start).fraction.value);
    for (int d = 0; d < dim; ++d)
      residual[1 + d] = residual[1 + d] + site.constant(cell_shift) * flow.velocity[d] * tau * stored;
  }

  template <class Field>
  LOBATTO_HD SmoothedMelting<Number> melting_at(const Site& site, In<double, Field> t) const {
    Number square = 0.0;
    for (int d = 0; d < dim; ++d) {
      const Number slope = Number::variable(t.derivative(d), 1 + d);
      square = square + slope * slope;
    }
    return {site, Number::variable(t.value(), 0), square, degree};
  }

  /// Writes a residual and the factors of its Jacobian.
  static LOBATTO_HD void store(const Number (&residual)[1 + dim], double weight, Out<double, U> v,
                               Out<double, typename StoredCoupling<dim>::Factors> factors) {
    for (int row = 0; row <= dim; ++row) {
      v[row] = weight * residual[row].value;
      for (int column = 0; column <= dim; ++column)
        factors[row * (1 + dim) + column] = weight * residual[row].derivative[column];
    }
  }
};

/// What a moving material adds to CellBalance, with the point data of StoredCoupling and StoredUpwindConduction.
template <int dim>
struct CarriedBalance : CarriedLaw<dim> {
  using Law = CarriedLaw<dim>;
  using Site = typename Law::Site;
  using Position = typename Law::Position;
  using Number = typename Law::Number;
  using U = typename Law::U;
  using Bend = SecondDerivatives<dim, 3>;  ///< of the position
  using Couplings = typename StoredCoupling<dim>::Factors;
  using Upwind = typename StoredUpwindConduction<dim>::Factors;
  using Inputs = Fields<Position, typename Law::Cell, Weight<dim>, Bend, TwoDerivatives<dim>, U>;
  using Outputs = Fields<U, Couplings, Upwind>;

  LOBATTO_HD void operator()(In<double, Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Bend> bend, In<double, TwoDerivatives<dim>> t,
                             In<double, U> start, Out<double, U> v, Out<double, Couplings> couplings,
                             Out<double, Upwind> upwind) const {
    const Site site(this->table, position, cell);
    const double temperature = site.constant(cell_datum) + t.value();
    const ContinuousProperties properties(site, temperature);
    const auto flow = this->flow_at(site, position, properties);
    Number gradient[dim], along = 0.0;
    for (int d = 0; d < dim; ++d) {
      gradient[d] = Number::variable(t.derivative(d), 1 + d);
      along = along + flow.velocity[d] * gradient[d];
    }
    Number residual[1 + dim] = {Law::lifted(properties.capacity) * along};
    Number imbalance = residual[0];  // of the heat equation at the point, but for the storage

    if (melts(site)) {
      const SmoothedMelting<Number> melting = this->melting_at(site, t);
      const double latent = latent_heat(site, cell_present_density);
      residual[0] = residual[0] - latent_divergence(site, position) * melting.fraction;
      for (int d = 0; d < dim; ++d) residual[1 + d] = -latent * flow.velocity[d] * melting.fraction;
      imbalance = imbalance + latent * melting.slope * along;
    }

    const double weight = this->weight_at(site, point, true);
    const Sloped tau = flow.tau();
    for (int i = 0; i < Upwind::width; ++i) upwind[i] = i < dim ? -weight * tau.value * flow.velocity[i] : 0;
    if (tau.value > 0) {
      const Sloped sink =
          site(cell_reaction, temperature) * Sloped::variable(temperature, 0) - site(cell_source, temperature);
      imbalance = imbalance + Law::lifted(sink) -
                  conduction_across(site, properties.conductivity, bend, t, gradient, &upwind[dim]) -
                  conduction_by_slopes(site, position, properties.conductivity, temperature, gradient);
      for (int d = 0; d < dim; ++d) residual[1 + d] = residual[1 + d] + flow.velocity[d] * Law::lifted(tau) * imbalance;
    }
    if (site.constant(cell_shift) != 0) this->add_storage(site, position, t, start, residual);
    Law::store(residual, weight, v, couplings);
  }

 private:
  /// K : grad grad T. `factors` gets its slopes along the second derivatives in reference coordinates.
  static LOBATTO_HD Number conduction_across(const Site& site, const SlopedTensor& k, In<double, Bend> bend,
                                             In<double, TwoDerivatives<dim>> t, const Number (&gradient)[dim],
                                             double* factors) {
    const Vector3<double>* duals = site.frame().duals;
    Number sum = 0.0;
    for (int row = 0, i = 0; row < dim; ++row)
      for (int column = row; column < dim; ++column, ++i) {
        const Sloped metric = (row == column ? 1.0 : 2.0) * k.between(duals[row], duals[column]);
        const Vector3<double> curvature{{bend.derivative(i, 0), bend.derivative(i, 1), bend.derivative(i, 2)}};
        Number second = t.derivative(dim + i);
        for (int d = 0; d < dim; ++d) second = second - dot(duals[d], curvature) * gradient[d];
        sum = sum + Law::lifted(metric) * second;
        factors[i] = metric.value;
      }
    return sum;
  }

  /// The rest of div K grad T: what comes of K's change with T and in space, and of the radius.
  LOBATTO_HD Number conduction_by_slopes(const Site& site, In<double, Position> position, const SlopedTensor& k,
                                         double temperature, const Number (&gradient)[dim]) const {
    const Vector3<double>* duals = site.frame().duals;
    const SlopedTensor slope = conductivity_slope(site, temperature);
    Number sum = 0.0;
    for (int d = 0; d < dim; ++d) {
      for (int e = 0; e < dim; ++e)
        sum = sum + Law::lifted(slope.between(duals[d], duals[e])) * gradient[d] * gradient[e];
      if (this->table.is_axisymmetric)
        sum = sum + Law::lifted(k.between({{1 / site.position()[0], 0, 0}}, duals[d])) * gradient[d];
    }
    if (site.constant(cell_varies_in_space) == 0) return sum;

    const SlopedTensor here(site, temperature);
    LOBATTO_NO_UNROLL
    for (int d = 0; d < dim; ++d) {
      SlopedTensor change(NearbyRow(site, Law::tangent(position, d), -1), temperature);
      const SlopedTensor ahead(NearbyRow(site, Law::tangent(position, d), 1), temperature);
      for (int i = 0; i < 6; ++i) {
        Sloped& entry = change.entries[i];
        entry.value = NearbyRow::derivative(entry.value, here.entries[i].value, ahead.entries[i].value);
        entry.derivative[0] =
            NearbyRow::derivative(entry.derivative[0], here.entries[i].derivative[0], ahead.entries[i].derivative[0]);
      }
      for (int e = 0; e < dim; ++e) sum = sum + Law::lifted(change.between(duals[d], duals[e])) * gradient[e];
    }
    return sum;
  }

  static LOBATTO_CALLED Vector3<double> latent_flux(const ExpressionRow& material) {
    return latent_heat(material, cell_present_density) * Law::velocity_at(material);
  }

  /// The divergence of the flux that a liquid would carry as latent heat. It is 0 if the flow conserves mass.
  LOBATTO_HD double latent_divergence(const Site& site, In<double, Position> position) const {
    const Vector3<double> here = latent_flux(site);
    double sum = this->table.is_axisymmetric ? here[0] / site.position()[0] : 0;
    LOBATTO_NO_UNROLL
    for (int d = 0; d < dim; ++d) {
      const Vector3<double> behind = latent_flux(NearbyRow(site, Law::tangent(position, d), -1));
      const Vector3<double> ahead = latent_flux(NearbyRow(site, Law::tangent(position, d), 1));
      for (int i = 0; i < 3; ++i) sum += site.frame().duals[d][i] * NearbyRow::derivative(behind[i], here[i], ahead[i]);
    }
    return sum;
  }
};

/// The part of CarriedBalance that is stored.
template <int dim>
struct CarriedStorage : CarriedLaw<dim> {
  using Law = CarriedLaw<dim>;
  using U = typename Law::U;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, U, U>;
  using Outputs = Fields<Gradient<dim>>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, U> t, In<double, U> start,
                             Out<double, Gradient<dim>> v) const {
    const typename Law::Site site(this->table, position, cell);
    typename Law::Number residual[1 + dim] = {};
    this->add_storage(site, position, t, start, residual);
    for (int d = 0; d < dim; ++d) v.derivative(d) = this->weight_at(site, point, true) * residual[1 + d].value;
  }
};

/// What a moving material adds to CellFactors: the streamline diffusion, and the capacity over the time in which heat
/// is carried from node to node, or outruns its own diffusion. The inverse then acts as a time step of that length.
template <int dim>
struct CarriedFactors : CarriedLaw<dim> {
  using Law = CarriedLaw<dim>;
  using Factors = typename CellFactors<dim>::Factors;
  using Inputs = typename CellFactors<dim>::Inputs;
  using Outputs = Fields<Factors>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, Values<1>> t,
                             Out<double, Factors> factors) const {
    const typename Law::Site site(this->table, position, cell);
    const ContinuousProperties properties(site, site.constant(cell_datum) + t.value());
    const auto flow = this->flow_at(site, position, properties);
    const double capacity = this->weight_at(site, point, true) * properties.capacity.value;
    for (int row = 0, i = 0; row < dim; ++row)
      for (int column = row; column < dim; ++column)
        factors[i++] = capacity * flow.tau().value * flow.velocity[row] * flow.velocity[column];
    const double time = 2 * flow.crossing_time + 4 * flow.diffusion_time.value;
    factors[symmetric_size(dim)] = time == 0 ? 0 : capacity / time;
  }
};

/// The latent heat that is carried out through the faces around a material, with the point data of StoredCoupling. Each
/// face has a vector that points out of the material.
template <int dim>
struct LatentOutflow : CarriedLaw<dim> {
  using Law = CarriedLaw<dim>;
  using Number = typename Law::Number;
  using U = typename Law::U;
  using Couplings = typename StoredCoupling<dim>::Factors;
  using Inputs = Fields<typename Law::Position, typename Law::Cell, Weight<dim>, CellData<3>, U>;
  using Outputs = Fields<U, Couplings>;

  LOBATTO_HD void operator()(In<double, typename Law::Position> position, In<double, typename Law::Cell> cell,
                             In<double, Weight<dim>> point, In<double, CellData<3>> outward, In<double, U> t,
                             Out<double, U> v, Out<double, Couplings> couplings) const {
    const typename Law::Site site(this->table, position, cell);
    Vector3<double> normal{{outward[0], outward[1], outward[2]}};
    for (int d = 0; d < dim; ++d) {
      const double along = dot(site.frame().duals[d], normal);
      for (int i = 0; i < 3; ++i) normal[i] -= along * position.derivative(d, i);
    }
    const SmoothedMelting<Number> melting = this->melting_at(site, t);
    const double speed = dot(Law::velocity_at(site), normal) / sqrt(dot(normal, normal));
    const Number residual[1 + dim] = {latent_heat(site, cell_present_density) * speed * melting.fraction};
    Law::store(residual, this->weight_at(site, point, true), v, couplings);
  }
};

}  // namespace lobatto::kernels
