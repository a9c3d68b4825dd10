#pragma once

#include <functional>
#include <span>
#include <vector>

#include "model/sampling/batch.h"
#include "model/supports/resultant.h"

namespace lobatto {

/// What loads such as convection or springs pass through the faces that reports ask for. A face is integrated once,
/// however many loads and reports it has. Nothing here communicates.
class LoadIntegrals {
 public:
  /// Fills in the force per area at each point. The state has no gradients.
  using Density = std::function<void(const FaceState& state, std::span<Point> densities)>;

  /// `asked` lists the entities of each report and must outlive this. `loaded` has the faces that can add anything.
  LoadIntegrals(const Mesh& mesh, const EntityIndex& asked, const EntityIndex& loaded, int quadrature);

  /// Adds this rank's terms to the total of each report, by the operator's own rule.
  void add_to(std::span<Resultant> totals, const NodalValues& solution, const Density& density,
              const Pivot& pivot = {}) const;

  /// [node][component]: this rank's terms of the integral of each basis function times the density.
  std::vector<double> nodal_forces(const NodalValues& solution, const Density& density) const;

 private:
  const EntityIndex* asked_;
  std::vector<Batch> faces_;
  int quadrature_;
};

}  // namespace lobatto
