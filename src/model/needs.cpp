#include "model/needs.h"

#include <algorithm>

#include "model/forms/cell_metrics.h"
#include "solvers/schwarz/choice.h"

namespace lobatto {
namespace {

bool would_use_schwarz(const Case& input, const Mesh& mesh, const MaterialMap& material_of,
                       const std::vector<std::vector<Expression>>& tensors) {
  const auto has_tensor_cells = [](const CellBlock& block) { return is_tensor(block.shape); };
  if (input.solver.smoother == SmootherKind::jacobi ||
      !std::all_of(mesh.blocks.begin(), mesh.blocks.end(), has_tensor_cells))
    return false;
  if (input.solver.smoother == SmootherKind::schwarz) return true;
  // Only anisotropy matters here, so a scalar is replaced by 1: it may depend on a solution that is not known yet.
  std::vector<DiffusionMaterial> materials;
  materials.reserve(tensors.size());
  for (const std::vector<Expression>& tensor : tensors)
    materials.push_back({tensor.size() > 1 ? tensor : std::vector{Expression(1)}, Expression(0)});
  return is_distorted(mesh, diffusion_metrics(mesh, materials, material_of, 1), input.degree.value);
}

}  // namespace

Needs diffusion_needs(const Case& input, const Mesh& mesh, const MaterialMap& material_of,
                      const std::vector<std::vector<Expression>>& tensors) {
  Needs needs{material_of, {}, {}};
  for (const std::vector<Expression>& tensor : tensors) needs.material_varies.push_back(!all_constant(tensor));
  needs.memory.point_numbers = 0.5 * mesh.dimension * (mesh.dimension + 1);
  needs.memory.uses_schwarz = needs.memory.has_own_finest_level = would_use_schwarz(input, mesh, material_of, tensors);
  return needs;
}

}  // namespace lobatto
