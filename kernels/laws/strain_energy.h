// The hyperelastic materials, in FP64, for kernels and for the host's fields alike.
//
//   neo-Hookean:    W = mu/2 (I1 - 3) - mu ln J + lambda/2 (ln J)^2
//   Mooney-Rivlin:  W = c10 (J^(-2/3) I1 - 3) + c01 (J^(-4/3) I2 - 3) + bulk/2 (J - 1)^2
//
// All is written in the displacement gradient H, and never in F = I + H, so a strain of 1e-12 keeps its digits.
#pragma once

#include "kernels/laws/hyperelastic_tangent.h"

namespace lobatto::kernels {

struct Rubber {
  bool is_mooney_rivlin;
  double c10;     ///< mu / 2 if neo-Hookean
  double c01;     ///< or 0
  double volume;  ///< the bulk modulus, or lambda

  static LOBATTO_HD Rubber neo_hookean(double young, double poisson) {
    return {false, young / (4 * (1 + poisson)), 0, young * poisson / ((1 + poisson) * (1 - 2 * poisson))};
  }

  /// Of the undeformed material.
  LOBATTO_HD double mu() const { return 2 * (c10 + c01); }
  LOBATTO_HD double lambda() const { return is_mooney_rivlin ? volume - 2 * mu() / 3 : volume; }
  LOBATTO_HD bool is_stable() const { return mu() > 0 && 3 * lambda() + 2 * mu() > 0; }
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
    if (!material.is_mooney_rivlin) return;
    const double shrink = expm1(-2 * log_j_ / 3);
    strain_ = ((1 + shrink) * strain_).shifted(shrink);
  }

  LOBATTO_HD double j() const { return 1 + growth_; }

  LOBATTO_HD Tensor kirchhoff() const {
    if (!material_.is_mooney_rivlin) return (material_.mu() * strain_).shifted(material_.volume * log_j_);
    const double first = 2 * (material_.c10 + material_.c01 * (1 + strain_.trace()));
    return (first * strain_ - 2 * material_.c01 * (strain_ * strain_)).deviator().shifted(pressure());
  }

  /// The invariants of strain_ are tied by its determinant, which takes out the terms of first order.
  LOBATTO_HD double energy() const {
    const double first = strain_.trace();
    const double second = strain_.second_invariant();
    const double third = strain_.determinant();
    if (material_.is_mooney_rivlin)
      return -material_.c10 * (second + third) - material_.c01 * (second + 2 * third) +
             material_.volume / 2 * growth_ * growth_;
    const double all = first + second + third;  // J^2 - 1
    const double excess = fabs(all) < 0.01 ? above_logarithm(all) - second - third : first - 2 * log_j_;
    return material_.c10 * excess + material_.volume / 2 * log_j_ * log_j_;
  }

  /// F Fᵀ, or for Mooney-Rivlin its part that keeps the volume.
  LOBATTO_HD Tensor b() const { return strain_.shifted(1); }
  /// The neo-Hookean factor of hᵀ.
  LOBATTO_HD double softened_mu() const { return material_.mu() - material_.volume * log_j_; }
  LOBATTO_HD MooneyRivlinState<double> mooney_rivlin(double factor) const {
    return {b(), factor * material_.c10, factor * material_.c01, factor * pressure(),
            factor * material_.volume * j() * (j() + growth_)};
  }

  /// d tau - tau hᵀ
  LOBATTO_HD Tensor flux(const Tensor& h) const {
    if (material_.is_mooney_rivlin) return mooney_rivlin(1).flux(h);
    return (material_.mu() * (h * b()) + softened_mu() * h.transposed()).shifted(material_.volume * h.trace());
  }

  /// The zz entry of the flux for an h that has only that.
  LOBATTO_HD double stiffness_along_z() const {
    Tensor h{};
    h[2][2] = 1;
    return flux(h)[2][2];
  }

 private:
  LOBATTO_HD double pressure() const { return material_.volume * j() * growth_; }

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
    const double slope = strained.stiffness_along_z() + stress;
    const double step = slope > 0 ? stress / slope : stress > 0 ? 1 : -1;
    log_stretch -= larger(-0.25, smaller(step, 0.25));
    if (fabs(step) <= 1e-9 * smaller(size, 1.0)) return expm1(log_stretch);
  }
  return sqrt(-1.0);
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
