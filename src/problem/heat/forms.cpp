#include "problem/heat/forms.h"

#include <algorithm>
#include <cmath>

#include "problem/forms/cell_metrics.h"
#include "problem/forms/mass.h"

namespace lobatto {
namespace {

/// About 1 over the largest entries of the operator, from a sample of the cells.
double scale_of(const HeatModel& model) {
  constexpr int samples = 256;
  const Mesh& mesh = *model.mesh;
  double largest = 0;
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    const CellBlock& cells = mesh.blocks[block];
    const Index nodes = lagrange_element(cells.shape, cells.order).size();
    for (int cell = 0; cell < cells.count; cell += 1 + cells.count / samples) {
      const Point& first = cells.coordinates[cell * nodes];
      const Point& last = cells.coordinates[(cell + 1) * nodes - 1];
      const Point middle{(first[0] + last[0]) / 2, (first[1] + last[1]) / 2, (first[2] + last[2]) / 2};
      const double size = std::hypot(last[0] - first[0], last[1] - first[1], last[2] - first[2]);
      const HeatMaterial& material = model.materials[model.material_of[block][cell]];
      const double entry = (material.conductivity[0](middle) + material.reaction(middle) * size * size) *
                           std::pow(size, mesh.dimension - 2);
      if (std::isnormal(entry)) largest = std::max(largest, entry);
    }
  }
  largest = mesh.communicator.max(largest);
  return largest > 0 ? std::ldexp(1, -2 * (std::ilogb(largest) / 2)) : 1;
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
