#pragma once

#include <array>
#include <optional>
#include <vector>

#include "results/extremes/local_fit.h"

namespace lobatto {

/// Finds the peaks between the nodes of entities of one kind. Their coordinates are in the cube of cube_interpolant.h.
///
/// The control net of a LocalFit bounds the heights, and each local maximum of the net starts a climb() on the fit.
/// Unless the fit is exact, a last climb is made on the field itself.
class EntitySearch {
 public:
  /// The objective must outlive this.
  EntitySearch(const Objective& objective, const EntityKind& kind);

  /// Tightens `range.bound` by the cheapest fit, which rules out most entities.
  void tighten(int cell, HeightRange& range);

  /// The entity's highest peak, if it is above `floor` and above the entity's nodes. Also tightens `range.bound`.
  std::optional<Peak> highest(int cell, double floor, HeightRange& range);

  /// The peaks that reach `level`. A ridge is represented by its ends on the entity's boundary.
  std::vector<Peak> reaching(int cell, double level, HeightRange range);

 private:
  /// A corner, edge or side of the cube, or all of it: along each axis it is at 0 or at 1, or it spans the cube.
  using Facet = BoundingBox;

  LocalFit& fit_of(std::size_t level);
  void lower_bound_to(double bound, HeightRange& range) const;
  bool select(int cell, double floor, HeightRange& range);
  std::vector<Peak> starts_on(const Facet& facet, double floor, double bound) const;
  Peak climb_from(const Point& start, const Facet& facet, double floor);
  Peak climb_field(const Point& start, Facet facet) const;

  const Objective* objective_;
  EntityKind kind_;
  Facet cube_{};
  std::array<std::optional<LocalFit>, 3> fits_;  ///< of rising degree, each made when it is first needed

  int cell_ = 0;
  LocalFit* fit_ = nullptr;
  bool is_rough_ = false;  ///< no polynomial fits the field: it jumps inside the cell, or is only rounding
};

}  // namespace lobatto
