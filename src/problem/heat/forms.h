#pragma once

#include <vector>

#include "problem/forms/diffusion.h"
#include "problem/heat/model.h"

namespace lobatto {

/// A heat model's operator and load, at any degree. Both are multiplied by scale(), a power of two that brings the
/// operator's entries near 1 whatever the user's units. Everything is collective.
class HeatForms {
 public:
  HeatForms(const HeatModel& model, Backend& backend);

  double scale() const { return scale_; }

  /// Conduction, reaction and convection, with `points` a direction.
  Form matrix(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The same for a level of multigrid, with the fewest points that serve.
  Form level_matrix(const std::shared_ptr<Dofs>& dofs, int max_points) const;

  /// That, on a space of its own.
  Form coarse_matrix(int degree, int max_points) const;

  /// Sources, fluxes and the ambient's share of convection.
  Form load(const std::shared_ptr<Dofs>& dofs, int points) const;

 private:
  const HeatModel* model_;
  Backend* backend_;
  double scale_;
  Diffusion conduction_;
  CellMetrics metrics_;
  std::vector<Patch> convection_;
  std::vector<Patch> loads_;
};

}  // namespace lobatto
