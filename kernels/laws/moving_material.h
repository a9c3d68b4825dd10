// What a material's expressions say at a point where the material moves. The larger functions are called, not inlined,
// which keeps the laws quick to compile.
#pragma once

#include "kernels/laws/heat.h"

namespace lobatto::kernels {

/// A range of T around a jump or a kink of the coefficients. Within it they are interpolated between its ends. Without
/// that the residual would jump as a point's temperature passes, and the equations might have no solution.
struct Window {
  /// Both ends are the temperature itself if no window holds it.
  LOBATTO_HD Window(const NumberList& ends, double temperature) : low(temperature), high(temperature) {
    const int passed = ends.count_up_to(temperature);
    if (passed % 2 == 0) return;
    low = ends[passed - 1];
    high = ends[passed];
  }

  LOBATTO_HD Sloped between(double at_low, double at_high, double temperature) const {
    return at_low + (Sloped::variable(temperature, 0) - low) * ((at_high - at_low) / (high - low));
  }

  double low, high;
};

/// A conductivity by its upper triangle, or one of its derivatives, with slopes along T.
struct SlopedTensor {
  LOBATTO_CALLED SlopedTensor(const ExpressionRow& material, double temperature) {
    const ConductivityTensor k(material, temperature);
    for (int i = 0; i < 6; ++i) {
      entries[i] = k.value[i];
      entries[i].derivative[0] = k.slope[i];
    }
  }

  /// a . K b
  LOBATTO_HD Sloped between(const Vector3<double>& a, const Vector3<double>& b) const {
    Sloped sum = 0.0;
    for (int i = 0; i < 9; ++i) {
      const Sloped& entry = entries[symmetric_index(3, i / 3, i % 3)];
      sum.value += a[i / 3] * b[i % 3] * entry.value;
      sum.derivative[0] += a[i / 3] * b[i % 3] * entry.derivative[0];
    }
    return sum;
  }

  Sloped entries[6];
};

/// K and rho c at one temperature, without their jumps.
struct ContinuousProperties {
  LOBATTO_CALLED ContinuousProperties(const ExpressionRow& material, double temperature)
      : ContinuousProperties(material, temperature, Window(NumberList(material.code(cell_jumps)), temperature)) {}

  SlopedTensor conductivity;
  Sloped capacity;

 private:
  LOBATTO_HD ContinuousProperties(const ExpressionRow& material, double temperature, const Window& window)
      : conductivity(material, window.low), capacity(capacity_at(material, window.low)) {
    if (window.high == window.low) return;
    const SlopedTensor above(material, window.high);
    for (int i = 0; i < 6; ++i)
      conductivity.entries[i] = window.between(conductivity.entries[i].value, above.entries[i].value, temperature);
    capacity = window.between(capacity.value, capacity_at(material, window.high).value, temperature);
  }

  static LOBATTO_HD Sloped capacity_at(const ExpressionRow& material, double temperature) {
    const Sloped density = material(cell_present_density, temperature);
    const Sloped specific_heat = material(cell_present_specific_heat, temperature);
    return density.value > 0 && specific_heat.value > 0 ? density * specific_heat : Sloped(sqrt(-1.0));
  }
};

/// dK/dT, without its jumps.
LOBATTO_HD SlopedTensor conductivity_slope(const ExpressionRow& material, double temperature) {
  Window window(NumberList(material.code(cell_kinks)), temperature);
  if (window.high == window.low) window.high += 1e-8 * (1 + fabs(temperature));  // for the second derivative
  SlopedTensor slope(material, window.low);
  const SlopedTensor above(material, window.high);
  for (int i = 0; i < 6; ++i)
    slope.entries[i] = window.between(slope.entries[i].derivative[0], above.entries[i].derivative[0], temperature);
  return slope;
}

/// The same row a little further along a tangent, for derivatives in space.
class NearbyRow : public ExpressionRow {
 public:
  static constexpr double step = 1e-5;

  LOBATTO_HD NearbyRow(const ExpressionRow& row, const Vector3<double>& tangent, int side) : ExpressionRow(row) {
    for (int i = 0; i < 3; ++i) position_[i] += side * step * tangent[i];
  }

  /// The central difference; or the smaller one-sided one, where they disagree because a formula jumps.
  static LOBATTO_HD double derivative(double behind, double here, double ahead) {
    const double back = (here - behind) / step, forth = (ahead - here) / step;
    if (fabs(forth - back) < larger(fabs(back), fabs(forth)) / 2) return (back + forth) / 2;
    return fabs(back) < fabs(forth) ? back : forth;
  }
};

/// The liquid fraction and its slope along T, both averaged over the temperatures up to halfway to the next nodes. A
/// front that is thinner than the nodes' spacing then gives up its heat between them, and not at single points.
template <class Number>
struct SmoothedMelting {
  /// `square_gradient` is in reference coordinates.
  LOBATTO_CALLED SmoothedMelting(const ExpressionRow& material, const Number& rise, const Number& square_gradient,
                                 int degree) {
    const double range = material.constant(cell_liquidus) - material.constant(cell_solidus);
    const Number reach =
        sqrt(square_gradient * (0.25 / (degree * degree)) + 1e-6 * range * range) + material.constant(cell_blur);
    const Number low = rise - material.constant(cell_solidus) - reach, high = low + 2.0 * reach;
    if (high.value <= 0 || low.value >= range) {
      fraction = high.value <= 0 ? 0 : 1;
      return;
    }
    const Number first = low.value > 0 ? low : Number(0.0), last = high.value < range ? high : Number(range);
    slope = (last - first) / (2 * range * reach);
    fraction = slope * (first + last) * 0.5 + (high - last) / (2.0 * reach);
  }

  Number fraction = 0.0, slope = 0.0;
};

}  // namespace lobatto::kernels
