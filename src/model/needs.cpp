#include "model/needs.h"

#include "model/forms/cell_metrics.h"
#include "solvers/schwarz/choice.h"

namespace lobatto {
namespace {

SmootherPlan smoother_for(const Case& input, const Mesh& mesh, const MaterialMap& material_of,
                          const std::vector<std::vector<Expression>>& tensors) {
  // Only anisotropy matters here, so a scalar is replaced by 1: it may depend on a solution that is not known yet.
  std::vector<DiffusionMaterial> materials;
  materials.reserve(tensors.size());
  for (const std::vector<Expression>& tensor : tensors)
    materials.push_back({tensor.size() > 1 ? tensor : std::vector{Expression(1)}, Expression(0)});
  return plan_smoother(mesh, diffusion_metrics(mesh, materials, material_of, 1), input.degree.value,
                       input.solver.smoother);
}

}  // namespace

Needs diffusion_needs(const Case& input, const Mesh& mesh, const MaterialMap& material_of,
                      const std::vector<std::vector<Expression>>& tensors) {
  Needs needs{material_of, {}, {}};
  for (const std::vector<Expression>& tensor : tensors) needs.material_varies.push_back(!all_constant(tensor));
  needs.memory.point_numbers = 0.5 * mesh.dimension * (mesh.dimension + 1);
  needs.memory.smoother = smoother_for(input, mesh, material_of, tensors);
  needs.memory.has_own_finest_level = needs.memory.smoother.schwarz_steps > 0;
  return needs;
}

}  // namespace lobatto
