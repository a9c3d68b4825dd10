#include "physics/electric/equations.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "model/binding/bad_numbers.h"
#include "model/forms/cell_metrics.h"
#include "model/forms/mass.h"
#include "operators/bound_term.h"

namespace lobatto {
namespace {

std::vector<DiffusionMaterial> diffusion_materials(const ElectricModel& model) {
  std::vector<DiffusionMaterial> materials;
  for (const std::vector<Expression>& tensor : model.tensors) materials.push_back({tensor, Expression()});
  return materials;
}

}  // namespace

template <class Base>
PotentialEquations<Base>::PotentialEquations(const ElectricModel& model, const Circuit& circuit, Backend& backend)
    : model_(&model),
      circuit_(&circuit),
      points_(model.input.quadrature.value),
      spaces_(circuit, backend),
      finest_(&spaces_.at(model.input.degree.value)),
      scale_(operator_scale(*circuit.mesh, circuit.material_of,
                            [&](int material, const Point& at, double) { return model.tensors[material][0](at); })),
      diffusion_("the potential", backend, *circuit.mesh, diffusion_materials(model), circuit.material_of, scale_),
      metrics_(diffusion_metrics(*circuit.mesh, diffusion_materials(model), circuit.material_of, scale_)),
      soft_contacts_(spaces_, *finest_, metrics_, scale_) {}

template <class Base>
void PotentialEquations<Base>::explain_bad_numbers() const {
  throw_bad_coefficient(model_->input, "the coefficients, the voltages",
                        [this](int points) { model_->check_coefficients(points); });
}

template <class Base>
void PotentialEquations<Base>::read_voltages() {
  renewed_ = fix_nodes(circuit_->fixed, dofs().space(), 0, finest_->is_split);
  for (double& value : renewed_->values) value -= circuit_->datum;
}

template <class Base>
Form PotentialEquations<Base>::approximation(int degree) {
  const std::shared_ptr<Dofs>& on = spaces_.at(degree).dofs;
  const int points = scalar_level_points(*circuit_->mesh, degree, points_,
                                         !circuit_->contacts.empty() || circuit_->has_resistive_ties());
  Form form{on, on, diffusion_.parts(*on, {points}), metrics_};
  soft_contacts_.add_parts(form, points);
  return form;
}

template <class Base>
LinearSystem PotentialEquations<Base>::matrix() {
  LinearSystem system{.form = {finest_->dofs, finest_->dofs, diffusion_.parts(dofs(), {points_}), metrics_},
                      .coarse_forms = [this](int degree) { return approximation(degree); }};
  // Together with heat the conductivity changes, and the preconditioner is kept while it serves.
  const bool varies = !std::ranges::all_of(model_->tensors, [](const auto& tensor) { return all_constant(tensor); });
  if (varies && !model_->input.study.parts.empty()) system.approximation = approximation(dofs().space().degree);
  if (circuit_->contacts.empty() && !circuit_->has_resistive_ties()) return system;

  TieResistances(spaces_).add_to(system.form, points_, scale_);
  Backend& backend = spaces_.backend();
  for (const Contact& contact : circuit_->contacts) {
    const auto table =
        std::make_shared<DeviceExpressions>(backend.device(), std::vector<VectorExpression>{{contact.resistance}}, 1);
    for (const CellSet& faces : face_sets(*circuit_->mesh, contact.faces))
      system.form.parts.push_back(contact_part(spaces_, Patch(backend, faces, table), dofs(), points_, scale_));
  }
  system.approximation = approximation(dofs().space().degree);
  system.adapt = [this](std::unique_ptr<Preconditioner> inner) { return soft_contacts_.adapt(std::move(inner)); };
  return system;
}

template <class Base>
Array<double> PotentialEquations<Base>::load() {
  const Mesh& mesh = *circuit_->mesh;
  const std::vector<ElectricMaterialEntry>& materials = model_->input.materials;
  std::vector<VectorExpression> rows;
  rows.reserve(materials.size());
  for (const ElectricMaterialEntry& material : materials)
    rows.push_back({material.charge_density, Expression(), Expression()});
  const auto table = std::make_shared<DeviceExpressions>(dofs().device(), rows, 3);

  // A conductor's charge is its terminal's, so a density in its cells does not count.
  std::vector<const Group*> groups;
  for (const FixedValue& entry : circuit_->fixed)
    for (const Group* group : entry.groups)
      if (!group->origin.holds_middles) groups.push_back(group);
  const std::vector<Entity> conducting = members_with_dimension(groups, mesh.dimension);

  Form form{nullptr, finest_->dofs, {}};
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& material_of = circuit_->material_of[block];
    CellSet charged = select_cells(mesh, block, [&](int cell) {
      return !rows[material_of[cell]].front().is_zero() &&
             !std::binary_search(conducting.begin(), conducting.end(), Entity{block, cell, 0});
    });
    if (mesh.communicator.all(charged.size() == 0)) continue;
    const Patch patch(spaces_.backend(), std::move(charged), table, &material_of);
    form.parts.push_back(load_part("the charge", patch, dofs(), gauss_rule(mesh.blocks[block].shape, points_), scale_));
  }
  Array<double> vector(dofs().device(), dofs().size());
  Operator<double>(form, Usage::once).apply_to_all_rows({}, vector);
  return vector;
}

template <class Base>
RefinedSolution PotentialEquations<Base>::refine(LinearSolver& solver, const Array<double>& b, Loading loading,
                                                 Array<double> x) {
  const auto exact_load = [&] { return loading == Loading::with_load ? load() : dofs().template zeros<double>(); };
  return refine_linear(solver, scale_, b, exact_load, std::move(x));
}

template class PotentialEquations<LinearEquations>;
template class PotentialEquations<LinearProblem>;

}  // namespace lobatto
