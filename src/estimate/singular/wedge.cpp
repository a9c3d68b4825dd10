#include "estimate/singular/wedge.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>

namespace lobatto {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

/// Faces that turn by less than this are taken as the facets of a smooth wall.
constexpr double sharpest_facet = 40 * pi / 180;

/// Beyond this ratio of moduli the exponents hardly change, and the determinants would lose their digits.
constexpr double greatest_contrast = 1e3;

/// On a ray: u_r, u_theta, and then s_r,theta and s_theta,theta over the exponent. For a scalar, the first and the
/// third are its value and its flux.
using RayState = std::array<Complex, 4>;

RayState across_scalar_sector(const RayState& from, const WedgeSector& sector, Complex exponent) {
  const Complex cosine = std::cos(exponent * sector.angle), sine = std::sin(exponent * sector.angle);
  return {cosine * from[0] + sine * from[2] / sector.modulus, 0, cosine * from[2] - sine * from[0] * sector.modulus, 0};
}

/// Airy's function has waves of the orders exponent + 1 and exponent - 1, whose amplitudes follow from the first ray.
RayState across_plane_sector(const RayState& from, const WedgeSector& sector, Complex exponent) {
  const double kappa = sector.kolosov, stiffness = 2 * sector.modulus;
  const Complex above = exponent + 1.0, below = exponent - 1.0;
  const Complex c = (stiffness * from[0] + from[3]) / (kappa + 1), d = (from[2] - stiffness * from[1]) / (kappa + 1);
  const Complex a = from[3] - above * c, b = -from[2] - below * d;
  const Complex fast_cosine = std::cos(above * sector.angle), fast_sine = std::sin(above * sector.angle);
  const Complex slow_cosine = std::cos(below * sector.angle), slow_sine = std::sin(below * sector.angle);
  const Complex fast_even = a * fast_cosine + b * fast_sine, fast_odd = a * fast_sine - b * fast_cosine;
  const Complex slow_even = c * slow_cosine + d * slow_sine, slow_odd = c * slow_sine - d * slow_cosine;
  return {((kappa - exponent) * slow_even - fast_even) / stiffness,
          ((kappa + exponent) * slow_odd + fast_odd) / stiffness, fast_odd + below * slow_odd,
          fast_even + above * slow_even};
}

/// Of the leading rows and columns, by expansion along a row.
Complex minor_of(const std::array<RayState, 4>& matrix, int size) {
  if (size == 1) return matrix[0][0];
  Complex sum = 0;
  for (int column = 0; column < size; ++column) {
    std::array<RayState, 4> rest = matrix;
    for (RayState& row : rest) std::swap(row[column], row[size - 1]);
    sum += (column == size - 1 ? 1.0 : -1.0) * matrix[size - 1][column] * minor_of(rest, size - 1);
  }
  return sum;
}

/// The entries of a RayState that are 0 on a flank; or, of a closed wedge, all that are used.
std::vector<int> constrained_entries(const Wedge& wedge, const WedgeFlank& flank, bool is_plane) {
  if (wedge.is_closed) return is_plane ? std::vector{0, 1, 2, 3} : std::vector{0, 2};
  if (!is_plane) return {flank.fixes_along ? 0 : 2};
  return {flank.fixes_radial ? 0 : 2, flank.fixes_normal ? 1 : 3};
}

/// It is 0 at the exponents.
Complex characteristic(const Wedge& wedge, bool is_plane, Complex exponent) {
  const std::vector<int> first = constrained_entries(wedge, wedge.flanks[0], is_plane);
  const std::vector<int> last = constrained_entries(wedge, wedge.flanks[1], is_plane);
  std::array<RayState, 4> matrix{};
  for (std::size_t row = 0; row < first.size(); ++row) {
    const int free = wedge.is_closed ? first[row] : first[row] ^ 2;
    RayState state{};
    state[free] = 1;
    for (const WedgeSector& sector : wedge.sectors)
      state = is_plane ? across_plane_sector(state, sector, exponent) : across_scalar_sector(state, sector, exponent);
    if (wedge.is_closed) state[free] -= 1;
    for (std::size_t column = 0; column < last.size(); ++column) matrix[row][column] = state[last[column]];
  }
  return minor_of(matrix, static_cast<int>(first.size()));
}

/// How far the function's phase turns on the way from the real axis at `from` up to 1 + i. The steps are short near
/// the axis, since rigid motions and uniform states are roots on it.
double turn_from(double from, const std::function<Complex(Complex)>& function) {
  constexpr int steps_up = 30, steps_along = 16;
  Complex last = function(from);
  double turn = 0;
  const auto step_to = [&](Complex at) {
    const Complex value = function(at);
    turn += std::arg(value / last);
    last = value;
  };
  for (int step = steps_up; step >= 0; --step) step_to({from, std::pow(0.75, step)});
  for (int step = 1; step <= steps_along; ++step) step_to({std::lerp(from, 1.0, 1.0 * step / steps_along), 1});
  return turn;
}

/// By the argument principle: the turns from two points differ by pi for each root between them.
double least_exponent(Wedge wedge, bool is_plane) {
  const double stiffest = std::ranges::max(wedge.sectors, {}, &WedgeSector::modulus).modulus;
  for (WedgeSector& sector : wedge.sectors) sector.modulus = std::max(sector.modulus / stiffest, 1 / greatest_contrast);
  const auto function = [&](Complex exponent) { return characteristic(wedge, is_plane, exponent); };
  double low = 0.01, high = 0.99;
  const double first = turn_from(low, function);
  const auto has_root_below = [&](double end) { return turn_from(end, function) - first > pi / 2; };
  if (!has_root_below(high)) return 1;
  for (int halving = 0; halving < 5; ++halving) (has_root_below((low + high) / 2) ? high : low) = (low + high) / 2;
  return (low + high) / 2;
}

bool are_alike(const WedgeSector& a, const WedgeSector& b) {
  return std::abs(a.modulus - b.modulus) <= 1e-3 * a.modulus && std::abs(a.kolosov - b.kolosov) <= 1e-3;
}

/// A plane of symmetry halves a kink, so a right angle has half the allowance.
double without_kink(double angle) {
  if (std::abs(angle - pi) < sharpest_facet) return pi;
  return std::abs(angle - pi / 2) < sharpest_facet / 2 ? pi / 2 : angle;
}

}  // namespace

double scalar_exponent(const Wedge& wedge) { return least_exponent(wedge, false); }

double plane_exponent(const Wedge& wedge) { return least_exponent(wedge, true); }

double opening_of(const Wedge& wedge) {
  double sum = 0;
  for (const WedgeSector& sector : wedge.sectors) sum += sector.angle;
  return sum;
}

Wedge idealised(const Wedge& wedge) {
  Wedge ideal{{}, wedge.is_closed, wedge.flanks};
  std::vector<WedgeSector>& sectors = ideal.sectors;
  for (const WedgeSector& sector : wedge.sectors) {
    if (!sectors.empty() && are_alike(sectors.back(), sector))
      sectors.back().angle += sector.angle;
    else
      sectors.push_back(sector);
  }
  if (wedge.is_closed && sectors.size() > 1 && are_alike(sectors.front(), sectors.back())) {
    sectors.front().angle += sectors.back().angle;
    sectors.pop_back();
  }
  const double opening = wedge.is_closed ? 2 * pi : without_kink(opening_of(wedge));
  for (WedgeSector& sector : sectors) sector.angle = without_kink(sector.angle);
  const double factor = opening / opening_of(ideal);
  for (WedgeSector& sector : sectors) sector.angle *= factor;
  return ideal;
}

}  // namespace lobatto
