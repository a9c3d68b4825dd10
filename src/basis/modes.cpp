#include "basis/modes.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "basis/jacobi.h"

namespace lobatto {

// Not in the unnamed namespace, where JacobiSequence would not find them.
static Jet operator+(const Jet& a, const Jet& b) {
  return {a.value + b.value,
          {a.gradient[0] + b.gradient[0], a.gradient[1] + b.gradient[1], a.gradient[2] + b.gradient[2]}};
}
static Jet operator*(const Jet& a, double b) {
  return {a.value * b, {a.gradient[0] * b, a.gradient[1] * b, a.gradient[2] * b}};
}
static Jet operator*(const Jet& a, const Jet& b) { return a * b.value + Jet{0, b.gradient} * a.value; }
static Jet operator-(const Jet& a, const Jet& b) { return a + b * -1.0; }
static Jet operator/(const Jet& a, double b) { return a * (1 / b); }

namespace {

constexpr Jet one{1};

/// Calls visit(n, mode) for n up to `degree`. As t goes from 0 to `length`, mode / length^n is the Jacobi polynomial
/// that is orthonormal on [0, 1] for the weight (1 - t)^alpha.
template <class Visitor>
void for_each_jacobi(int degree, int alpha, const Jet& t, const Jet& length, Visitor visit) {
  JacobiSequence<Jet> sequence(alpha, 0, t * 2.0 - length, length);
  for (int n = 0; n <= degree; ++n) {
    if (n > 0) sequence.advance();
    visit(n, sequence.value() * std::sqrt(2.0 * n + alpha + 1));
  }
}

/// Calls visit(total degree, mode) for the modes of the triangle with legs of this length.
template <class Visitor>
void for_each_triangle_mode(int degree, const Jet& x, const Jet& y, const Jet& length, Visitor visit) {
  for_each_jacobi(degree, 0, x, length - y, [&](int i, const Jet& along_x) {
    for_each_jacobi(degree - i, 2 * i + 1, y, length,
                    [&](int j, const Jet& along_y) { visit(i + j, along_x * along_y); });
  });
}

/// Appends `section` times each mode along z.
void append_column(const Jet& section, int degree, int alpha, const Jet& z, std::vector<Jet>& modes) {
  for_each_jacobi(degree, alpha, z, one, [&](int, const Jet& along_z) { modes.push_back(section * along_z); });
}

void append_pyramid_modes(int degree, const Point& point, std::vector<Jet>& modes) {
  const bool at_apex = std::abs(1 - point[2]) < 1e-12;
  const Jet z{at_apex ? 1 : point[2], {0, 0, 1}};
  const Jet side = one - z;
  const double a = at_apex ? 0.5 : point[0] / side.value;
  const double b = at_apex ? 0.5 : point[1] / side.value;
  // The gradients of a and b are carried times `side`, which keeps them bounded.
  for_each_jacobi(degree, 0, {a, {1, 0, a}}, one, [&](int i, const Jet& along_a) {
    for_each_jacobi(degree, 0, {b, {0, 1, b}}, one, [&](int j, const Jet& along_b) {
      const int power = std::max(i, j);
      Jet section = along_a * along_b;
      if (power > 0) section = side * section.value + Jet{0, section.gradient};
      for (int n = 1; n < power; ++n) section = section * side;
      append_column(section, degree - power, 2 * power + 2, z, modes);
    });
  });
  if (!at_apex) return;
  // Linear functions stay exact beside the apex, where a Newton step may land.
  for (Jet& mode : modes)
    mode.value += mode.gradient[0] * point[0] + mode.gradient[1] * point[1] + mode.gradient[2] * (point[2] - 1);
}

}  // namespace

void evaluate_modes(Shape shape, int degree, const Point& point, std::vector<Jet>& modes) {
  const Jet x{point[0], {1, 0, 0}};
  const Jet y{point[1], {0, 1, 0}};
  const Jet z{point[2], {0, 0, 1}};
  modes.clear();
  switch (shape) {
    case Shape::triangle:
      return for_each_triangle_mode(degree, x, y, one, [&](int, const Jet& mode) { modes.push_back(mode); });
    case Shape::tetrahedron:
      return for_each_triangle_mode(degree, x, y, one - z, [&](int used, const Jet& section) {
        append_column(section, degree - used, 2 * used + 2, z, modes);
      });
    case Shape::prism:
      return for_each_triangle_mode(degree, x, y, one,
                                    [&](int, const Jet& section) { append_column(section, degree, 0, z, modes); });
    case Shape::pyramid: return append_pyramid_modes(degree, point, modes);
    default: throw std::logic_error("tensor cells have no modes");
  }
}

}  // namespace lobatto
