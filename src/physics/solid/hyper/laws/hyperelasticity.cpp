#include "physics/solid/hyper/laws/hyperelasticity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "kernels/laws/follower_pressure.h"
#include "kernels/laws/mixed_hyperelastic.h"
#include "mesh/geometry/vectors.h"
#include "operators/bound_term.h"
#include "operators/links.h"
#include "physics/solid/laws/strain_kinds.h"

namespace lobatto {
namespace {

Rule rule_on(const Patch& patch, int points) { return gauss_rule(patch.cells()->shape, points); }

template <class Law>
Law on_edge(const Patch& edges, const Point& along, const DeviceExpressions& materials) {
  return {{{}, edges.table(), {along[0], along[1]}, static_cast<int>(materials.given_fields().size())}};
}

using kernels::RubberModel;

/// The position, the cell's data and the weight come first.
constexpr int first_unknown = 3;

RubberModel model_of(const HyperelasticExpressions& row) {
  return static_cast<RubberModel>(static_cast<int>(row[kernels::rubber_model]({})));
}

std::shared_ptr<const DeviceExpressions> rubber_table(Device& device, std::vector<HyperelasticExpressions> rows,
                                                      const MixedUnknowns* mixed) {
  for (std::size_t i = 0; mixed != nullptr && i < rows.size(); ++i)
    rows[i][kernels::rubber_pressure_unit] = Expression(mixed->materials()[i].pressure_unit);
  return std::make_shared<const DeviceExpressions>(device, rows, kernels::rubber_bulk + 1);
}

/// Calls `work` with the law of the Jacobian for a model on this mesh.
template <class Work>
SubOperator with_tangent_of(RubberModel model, const Mesh& mesh, const Work& work) {
  if (mesh.is_axisymmetric) return work(kernels::AxisymmetricTangent{});
  if (mesh.dimension == 2) return work(kernels::PlaneTangent{});
  if (model == RubberModel::mooney_rivlin) return work(kernels::MooneyRivlinTangent{});
  if (model == RubberModel::yeoh) return work(kernels::YeohTangent{});
  if (model == RubberModel::saint_venant) return work(kernels::SaintVenantTangent{});
  return work(kernels::NeoHookeanTangent{});
}

}  // namespace

HyperelasticExpressions hyperelastic_row(RubberModel model, const std::vector<Expression>& constants) {
  HyperelasticExpressions row(kernels::rubber_first);
  row[kernels::rubber_model] = Expression(static_cast<int>(model));
  row.insert(row.end(), constants.begin(), constants.end());
  return row;
}

kernels::Rubber rubber_at(const HyperelasticExpressions& row, const Point& at, double time, bool plane_stress,
                          std::optional<double> pressure) {
  std::array<double, kernels::rubber_bulk + 1> numbers{};
  for (std::size_t column = kernels::rubber_model; column < row.size(); ++column)
    numbers[column] = row[column](at, time);
  kernels::Rubber rubber(numbers.data(), row.size() > kernels::rubber_bulk, plane_stress, pressure.has_value());
  rubber.pressure = pressure.value_or(0);
  return rubber;
}

Hyperelasticity::State::State(const Dofs& dofs)
    : displacement(std::make_shared<Array<double>>(dofs.zeros<double>())),
      data(std::make_shared<StoredData>(dofs.backend(), displacement)),
      loading(std::make_shared<Array<kernels::Loading>>(dofs.device(), std::array{kernels::Loading{}})) {}

void Hyperelasticity::State::load(double factor, bool relaxed) {
  load_factor = factor;
  is_relaxed = relaxed;
  loading->upload(std::array{kernels::Loading{factor, relaxed}});
}

Hyperelasticity::Hyperelasticity(std::shared_ptr<Dofs> dofs, const std::vector<HyperelasticExpressions>& materials,
                                 const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale,
                                 const MixedUnknowns* mixed)
    : dofs_(std::move(dofs)),
      mixed_(mixed),
      materials_(rubber_table(dofs_->device(), materials, mixed)),
      material_of_(&material_of),
      plane_stress_(plane_stress),
      is_axisymmetric_(dofs_->space().mesh->is_axisymmetric),
      scale_(scale),
      current_state_(*dofs_),
      frozen_(*dofs_),
      linearized_loading_(dofs_->device(), std::array{kernels::Loading{}}) {
  const Mesh& mesh = *dofs_->space().mesh;
  std::vector<std::pair<RubberModel, bool>> kinds;  // [material]
  for (std::size_t i = 0; i < materials.size(); ++i)
    kinds.emplace_back(model_of(materials[i]), mixed != nullptr && mixed->materials()[i].has_pressure());
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (const auto& kind : std::set(kinds.begin(), kinds.end())) {
      const std::vector<int>& rows = material_of[block];
      CellSet cells = select_cells(mesh, block, [&](int cell) { return kinds[rows[cell]] == kind; });
      if (mesh.communicator.any(cells.size() > 0))
        cells_.push_back({Patch(dofs_->backend(), std::move(cells), materials_, &rows), kind.first, kind.second});
    }
}

void Hyperelasticity::freeze() {
  frozen_.displacement->copy_from(*current_state_.displacement);
  frozen_.load(current_state_.load_factor, false);
}

void Hyperelasticity::linearize(const Array<double>& displacement) {
  current_state_.displacement->copy_from(displacement);
  unknowns_to_values(*dofs_, *current_state_.displacement);
  for (const auto& data : current_) data->refresh();
  linearized_loading_.copy_from(*current_state_.loading);
}

std::vector<double> Hyperelasticity::frozen_displacement(const Space& space) const {
  const Space& own = dofs_->space();
  std::vector<double> all = frozen_.displacement->download();
  if (&space == &own) return all;
  if (space.degree == own.degree) return mixed_->displacements_in(all);
  const int n = dofs_->components();
  std::vector<double> at_vertices(Index{space.count} * n);
  for (std::size_t block = 0; block < own.cell_nodes.size(); ++block) {
    const Shape shape = own.mesh->blocks[block].shape;
    const Element& element = lagrange_element(shape, own.degree);
    const int vertices = lagrange_element(shape, 1).size();
    for (Index i = 0; i < std::ssize(space.cell_nodes[block]); ++i) {
      const Index node = own.cell_nodes[block][i / vertices * element.size() + element.closure(0, i % vertices)[0]];
      std::copy_n(&all[node * n], n, &at_vertices[Index{space.cell_nodes[block][i]} * n]);
    }
  }
  return at_vertices;
}

template <class Law>
SubOperator Hyperelasticity::deformed(const std::string& name, const Patch& patch, const Rule& rule, const State& state,
                                      Law law) const {
  law.table = patch.table();
  law.scale = scale_;
  law.loading = state.loading->data();
  law.plane_stress = plane_stress_;
  SubOperator part = patch.bind(fmt::format("{} on {}", name, name_of(patch.cells()->shape)), rule, handle_of(law));
  part.inputs.push_back(active_field(*dofs_, *patch.cells(), rule));
  if constexpr (Law::Inputs::size > first_unknown + 1)
    part.inputs.push_back(mixed_->pressure_field(*patch.cells(), rule));
  return part;
}

template <class Law>
SubOperator Hyperelasticity::force_part(const std::string& name, const Patch& patch, const Rule& rule,
                                        const Law& law) const {
  SubOperator part = deformed(name, patch, rule, current_state_, law);
  part.outputs.assign(part.inputs.begin() + first_unknown, part.inputs.end());
  return part;
}

template <class DataLaw>
std::shared_ptr<StoredData> Hyperelasticity::point_data(const std::string& name, const Patch& patch, const Rule& rule,
                                                        Data data, const DataLaw& law) {
  const State& state = data == Data::frozen ? frozen_ : current_state_;
  SubOperator source = deformed("the data of " + name, patch, rule, state, law);
  for (Binding& unknown : std::span(source.inputs).subspan(first_unknown)) unknown.data = state.data;
  if (data == Data::frozen) return data_from_term(dofs_->backend(), std::move(source));
  return current_.emplace_back(changing_data_from_term(dofs_->backend(), std::move(source), Usage::once));
}

template <class Tangent, class DataLaw>
SubOperator Hyperelasticity::tangent_part(const std::string& name, const Patch& patch, const Dofs& dofs,
                                          const Rule& rule, Data data, const DataLaw& law) {
  const auto numbers = point_data(name, patch, rule, data, law);
  const Binding u = active_field(dofs, *patch.cells(), rule);
  SubOperator part{fmt::format("{} on {}, degree {}", name, name_of(patch.cells()->shape), dofs.space().degree),
                   patch.cells(),
                   rule,
                   {},
                   {u, stored(numbers)},
                   {u}};
  part.set_linear_law(Tangent{});
  return part;
}

std::vector<SubOperator> Hyperelasticity::forces(int points) const {
  std::vector<SubOperator> parts;
  for (const Cells& cells : cells_) {
    const std::string name = "the internal forces";
    const Rule rule = rule_on(cells.patch, points);
    parts.push_back(with_strains_of(*dofs_->space().mesh, [&](auto dimension, auto hoop) {
      constexpr int dim = decltype(dimension)::value;
      constexpr bool has_hoop = decltype(hoop)::value;
      return cells.is_mixed ? force_part<kernels::MixedHyperelasticForce<dim, has_hoop>>(name, cells.patch, rule)
                            : force_part<kernels::HyperelasticForce<dim, has_hoop>>(name, cells.patch, rule);
    }));
  }
  return parts;
}

std::vector<SubOperator> Hyperelasticity::jacobian(const Dofs& dofs, int points, Data data) {
  constexpr std::array names{"the neo-Hookean Jacobian", "the Mooney-Rivlin Jacobian", "the Yeoh Jacobian",
                             "the Saint Venant Jacobian"};
  std::vector<SubOperator> parts;
  for (const Cells& cells : cells_) {
    const char* name = names.at(static_cast<std::size_t>(cells.model));
    const Rule rule = rule_on(cells.patch, points);
    parts.push_back(with_tangent_of(cells.model, *dofs.space().mesh, [&]<class Tangent>(Tangent /*law*/) {
      return cells.is_mixed
                 ? tangent_part<Tangent, kernels::MixedTangentData<Tangent>>(name, cells.patch, dofs, rule, data)
                 : tangent_part<Tangent, kernels::TangentData<Tangent>>(name, cells.patch, dofs, rule, data);
    }));
  }
  return parts;
}

PressureBlocks Hyperelasticity::pressure_blocks(int points, Data data) {
  PressureBlocks blocks(*mixed_);
  for (const Cells& cells : cells_) {
    if (!cells.is_mixed) continue;
    const Rule rule = rule_on(cells.patch, points);
    blocks.add(cells.patch.cells(), rule, with_strains_of(*dofs_->space().mesh, [&](auto dim, auto has_hoop) {
                 using Law = kernels::DeformedPressureData<decltype(dim)::value, decltype(has_hoop)::value>;
                 return point_data<Law>("the pressure unknown", cells.patch, rule, data);
               }));
  }
  return blocks;
}

std::vector<Hyperelasticity::PressedCells> Hyperelasticity::pressed_cells(const Patch& edges, int points) const {
  const CellSet& set = *edges.cells();
  const Shape shape = set.cell_block().shape;
  const std::vector<SubEntity>& sides = reference_cell(shape).entities[1];
  std::vector<PressedCells> found;
  for (int side = 0; side < std::ssize(sides); ++side) {
    std::vector<bool> is_pressed(set.cell_block().count);
    for (int member = 0; member < set.size(); ++member)
      if (set.faces[member] == side) is_pressed[set.cells[member]] = true;
    CellSet cells = select_cells(*set.mesh, set.block, [&](int cell) -> bool { return is_pressed[cell]; });
    if (!set.mesh->communicator.any(cells.size() > 0)) continue;
    const auto in_cell = [&](const Point& point) { return point_in_cell(shape, sides[side], point); };
    Rule rule{.dimension = 2, .tensor = false, .factor = gauss_legendre(points)};
    for (Point& point : rule.factor.points) point = in_cell(point);
    found.push_back({Patch(dofs_->backend(), std::move(cells), materials_, &(*material_of_)[set.block]),
                     std::move(rule), difference(in_cell({1, 0, 0}), in_cell({}))});
    found.back().patch.also_read_fields_of(edges);
  }
  return found;
}

std::vector<SubOperator> Hyperelasticity::pressure_forces(const Patch& faces, int points) const {
  const std::string name = "the pressure";
  if (is_axisymmetric_) return {force_part<kernels::FollowerForce<2, true>>(name, faces, rule_on(faces, points))};
  if (!plane_stress_)
    return {with_dimension<2>(dofs_->components(), [&](auto dim) {
      return force_part<kernels::FollowerForce<decltype(dim)::value>>(name, faces, rule_on(faces, points));
    })};
  std::vector<SubOperator> parts;
  for (const auto& [cells, rule, along] : pressed_cells(faces, points))
    parts.push_back(force_part(name, cells, rule, on_edge<kernels::EdgeFollowerForce>(faces, along, *materials_)));
  return parts;
}

std::vector<SubOperator> Hyperelasticity::pressure_jacobian(const Patch& faces, int points) {
  const std::string name = "the pressure's Jacobian";
  if (is_axisymmetric_)
    return {tangent_part<kernels::AxisymmetricPressureTangent, kernels::AxisymmetricFollowerData>(
        name, faces, *dofs_, rule_on(faces, points), Data::current)};
  if (!plane_stress_)
    return {with_dimension<2>(dofs_->components(), [&](auto dimension) {
      constexpr int dim = decltype(dimension)::value;
      return tangent_part<kernels::PressureTangent<dim>, kernels::FollowerData<dim>>(
          name, faces, *dofs_, rule_on(faces, points), Data::current);
    })};
  std::vector<SubOperator> parts;
  for (const auto& [cells, rule, along] : pressed_cells(faces, points))
    parts.push_back(tangent_part<kernels::EdgePressureTangent>(
        name, cells, *dofs_, rule, Data::current, on_edge<kernels::EdgeFollowerData>(faces, along, *materials_)));
  return parts;
}

SubOperator Hyperelasticity::symmetric_part(SubOperator pressure) const {
  pressure.name = "the symmetric part of " + pressure.name;
  if (plane_stress_) {
    pressure.set_linear_law(kernels::SymmetricPart<kernels::EdgePressureTangent>{});
  } else if (is_axisymmetric_) {
    pressure.set_linear_law(kernels::SymmetricPart<kernels::AxisymmetricPressureTangent>{});
  } else {
    with_dimension<2>(dofs_->components(), [&](auto dim) {
      pressure.set_linear_law(kernels::SymmetricPart<kernels::PressureTangent<decltype(dim)::value>>{});
    });
  }
  return pressure;
}

Hyperelasticity::SpinParts Hyperelasticity::spin_parts(const Form& mass, const Point& axis) const {
  const auto softening = [&](SubOperator part, const kernels::Loading* loading) {
    part.name = "the centrifugal force of the " + part.name;
    with_dimension<2>(dofs_->components(), [&](auto dim) {
      part.set_linear_law(kernels::SpinSoftening<decltype(dim)::value>{loading, {axis[0], axis[1], axis[2]}});
    });
    return part;
  };
  SpinParts parts;
  for (const SubOperator& part : mass.parts) {
    parts.forces.push_back(softening(part, current_state_.loading->data()));
    parts.jacobian.push_back(softening(part, linearized_loading_.data()));
  }
  return parts;
}

}  // namespace lobatto
