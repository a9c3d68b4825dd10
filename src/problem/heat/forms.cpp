#include "problem/heat/forms.h"

#include <algorithm>
#include <cmath>

#include "problem/forms/cell_metrics.h"
#include "problem/forms/mass.h"

namespace lobatto {
namespace {

double scale_of(const HeatModel& model) {
  return operator_scale(*model.mesh, model.material_of, [&](int index, const Point& middle, double size) {
    const HeatMaterial& material = model.materials[index];
    return material.conductivity[0](middle) + material.reaction(middle) * size * size;
  });
}

std::vector<DiffusionMaterial> conductors(const HeatModel& model) {
  std::vector<DiffusionMaterial> materials;
  for (const HeatMaterial& material : model.materials) materials.push_back({material.conductivity, material.reaction});
  return materials;
}

}  // namespace

HeatForms::HeatForms(const HeatModel& model, Backend& backend)
    : model_(&model),
      backend_(&backend),
      scale_(scale_of(model)),
      conduction_("conduction", backend, *model.mesh, conductors(model), model.material_of, scale_),
      metrics_(diffusion_metrics(*model.mesh, conductors(model), model.material_of, scale_)) {
  const Mesh& mesh = *model.mesh;
  const auto table = [&](const std::vector<std::vector<Expression>>& rows) {
    return std::make_shared<const DeviceExpressions>(backend.device(), rows, 3);
  };

  std::vector<std::vector<Expression>> sources;
  for (const HeatMaterial& material : model.materials) sources.push_back({material.source});
  const auto source_table = table(sources);
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = model.material_of[block];
    CellSet heated =
        select_cells(mesh, block, [&](int cell) { return !model.materials[materials[cell]].source.is_zero(); });
    if (mesh.communicator.any(heated.size() > 0))
      loads_.emplace_back(backend, std::move(heated), source_table, &materials);
  }

  for (const FaceLoad& load : model.loads)
    for (const CellSet& faces : face_sets(mesh, load.faces)) {
      loads_.emplace_back(backend, faces, table({{load.flux, load.coefficient, load.ambient}}));
      if (!load.coefficient.is_zero()) convection_.emplace_back(backend, faces, table({{load.coefficient}}));
    }
}

Form HeatForms::matrix(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form{dofs, dofs, conduction_.parts(*dofs, {points}), metrics_};
  for (const Patch& faces : convection_)
    form.parts.push_back(mass_part("convection", faces, *dofs, gauss_rule(faces.cells()->shape, points), scale_));
  return form;
}

Form HeatForms::coarse_matrix(int degree, int max_points) const {
  auto space = std::make_shared<const Space>(make_space(*model_->mesh, degree));
  std::vector<int> fixed = fix_nodes(*model_, *space).nodes;
  return level_matrix(std::make_shared<Dofs>(*backend_, std::move(space), 1, std::move(fixed)), max_points);
}

Form HeatForms::level_matrix(const std::shared_ptr<Dofs>& dofs, int max_points) const {
  // On other shapes than tensor ones, one point fewer would leave a mass term singular.
  const auto& blocks = model_->mesh->blocks;
  const bool all_tensor =
      std::all_of(blocks.begin(), blocks.end(), [](const CellBlock& block) { return is_tensor(block.shape); });
  const bool has_mass = conduction_.has_reaction() || !convection_.empty();
  return matrix(dofs, std::min(max_points, dofs->space().degree + (has_mass && !all_tensor ? 2 : 1)));
}

Form HeatForms::load(const std::shared_ptr<Dofs>& dofs, int points) const {
  Form form{nullptr, dofs, {}};
  for (const Patch& patch : loads_)
    form.parts.push_back(load_part("the load", patch, *dofs, gauss_rule(patch.cells()->shape, points), scale_));
  return form;
}

}  // namespace lobatto
