// Integrals of a formula over one cell or face: as the solve takes them, and as they are.
#pragma once

#include <cmath>
#include <vector>

#include "basis/quadrature.h"
#include "estimate/data/enclosure.h"
#include "mesh/geometry/cell_map.h"

namespace lobatto {

/// On an axisymmetric mesh they are over the revolution.
struct FormulaIntegrals {
  double measure = 0;
  double sum = 0, magnitude = 0, square = 0, inverse = 0;  ///< of f, |f|, f^2 and 1 / f
  Point position{}, moment{};                              ///< of x and of f x, from the entity's first node
  Interval range{HUGE_VAL, -HUGE_VAL};
  Point at_low{}, at_high{};

  void add(double weight, const Point& origin, const Point& offset, double value);
  double mean() const { return sum / measure; }
  double harmonic_mean() const { return measure / inverse; }
  /// The first moment of the formula's departure from its mean.
  Point dipole() const;
  /// The measure of the part in which the formula stands out from its background.
  double concentrated_measure() const;
};

struct ResolvedIntegrals : FormulaIntegrals {
  double feature_span = 0;  ///< of all that is rough, as a fraction of the entity along the axis where it is most
};

/// Integrates over any entities of one shape and geometry order, which are given by their nodes.
class EntityIntegrator {
 public:
  /// `rule` is the solve's own, on the entity's reference cell. It has about `count` points a direction.
  EntityIntegrator(Shape shape, int order, Quadrature rule, int count, bool is_axisymmetric);

  FormulaIntegrals as_solved(const SpatialFormula& formula, std::span<const Point> nodes) const;

  /// Halves the parts in which the formula is rough, up to `most_halvings` times, where it may vary the most.
  ResolvedIntegrals resolved(const SpatialFormula& formula, std::span<const Point> nodes, int most_halvings);

 private:
  struct Part;

  Part part_of(const BoundingBox& in_cube) const;
  std::array<Part, 2> halves_of(const Part& part) const;
  void integrate(const Part& part, int number, FormulaIntegrals& integrals) const;
  double weight_at(const Point& position) const;

  int dimension_;
  bool is_curved_, is_axisymmetric_;
  Quadrature rule_;
  GeometryMap at_rule_;
  /// Every shape is a cube with some sides collapsed, and is halved as that.
  CellMap cube_;
  GeometryMap at_cube_nodes_;
  int count_;
  Quadrature fine_rule_, coarse_rule_;

  const SpatialFormula* formula_ = nullptr;
  Point origin_{};
};

/// The nodes of an element, with the integrals of their basis functions.
Quadrature nodal_rule(Shape shape, int degree);

/// Without its rim, so that a formula which jumps on a face does not jump in it.
BoundingBox open_box(BoundingBox box);

}  // namespace lobatto
