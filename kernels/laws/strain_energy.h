// The hyperelastic materials, in FP64, for kernels and for the host's fields alike.
//
//   neo-Hookean:    W = mu/2 (I1 - 3) - mu ln J + lambda/2 (ln J)^2
//   Mooney-Rivlin:  W = c10 (J^(-2/3) I1 - 3) + c01 (J^(-4/3) I2 - 3) + bulk/2 (J - 1)^2
//   Yeoh:           W = c10 x + c20 x^2 + c30 x^3 + bulk/2 (J - 1)^2, where x = J^(-2/3) I1 - 3
//   Saint Venant:   W = mu E : E + lambda/2 (tr E)^2, where E is the Green strain
//
// Each ends in a modulus times half the square of a dilatation g. With a pressure unknown p, only a part of that
// modulus is kept, and p g - compliance/2 p^2 takes the place of the rest.
//
// All is written in the displacement gradient H, and never in F = I + H, so a strain of 1e-12 keeps its digits.
#pragma once

#include "kernels/laws/hyperelastic_tangent.h"
#include "kernels/laws/split_bulk.h"

namespace lobatto::kernels {

enum class RubberModel { neo_hookean, mooney_rivlin, yeoh, saint_venant };

/// The columns of a hyperelastic material. Its constants are Young's modulus and Poisson's ratio; or c10 and c01; or
/// c10, c20 and c30. A row ends before the bulk modulus if it has none.
enum RubberColumn {
  rubber_expansion,
  rubber_hot,
  rubber_cold,
  rubber_model,
  rubber_pressure_unit,  ///< the pressure at which its unknown is 1
  rubber_first,
  rubber_second,
  rubber_third,
  rubber_bulk
};

struct Rubber {
  RubberModel model = RubberModel::neo_hookean;
  double c10 = 0;  ///< mu / 2, in a model that has Young's modulus
  double c01 = 0, c20 = 0, c30 = 0;
  double volume = 0;  ///< the bulk modulus, or lambda
  double compliance = 0;
  double pressure = 0;

  Rubber() = default;
  /// From the numbers of a row. If it `is_mixed`, the caller sets the pressure.
  LOBATTO_HD Rubber(const double* row, bool has_bulk, bool plane_stress, bool is_mixed)
      : model(static_cast<RubberModel>(static_cast<int>(row[rubber_model]))), c10(row[rubber_first]) {
    double compressibility = has_bulk ? 1 / row[rubber_bulk] : 0;
    if (is_isochoric()) {
      (model == RubberModel::yeoh ? c20 : c01) = row[rubber_second];
      c30 = row[rubber_third];
      volume = row[rubber_bulk];
    } else {
      const double young = row[rubber_first], poisson = row[rubber_second];
      c10 = young / (4 * (1 + poisson));
      volume = young * poisson / ((1 + poisson) * (1 - 2 * poisson));
      compressibility = 3 * (1 - 2 * poisson) / young;
    }
    if (is_mixed) {
      const SplitBulk split = split_bulk(mu(), compressibility);
      set_bulk(compressibility >= 0 ? split.kept : -1);
      compliance = split.compliance;
    } else if (plane_stress && compressibility >= 0 && compressibility * mu() < 1e-9) {
      set_bulk(1e9 * mu());  // a sheet is then incompressible to nine digits, and its Jacobian keeps seven
    }
  }

  /// Whether the rest of the energy depends on the change of shape alone.
  LOBATTO_HD bool is_isochoric() const { return model == RubberModel::mooney_rivlin || model == RubberModel::yeoh; }

  /// Of the undeformed material.
  LOBATTO_HD double mu() const { return 2 * (c10 + c01); }
  LOBATTO_HD double lambda() const { return is_isochoric() ? volume - 2 * mu() / 3 : volume; }
  LOBATTO_HD bool is_stable() const { return mu() > 0 && 3 * lambda() + 2 * mu() > 0; }

 private:
  LOBATTO_HD void set_bulk(double bulk) { volume = is_isochoric() ? bulk : bulk - 2 * mu() / 3; }
};

/// A material at an elastic displacement gradient. Where J is not positive, the stress is not finite.
class StrainedRubber {
 public:
  using Tensor = Matrix3<double>;

  LOBATTO_HD StrainedRubber(const Rubber& material, const Tensor& h)
      : material_(material),
        growth_(h.trace() + h.second_invariant() + h.determinant()),
        log_j_(log1p(growth_)),
        strain_(h + h.transposed() + h * h.transposed()) {
    if (!material.is_isochoric()) return;
    const double shrink = expm1(-2 * log_j_ / 3);
    strain_ = ((1 + shrink) * strain_).shifted(shrink);
  }

  LOBATTO_HD double j() const { return 1 + growth_; }

  /// g
  LOBATTO_HD double dilatation() const {
    if (is(RubberModel::saint_venant)) return growth_ > -1 ? strain_.trace() / 2 : sqrt(-1.0);
    return material_.is_isochoric() ? growth_ : log_j_;
  }
  /// The change of g is this : h.
  LOBATTO_HD Tensor dilatation_gradient() const {
    if (is(RubberModel::saint_venant)) return b();
    return Tensor{}.shifted(material_.is_isochoric() ? j() : 1);
  }

  LOBATTO_HD Tensor kirchhoff() const {
    if (is(RubberModel::neo_hookean)) return (material_.mu() * strain_).shifted(tension());
    if (is(RubberModel::saint_venant)) return (material_.mu() * strain_).shifted(tension()) * b();
    const double first = 2 * (first_slope() + material_.c01 * (1 + strain_.trace()));
    return (first * strain_ - 2 * material_.c01 * (strain_ * strain_)).deviator().shifted(j() * tension());
  }

  LOBATTO_HD double energy() const {
    const double g = dilatation(), p = material_.pressure;
    return energy_without_dilatation() + (material_.volume * g * g + material_.compliance * p * p) / 2;
  }

  /// F Fᵀ, or in an isochoric model its part that keeps the volume.
  LOBATTO_HD Tensor b() const { return strain_.shifted(1); }
  /// The neo-Hookean factor of hᵀ.
  LOBATTO_HD double softened_mu() const { return material_.mu() - tension(); }

  /// For every model but the neo-Hookean, with its moduli times `factor`.
  LOBATTO_HD TangentState<double> state(double factor) const {
    if (is(RubberModel::saint_venant))
      return {b(), factor * material_.mu(), 0, factor * tension(), factor * material_.volume};
    const double second = is(RubberModel::yeoh) ? 2 * material_.c20 + 6 * material_.c30 * distortion() : material_.c01;
    return {b(), factor * first_slope(), factor * second, factor * j() * tension(),
            factor * j() * (tension() + material_.volume * j())};
  }

  /// d tau - tau hᵀ
  LOBATTO_HD Tensor flux(const Tensor& h) const {
    if (is(RubberModel::mooney_rivlin)) return MooneyRivlinTangent::flux(state(1), h);
    if (is(RubberModel::yeoh)) return YeohTangent::flux(state(1), h);
    if (is(RubberModel::saint_venant)) return SaintVenantTangent::flux(state(1), h);
    return (material_.mu() * (h * b()) + softened_mu() * h.transposed()).shifted(material_.volume * h.trace());
  }

  /// The entry of the flux on the diagonal, for an h that has only that.
  LOBATTO_HD double stiffness_along(int axis) const {
    const auto h = Tensor::of([&](int i, int j) LOBATTO_INLINE { return i == axis && j == axis ? 1.0 : 0.0; });
    return (flux(h) * h).trace();
  }

 private:
  LOBATTO_HD bool is(RubberModel model) const { return material_.model == model; }

  /// The slope of the energy along g.
  LOBATTO_HD double tension() const { return material_.volume * dilatation() + material_.pressure; }

  /// J^(-2/3) I1 - 3. The invariants of strain_ are tied by its determinant, which takes out the term of first order.
  LOBATTO_HD double distortion() const { return -strain_.second_invariant() - strain_.determinant(); }
  /// The slope of the energy along that.
  LOBATTO_HD double first_slope() const {
    const double x = distortion();
    return material_.c10 + x * (2 * material_.c20 + 3 * material_.c30 * x);
  }

  LOBATTO_HD double energy_without_dilatation() const {
    if (is(RubberModel::saint_venant)) return material_.mu() / 4 * strain_.squared_norm();
    const double first = strain_.trace();
    const double second = strain_.second_invariant();
    const double third = strain_.determinant();
    if (const double x = distortion(); material_.is_isochoric())
      return x * (material_.c10 + x * (material_.c20 + x * material_.c30)) - material_.c01 * (second + 2 * third);
    const double all = first + second + third;  // J^2 - 1
    return material_.c10 * (fabs(all) < 0.01 ? above_logarithm(all) - second - third : first - 2 * log_j_);
  }

  /// x - ln(1 + x), for a small x.
  static LOBATTO_HD double above_logarithm(double x) {
    double sum = 0;
    for (int power = 9; power >= 2; --power) sum = 1.0 / power - x * sum;
    return x * x * sum;
  }

  Rubber material_;
  double growth_;  ///< J - 1
  double log_j_;
  Tensor strain_;  ///< b() - I
};

/// The zz entry that leaves an elastic gradient in the plane with no stress along z, or NaN. Newton's method on its
/// logarithm, from the linear theory's.
LOBATTO_HD double free_thickness_strain(const Rubber& material, Matrix3<double> h) {
  h[2][2] = 0;
  const double size = sqrt(h.squared_norm());
  const double log_area = log1p(h.trace() + h.second_invariant());
  double log_stretch = -material.lambda() / (material.lambda() + 2 * material.mu()) * log_area;
  LOBATTO_NO_UNROLL
  for (int iteration = 0; iteration < 60; ++iteration) {
    h[2][2] = expm1(log_stretch);
    const StrainedRubber strained(material, h);
    const double stress = strained.kirchhoff()[2][2];
    const double slope = strained.stiffness_along(2) + stress;
    const double step = slope > 0 ? stress / slope : stress > 0 ? 1 : -1;
    log_stretch -= larger(-0.25, smaller(step, 0.25));
    if (fabs(step) <= 1e-9 * smaller(size, 1.0)) return expm1(log_stretch);
  }
  return sqrt(-1.0);
}

/// The stress of a sheet. Rounding leaves the bulk modulus times a few epsilons of the strain in every normal stress,
/// and the one along z shows how much.
LOBATTO_HD Matrix3<double> without_stress_along_z(const Matrix3<double>& stress) {
  return stress.shifted(-stress[2][2]);
}

/// A displacement gradient split as F = (1 + thermal) (I + elastic): free expansion, then what the material feels.
struct ThermalSplit {
  double stretch;
  Matrix3<double> elastic;

  LOBATTO_HD ThermalSplit(const Rubber& material, const Matrix3<double>& h, double thermal, bool plane_stress)
      : stretch(thermal > -1 ? 1 + thermal : sqrt(-1.0)), elastic(1 / stretch * h.shifted(-thermal)) {
    if (plane_stress) elastic[2][2] = free_thickness_strain(material, elastic);
  }

  LOBATTO_HD double volume() const { return stretch * stretch * stretch; }
};

}  // namespace lobatto::kernels
