#pragma once

#include <array>
#include <span>
#include <vector>

#include "estimate/equation/equation.h"

namespace lobatto {

/// An equation's flux at a point. A stress has three rows, and any other flux has one.
struct Flux {
  std::array<Point, 3> rows{};

  void add(double factor, const Flux& other);
  double size() const;
  /// The part that is continuous across a face with this unit normal, such as a traction or a tangential H.
  Point through(const Point& normal, EquationKind kind) const;
};

/// Samples the flux at the same reference points of any cells of one block. The equation must outlive it.
class CellFluxes {
 public:
  CellFluxes(const Equation& equation, int block, std::span<const Point> points);

  /// Valid until the next call.
  std::span<const Flux> operator()(int cell);

 private:
  const Equation* equation_;
  int block_;
  bool is_gradient_;  ///< the field lacks the modulus
  FieldSampler sampler_;
  std::vector<Flux> fluxes_;
};

}  // namespace lobatto
