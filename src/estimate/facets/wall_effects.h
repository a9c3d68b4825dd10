#pragma once

#include <vector>

#include "estimate/cells/cell_errors.h"
#include "mesh/facets/facets.h"

namespace lobatto {

/// What a mesh's facets do to one solution. All methods are collective.
class WallEffects {
 public:
  /// The mesh must have facets. `materials` is as in Observables.
  WallEffects(const Mesh& mesh, std::span<const std::vector<int>> materials, const Solution& solution,
              const CellErrors& energies);

  /// The relative change of the energy if the walls were smooth. To first order, moving a wall changes the energy by
  /// its density there times the volume that is swept (Hadamard).
  double on_energy() const;

  /// The same for a gradient or a stress at this point.
  double on_gradient(const Point& at) const;

 private:
  /// A facet, with the solution in all that has become of its cell.
  struct LoadedFacet {
    const WallFacet* facet = nullptr;
    double energy = 0, volume = 0;
    double resolution = 1;  ///< the size of its cell over that of the smallest descendant
  };

  double bending_of(const WallFacet& facet) const;

  const Mesh* mesh_;
  int degree_;
  bool is_solid_;
  double energy_;
  std::vector<LoadedFacet> facets_;
};

}  // namespace lobatto
