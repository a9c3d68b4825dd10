#include "physics/heat/face_loads.h"

#include <algorithm>

namespace lobatto {

void find_heat_loss(const HeatModel& model, const EntityIndex& loads, const FaceState& face,
                    std::span<Point> densities) {
  std::fill(densities.begin(), densities.end(), Point{});
  for (const EntityIndex::Entry& load : loads.find(model.mesh->dimension - 1, face.face))
    for (std::size_t point = 0; point < densities.size(); ++point)
      densities[point][0] -= model.loads[load.list].inflow(
          {face.positions[point], face.cell.time, face.cell.values[point]}, face.remainder(point));
}

}  // namespace lobatto
