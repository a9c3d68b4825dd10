#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/sampling/batch.h"
#include "model/supports/resultant.h"

namespace lobatto {

/// Integrates loads such as convection or springs over the faces that reports include. A face is integrated once,
/// however many loads and reports it has. Nothing here communicates.
class LoadIntegrals {
 public:
  /// Fills in the force per area at each point. The state has no gradients.
  using Density = std::function<void(const FaceState& state, std::span<Point> densities)>;

  /// `reported` lists the entities of each report, and must outlive this object. `loaded` has the faces with a load.
  LoadIntegrals(const Mesh& mesh, const EntityIndex& reported, const EntityIndex& loaded, int quadrature);

  /// Adds this rank's terms to the total of each report, by the operator's own rule.
  void add_to(std::span<Resultant> totals, const NodalValues& solution, const Density& density,
              const Pivot& pivot = {}) const;

  /// [node][component]: this rank's terms of the integral of each basis function times the density.
  std::vector<double> nodal_forces(const NodalValues& solution, const Density& density) const;

 private:
  const EntityIndex* reported_;
  std::vector<Batch> faces_;
  int quadrature_;
};

}  // namespace lobatto
