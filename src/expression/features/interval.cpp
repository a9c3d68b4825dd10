#include "expression/features/interval.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace lobatto {
namespace {

using kernels::Operation;
using std::numbers::pi;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Interval everything{-infinity, infinity};
constexpr Interval undefined{std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};

Interval between(double a, double b) { return {std::fmin(a, b), std::fmax(a, b)}; }

Interval magnitudes(const Interval& a) {
  const Interval ends = between(std::abs(a.low), std::abs(a.high));
  return {a.low < 0 && a.high > 0 ? 0 : ends.low, ends.high};
}

Interval within(const Interval& a, double low, double high) {
  return a.high < low || a.low > high ? undefined : Interval{std::max(a.low, low), std::min(a.high, high)};
}

Interval of_monotone(const kernels::Instruction& instruction, const Interval& a) {
  return between(kernels::detail::unary_operation(instruction, a.low),
                 kernels::detail::unary_operation(instruction, a.high));
}

Interval of_corners(Operation operation, const Interval& a, const Interval& b) {
  const auto at = [&](double x, double y) { return kernels::detail::binary_operation(operation, x, y); };
  return hull(between(at(a.low, b.low), at(a.low, b.high)), between(at(a.high, b.low), at(a.high, b.high)));
}

/// Bounds on a sine or cosine that has a maximum at `crest`.
Interval of_wave(const kernels::Instruction& instruction, const Interval& a, double crest) {
  const Interval ends = of_monotone(instruction, a);
  return {contains_multiple(a, 2 * pi, crest + pi) ? -1 : ends.low,
          contains_multiple(a, 2 * pi, crest) ? 1 : ends.high};
}

Interval of_integer_power(const Interval& a, int exponent) {
  const Interval power =
      of_monotone({Operation::integer_power, std::abs(exponent), 0}, exponent % 2 == 0 ? magnitudes(a) : a);
  return exponent > 0 ? power : enclose(Operation::divide, {1, 1}, power);
}

Interval of_power(const Interval& a, const Interval& b) {
  const bool is_integer = b.width() == 0 && b.low == std::round(b.low) && std::abs(b.low) < 1e9;
  if (is_integer && b.low != 0) return of_integer_power(a, static_cast<int>(b.low));
  return of_corners(Operation::power, within(a, 0, infinity), b);
}

Interval of_modulo(const Interval& a, const Interval& b) {
  const Interval cycles = cycles_of(a, b);
  return cycles.low == cycles.high ? of_corners(Operation::mod, a, b) : hull({0, 0}, b);
}

Interval of_comparison(Operation operation, const Interval& a, const Interval& b) {
  const bool overlap = a.low <= b.high && b.low <= a.high;
  const bool is_equality = operation == Operation::equal || operation == Operation::not_equal;
  if (is_equality && overlap && (a.width() > 0 || b.width() > 0)) return {0, 1};
  return of_corners(operation, a, b);
}

}  // namespace

Interval hull(const Interval& a, const Interval& b) { return {std::fmin(a.low, b.low), std::fmax(a.high, b.high)}; }

bool contains_multiple(const Interval& range, double period, double offset) {
  return std::floor((range.low - offset) / period) < std::floor((range.high - offset) / period);
}

Interval cycles_of(const Interval& a, const Interval& b) {
  return of_monotone({Operation::floor, 0, 0}, enclose(Operation::divide, a, b));
}

Interval enclose(const kernels::Instruction& instruction, const Interval& a) {
  switch (instruction.operation) {
    case Operation::integer_power: return of_integer_power(a, instruction.argument);
    case Operation::sin: return of_wave(instruction, a, pi / 2);
    case Operation::cos: return of_wave(instruction, a, 0);
    case Operation::tan: return contains_multiple(a, pi, pi / 2) ? everything : of_monotone(instruction, a);
    case Operation::abs:
    case Operation::cosh: return of_monotone(instruction, magnitudes(a));
    case Operation::asin:
    case Operation::acos: return of_monotone(instruction, within(a, -1, 1));
    case Operation::log:
    case Operation::log10:
    case Operation::sqrt: return of_monotone(instruction, within(a, 0, infinity));
    default: return of_monotone(instruction, a);
  }
}

Interval enclose(Operation operation, const Interval& a, const Interval& b) {
  if (operation >= Operation::less) return of_comparison(operation, a, b);
  if (operation == Operation::power) return of_power(a, b);
  if (operation == Operation::mod) return of_modulo(a, b);
  if (operation == Operation::divide && b.low < 0 && b.high >= 0) return everything;
  if (operation == Operation::atan2 && a.low < 0 && a.high >= 0 && b.low <= 0) return {-pi, pi};
  return of_corners(operation, a, b);
}

}  // namespace lobatto
