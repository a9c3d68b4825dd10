#include "problem/forms/hyperelastic/hyperelasticity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/laws/hyperelastic.h"
#include "operators/bound_term.h"

namespace lobatto {

Hyperelasticity::State::State(const Dofs& dofs)
    : displacement(std::make_shared<Array<double>>(dofs.zeros<double>())),
      data(std::make_shared<StoredData>(dofs.backend(), displacement)),
      loading(std::make_shared<Array<kernels::Loading>>(dofs.device(), std::array{kernels::Loading{}})) {}

void Hyperelasticity::State::load(double factor, bool relaxed) {
  load_factor = factor;
  is_relaxed = relaxed;
  loading->upload(std::array{kernels::Loading{factor, relaxed}});
}

Hyperelasticity::Hyperelasticity(std::shared_ptr<Dofs> dofs, const std::vector<RubberExpressions>& materials,
                                 const std::vector<std::vector<int>>& material_of, bool plane_stress, double scale)
    : dofs_(std::move(dofs)), plane_stress_(plane_stress), scale_(scale), present_(*dofs_), frozen_(*dofs_) {
  const Mesh& mesh = *dofs_->space().mesh;
  const auto table = std::make_shared<const DeviceExpressions>(dofs_->device(), materials, kernels::rubber_bulk + 1);
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (const bool is_mooney_rivlin : {false, true}) {
      const std::vector<int>& rows = material_of[block];
      CellSet cells = select_cells(mesh, block, [&](int cell) {
        return (materials[rows[cell]].size() > kernels::rubber_bulk) == is_mooney_rivlin;
      });
      if (mesh.communicator.any(cells.size() > 0))
        cells_.push_back({Patch(dofs_->backend(), std::move(cells), table, &rows), is_mooney_rivlin});
    }
}

void Hyperelasticity::freeze() {
  frozen_.displacement->copy_from(*present_.displacement);
  frozen_.load(present_.load_factor, false);
}

void Hyperelasticity::linearize(const Array<double>& displacement) {
  present_.displacement->copy_from(displacement);
  for (const auto& data : current_) data->refresh();
}

std::vector<double> Hyperelasticity::frozen_displacement(const Space& space) const {
  const Space& own = dofs_->space();
  std::vector<double> all = frozen_.displacement->download();
  if (&space == &own) return all;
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
SubOperator Hyperelasticity::deformed(const std::string& name, const Patch& patch, const Rule& rule,
                                      const State& state) const {
  SubOperator part = patch.bind(fmt::format("{} on {}", name, name_of(patch.cells()->shape)), rule,
                                handle_of(Law{{{patch.table(), scale_}, state.loading->data(), plane_stress_}}));
  part.inputs.push_back(active_field(*dofs_, *patch.cells(), rule));
  return part;
}

template <class Law>
SubOperator Hyperelasticity::force_part(const std::string& name, const Patch& patch, int points) const {
  SubOperator part = deformed<Law>(name, patch, gauss_rule(patch.cells()->shape, points), present_);
  part.outputs = {part.inputs.back()};
  return part;
}

template <class Tangent, class DataLaw>
SubOperator Hyperelasticity::tangent_part(const std::string& name, const Patch& patch, const Dofs& dofs, int points,
                                          Data data) {
  const Rule rule = gauss_rule(patch.cells()->shape, points);
  const State& state = data == Data::frozen ? frozen_ : present_;
  SubOperator source = deformed<DataLaw>("the data of " + name, patch, rule, state);
  const Binding u = &dofs == dofs_.get() ? source.inputs.back() : active_field(dofs, *patch.cells(), rule);
  source.inputs.back().data = state.data;
  const auto numbers =
      data == Data::frozen
          ? data_from_term(dofs.backend(), std::move(source))
          : current_.emplace_back(changing_data_from_term(dofs.backend(), std::move(source), Usage::once));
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
  for (const Cells& cells : cells_)
    parts.push_back(with_dimension<2>(dofs_->components(), [&](auto dim) {
      return force_part<kernels::HyperelasticForce<decltype(dim)::value>>("the internal forces", cells.patch, points);
    }));
  return parts;
}

std::vector<SubOperator> Hyperelasticity::jacobian(const Dofs& dofs, int points, Data data) {
  std::vector<SubOperator> parts;
  for (const Cells& cells : cells_) {
    const char* name = cells.is_mooney_rivlin ? "the Mooney-Rivlin Jacobian" : "the neo-Hookean Jacobian";
    const auto add = [&]<class Tangent>(Tangent /*law*/) {
      parts.push_back(tangent_part<Tangent, kernels::TangentData<Tangent>>(name, cells.patch, dofs, points, data));
    };
    if (dofs.components() == 2) {
      add(kernels::PlaneTangent{});
    } else if (cells.is_mooney_rivlin) {
      add(kernels::MooneyRivlinTangent{});
    } else {
      add(kernels::NeoHookeanTangent{});
    }
  }
  return parts;
}

SubOperator Hyperelasticity::pressure_force(const Patch& faces, int points) const {
  return with_dimension<2>(dofs_->components(), [&](auto dim) {
    return force_part<kernels::FollowerForce<decltype(dim)::value>>("the pressure", faces, points);
  });
}

SubOperator Hyperelasticity::pressure_jacobian(const Patch& faces, int points) {
  return with_dimension<2>(dofs_->components(), [&](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    return tangent_part<kernels::PressureTangent<dim>, kernels::FollowerData<dim>>("the pressure's Jacobian", faces,
                                                                                   *dofs_, points, Data::current);
  });
}

}  // namespace lobatto
