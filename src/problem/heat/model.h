#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "problem/binding/fixed_nodes.h"
#include "problem/binding/materials.h"

namespace lobatto {

struct HeatMaterial {
  /// One entry if isotropic; else xx, xy, xz, yy, yz, zz, with 1 on the diagonal beyond the mesh's space dimension.
  std::vector<Expression> conductivity;
  Expression source;  ///< per volume: a total power is already spread
  Expression reaction;
};

/// Heat that enters through some faces: flux + coefficient (ambient - T) per area.
struct FaceLoad {
  std::vector<Entity> faces;  ///< this rank's, ascending; each once over all ranks
  Expression flux;            ///< a total power is already spread
  Expression coefficient;
  Expression ambient;

  double inflow(const Point& at, double temperature) const {
    return flux(at) + coefficient(at) * (ambient(at) - temperature);
  }
};

using FixedTemperature = FixedValue;

/// A heat case bound to its mesh. The lists are the same on every rank.
struct HeatModel {
  const Mesh* mesh = nullptr;
  std::vector<HeatMaterial> materials;
  std::vector<std::vector<int>> material_of;  ///< [block][cell]
  std::vector<FaceLoad> loads;
  std::vector<FixedTemperature> fixed;  ///< where they overlap, the later one wins
};

/// Checks the case against the mesh: groups, one material a cell, constant coefficients, and that something fixes the
/// temperature of every connected part. Collective; so are its errors.
HeatModel bind_heat_model(const Case& input, const Mesh& mesh);

/// Collective; so are its errors.
inline FixedNodes fix_nodes(const HeatModel& model, const Space& space) { return fix_nodes(model.fixed, space); }

inline std::vector<Batch> cells_with(const HeatModel& model, int material) {
  return cells_with(*model.mesh, model.material_of, material);
}

/// Evaluates every coefficient that varies at the points of quadrature_with(shape, count) on its cells or faces, and
/// throws an Error that names the first that is not finite, or a conductivity that is not positive definite, or a
/// negative reaction or convection coefficient. Slow: it explains a fault that the device has met. Collective.
void check_coefficients(const HeatModel& model, int count);

}  // namespace lobatto
