#include "physics/solid/discrete.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "model/sampling/mapped_points.h"
#include "operators/links.h"
#include "physics/solid/mixed/saddle_point.h"

namespace lobatto {
namespace {

std::string pressures_name(const std::string& name) { return "pressure of " + name; }

std::vector<State::CellValues>& pressures_in(State& state, const std::string& name) {
  return std::ranges::find(state.cell_arrays, pressures_name(name), &State::CellArray::name)->parts;
}

}  // namespace

void DiscreteSolid::add_pressures(const Case& input, const SolidModel& model) {
  const std::vector<MixedMaterial>& materials = forms.mixed_materials();
  if (std::ranges::none_of(materials, &MixedMaterial::has_pressure)) return;
  mixed = std::make_unique<const MixedUnknowns>(model, materials, displacements);
  dofs = mixed->all();
  space = dofs->shared_space();
  restraints = restrain_nodes(model, *space);
  linear_pressure.emplace(model, materials, dofs->backend(), forms.scale());
  if (std::ranges::any_of(materials, &MixedMaterial::is_incompressible))
    require_determined_pressure(model, linear_pressure->blocks(*mixed, points), input.boundaries_place);
}

void DiscreteSolid::zero_pressures(Array<double>& vector) const {
  if (mixed) mixed->zero_pressures(vector);
}

Solution DiscreteSolid::taken_apart(Solution solution) const {
  if (!mixed) return solution;
  return mixed->taken_apart(std::move(solution));
}

void DiscreteSolid::declare(State& state, const std::string& name) const {
  state.arrays.push_back({name});
  if (mixed)
    state.cell_arrays.push_back({pressures_name(name), mixed->cell_pressures(std::vector<double>(dofs->size()))});
}

void DiscreteSolid::save(State& state, const std::string& name, const Array<double>& vector) const {
  std::vector<double> values = vector.download();
  if (mixed) pressures_in(state, name) = mixed->cell_pressures(values);
  state.array(name) = mixed ? mixed->displacements_in(values) : std::move(values);
}

Array<double> DiscreteSolid::restored(State& state, const std::string& name) const {
  if (!mixed) return {dofs->device(), state.array(name)};
  return {dofs->device(), mixed->put_together(state.array(name), pressures_in(state, name))};
}

Solution DiscreteSolid::on_host(const Array<double>& unknowns) const {
  return taken_apart({.space = space, .components = dofs->components(), .values = download_values(*dofs, unknowns)});
}

Array<double> DiscreteSolid::interpolate(const VectorExpression& vector) const {
  constexpr double unset = -std::numeric_limits<double>::infinity();
  const std::vector<Batch> cells = cell_batches(*space->mesh);
  std::vector<double> entries(dofs->size());
  for (std::size_t axis = 0; axis < vector.size(); ++axis) {
    std::vector<double> values(space->count, unset);
    space->mesh->communicator.together([&] {
      raise_values(
          vector[axis], cells, *space, 0, {}, [](std::int32_t) { return true; }, values);
    });
    combine_shared(*space, std::span(values), Combine::max);
    for (std::size_t node = 0; node < values.size(); ++node)
      if (values[node] != unset) entries[node * vector.size() + axis] = values[node];
  }
  Array<double> unknowns(dofs->device(), entries);
  values_to_unknowns(*dofs, unknowns);
  return unknowns;
}

}  // namespace lobatto
