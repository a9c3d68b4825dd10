#pragma once

#include <vector>

#include "model/forms/diffusion.h"
#include "operators/cell_metric.h"

namespace lobatto {

/// The cell metrics, at time 0, of a Diffusion with these arguments. The mesh and `material_of` must outlive the
/// result.
CellMetrics diffusion_metrics(const Mesh& mesh, std::vector<DiffusionMaterial> materials,
                              const std::vector<std::vector<int>>& material_of, double scale, double shift = 0,
                              double temperature = 0);

}  // namespace lobatto
