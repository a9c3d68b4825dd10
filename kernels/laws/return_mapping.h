// Von Mises plasticity at one point, integrated over a step by the backward Euler rule.
//
// A strain has two parts that yield together: its deviator, and a change of volume. In plane stress the latter is the
// change of area, which plastic flow trades for thickness. Otherwise it is the part of the volume strain that the mesh
// cannot keep at 0 without locking; see kernels/laws/plastic_tangent.h. With s the deviatoric stress and p the mean
// stress of the second part, both less their back stress, the material yields when
//
//   s : s + (volume_weight p)^2 = 2/3 (yield stress)^2.
#pragma once

#include "kernels/dual.h"

namespace lobatto::kernels {

/// Tensors are xx, yy, zz, xy, and in 3D then yz and xz.
constexpr int tensor_size(int dim) { return 2 * dim; }

template <int size, class T>
LOBATTO_HD T contracted(const T* a, const T* b) {
  T normal = a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  T shear = a[3] * b[3];
  LOBATTO_UNROLL
  for (int i = 4; i < size; ++i) shear += a[i] * b[i];
  return normal + shear + shear;
}

template <class T>
LOBATTO_HD T trace_of(const T* tensor) {
  return tensor[0] + tensor[1] + tensor[2];
}

/// A tangent takes a strain e to: shear e + lambda (trace e) I - softening normal (normal : e).
enum TangentNumber { tangent_shear, tangent_lambda, tangent_softening, tangent_root_of_bulk, tangent_normal };

/// A history is the plastic strain, and then these: its equivalent, summed along the path, and the norm of its last
/// step.
enum HistoryNumber { history_equivalent, history_last_flow, history_scalars };

struct YieldingModuli {
  double shear;  ///< twice the shear modulus
  double bulk;   ///< of the change of volume that yields
  double volume_weight;
  double kinematic;  ///< the back stress for each unit of plastic strain
  int normals;       ///< the diagonal entries that count: 2 in plane stress, else 3
};

/// `YieldStress` takes the equivalent plastic strain to a Dual<double, 1>, whose slope must not be negative.
template <int size, class YieldStress>
class ReturnMapping {
 public:
  /// `history` is that at the start of the step.
  LOBATTO_HD ReturnMapping(const YieldingModuli& moduli, const YieldStress& yield_stress, const double* strain,
                           const double* history)
      : moduli_(moduli), yield_stress_(yield_stress), history_(history) {
    const double volume = trace_of(strain), plastic_volume = trace_of(history);
    for (int i = 0; i < size; ++i) {
      const double plastic = history[i] - mean_part(i, plastic_volume);
      const double deviator = moduli.shear * (strain[i] - mean_part(i, volume) - plastic);
      trial_[i] = deviator + (i < moduli.normals ? moduli.bulk * (volume - plastic_volume) : 0);
      deviator_[i] = deviator - moduli.kinematic * plastic;
    }
    const double weight = moduli.volume_weight;
    mean_ = weight * moduli.bulk * (volume - plastic_volume) - moduli.kinematic * plastic_volume / weight;
    deviator_square_ = contracted<size>(deviator_, deviator_);
    set_flow(0);
    excess_ = sqrt(deviator_square_ + mean_ * mean_) / radius_;
    if (excess_ > 1) find_flow();
  }

  /// The stress that an elastic step would give, over that at which the material now yields.
  LOBATTO_HD double overload() const { return sqrt(deviator_square_ + mean_ * mean_) / radius_; }

  LOBATTO_HD void write_state(double* stress, double* history) const {
    const double volume = flow_ * moduli_.volume_weight * mean_ / mean_divisor_;
    for (int i = 0; i < size; ++i) {
      const double deviator = flow_ * deviator_[i] / shear_divisor_;
      stress[i] = trial_[i] - moduli_.shear * deviator - (i < moduli_.normals ? moduli_.bulk * volume : 0);
      history[i] = history_[i] + deviator + mean_part(i, volume);
    }
    history[size + history_equivalent] = history_[size + history_equivalent] + root_of_two_thirds * flow_;
    history[size + history_last_flow] = excess_ > 1 + rounding ? flow_ : 0;
  }

  /// Before a step has begun, a point that has just flowed rests on the yield surface, where it has no one tangent.
  /// This gives it that of its last step, which predicts the next far better than an elastic one. Call it after
  /// write_state.
  LOBATTO_HD void expect_more_flow() {
    if (fabs(excess_ - 1) > rounding) return;
    set_divisors(history_[size + history_last_flow]);
    for (int i = 0; i < size; ++i) deviator_[i] *= shear_divisor_ / radius_;
    mean_ *= mean_divisor_ / radius_;
    deviator_square_ = contracted<size>(deviator_, deviator_);
  }

  /// The consistent tangent, by TangentNumber.
  LOBATTO_HD void write_tangent(double* tangent) const {
    const double shear = moduli_.shear * (1 - flow_ * moduli_.shear / shear_divisor_);
    const double bulk = moduli_.bulk * (1 - flow_ * mean_modulus() / mean_divisor_);
    tangent[tangent_shear] = shear;
    tangent[tangent_lambda] = bulk - shear / moduli_.normals;
    // A trace of stiffness is left along the flow, so that a body which flows everywhere has a regular Jacobian.
    tangent[tangent_softening] = flow_ > 0 ? (1 - 1e-8) * (radius_ - slope_ * flow_) / (rate() * radius_ * radius_) : 0;
    const double along_deviator = moduli_.shear * (radius_ / shear_divisor_) / shear_divisor_;
    const double along_mean = mean_modulus() * (radius_ / mean_divisor_) / mean_divisor_ / moduli_.volume_weight;
    // The normal is made free of units, so that its square fits FP32.
    tangent[tangent_softening] *= moduli_.shear * moduli_.shear;
    for (int i = 0; i < size; ++i)
      tangent[tangent_normal + i] =
          (along_deviator * deviator_[i] + (i < moduli_.normals ? along_mean * mean_ : 0)) / moduli_.shear;
  }

 private:
  static constexpr double root_of_two_thirds = 0.81649658092772603273;
  static constexpr double rounding = 1e-9;

  LOBATTO_HD double mean_part(int entry, double trace) const {
    return entry < moduli_.normals ? trace / moduli_.normals : 0;
  }
  LOBATTO_HD double mean_modulus() const { return moduli_.volume_weight * moduli_.volume_weight * moduli_.bulk; }

  /// `flow` is the norm of the step's plastic strain. Each part of the trial stress, over its divisor, is that part of
  /// the yield surface's normal.
  LOBATTO_HD void set_flow(double flow) {
    const Dual<double, 1> stress = yield_stress_(history_[size + history_equivalent] + root_of_two_thirds * flow);
    radius_ = root_of_two_thirds * stress.value;
    slope_ = 2.0 / 3 * stress.derivative[0];
    set_divisors(flow);
  }

  LOBATTO_HD void set_divisors(double flow) {
    flow_ = flow;
    shear_divisor_ = radius_ + (moduli_.shear + moduli_.kinematic) * flow;
    mean_divisor_ = radius_ + (mean_modulus() + moduli_.kinematic) * flow;
  }

  LOBATTO_HD double shear_share() const { return deviator_square_ / (shear_divisor_ * shear_divisor_); }
  LOBATTO_HD double mean_share() const { return mean_ * mean_ / (mean_divisor_ * mean_divisor_); }
  /// Half the rate at which the square of the normal falls with the flow.
  LOBATTO_HD double rate() const {
    return shear_share() * (slope_ + moduli_.shear + moduli_.kinematic) / shear_divisor_ +
           mean_share() * (slope_ + mean_modulus() + moduli_.kinematic) / mean_divisor_;
  }

  /// Newton's method makes the normal's length 1. The reciprocal of that length is nearly linear in the flow. Bisection
  /// takes over where the kinks of a table mislead it.
  LOBATTO_HD void find_flow() {
    double low = 0, high = 2 * (excess_ - 1) * radius_ / smaller(moduli_.shear, mean_modulus());
    for (int iteration = 0; iteration < 100; ++iteration) {
      const double square = shear_share() + mean_share();
      if (!(fabs(square - 1) > 2e-15)) return;
      (square > 1 ? low : high) = flow_;
      const double next = flow_ + square * (sqrt(square) - 1) / rate();
      if (next == flow_) return;
      set_flow(next > low && next < high ? next : (low + high) / 2);
    }
  }

  YieldingModuli moduli_;
  YieldStress yield_stress_;
  const double* history_;
  double trial_[size];     ///< the stress of an elastic step
  double deviator_[size];  ///< its two parts, less the back stress
  double mean_;
  double deviator_square_;
  double excess_;  ///< its norm over the yield surface's radius at the start of the step
  double flow_ = 0, radius_ = 0, slope_ = 0, shear_divisor_ = 0, mean_divisor_ = 0;
};

}  // namespace lobatto::kernels
