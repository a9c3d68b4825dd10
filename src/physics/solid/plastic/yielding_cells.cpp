#include "physics/solid/plastic/yielding_cells.h"

#include <limits>
#include <utility>

#include "kernels/laws/plasticity.h"
#include "physics/solid/laws/strain_kinds.h"

namespace lobatto {
namespace {

PointArray numbers_on(const Patch& patch, const HistoryRule& rule, int besides_tensor) {
  return {patch.backend(), patch.cells()->size(), rule.rule, kernels::tensor_size(patch.dimension()) + besides_tensor};
}

/// A preconditioner keeps this share of the softening along the flow. Without any stiffness there, its smoothers and
/// coarse levels could be singular.
constexpr double preconditioned_softening = 0.95;

}  // namespace

YieldingCells::YieldingCells(Patch patch, const Dofs& dofs, const Settings& settings)
    : patch_(std::move(patch)),
      rule_(history_rule(cells(), dofs.space().degree, settings.quadrature)),
      plane_stress_(settings.plane_stress),
      history_(numbers_on(patch_, rule_, kernels::history_scalars)),
      next_history_(numbers_on(patch_, rule_, kernels::history_scalars)),
      stress_(numbers_on(patch_, rule_, 0)),
      tangent_(numbers_on(patch_, rule_, kernels::tangent_normal)),
      frozen_tangent_(numbers_on(patch_, rule_, kernels::tangent_normal)),
      projection_(dofs.backend(), cells(), rule_, dofs.space().degree, settings.scale),
      volume_(projection_.new_field()),
      pressure_(projection_.new_field()) {
  const Binding u = active_field(dofs, cells(), rule_.rule);
  with_strains_of(*cells().mesh, [&](auto dim, auto has_hoop) {
    make_forces<decltype(dim)::value, decltype(has_hoop)::value>(u, dofs, settings.scale);
    make_jacobian<decltype(dim)::value, decltype(has_hoop)::value>(u, dofs);
  });
}

template <int dim, bool has_hoop>
void YieldingCells::make_forces(const Binding& u, const Dofs& dofs, double scale) {
  Backend& backend = patch_.backend();
  const Rule& rule = rule_.rule;
  const auto name = [&](const char* what) { return term_name(what, patch_, dofs); };
  geometry_ = stored(data_from_term(backend, patch_.evaluating<kernels::PlasticGeometry<dim, has_hoop>>(
                                                 name("the geometry of yielding"), rule, scale)));
  const auto add_pass = [&](SubOperator part, std::initializer_list<Binding> inputs, std::vector<Binding> outputs) {
    const auto active = static_cast<int>(part.inputs.size());
    part.inputs.insert(part.inputs.end(), inputs);
    part.outputs = std::move(outputs);
    force_passes_.push_back({BoundTerm<double>(backend, std::move(part), Usage::once), active});
  };
  if (!plane_stress_)
    add_pass(patch_.evaluating<kernels::VolumeMoments<dim, has_hoop>>(name("the volume strain"), rule, scale), {u},
             {volume_});
  add_pass(patch_.evaluating<kernels::PlasticStep<dim, has_hoop>>(name("the plastic step"), rule, scale),
           {u, history_.binding(), volume_},
           {pressure_, next_history_.binding(), stress_.binding(), tangent_.binding()});
  forces_ = {name("the forces of yielding"),
             patch_.cells(),
             rule,
             handle_of(kernels::PlasticForces<dim, has_hoop>{}),
             {u, geometry_, tangent_.binding(), stress_.binding(), pressure_},
             {u, stress_.binding()}};
  forces_.first_pass = running(force_passes_);
}

template <int dim, bool has_hoop>
void YieldingCells::make_jacobian(const Binding& u, const Dofs& dofs) {
  jacobian_ = {term_name("the plastic Jacobian", patch_, dofs),
               patch_.cells(),
               rule_.rule,
               {},
               {u, geometry_, tangent_.binding()},
               {u}};
  // With the projection, its diagonal is still taken to be that of this law.
  jacobian_.set_linear_law(kernels::PointwisePlasticTangent<dim, has_hoop>{.restores_bulk = plane_stress_ ? 0.0 : 1});
  if (plane_stress_) return;
  const auto add_pass = [&](const char* what, LawHandle law, const Binding& output) {
    SubOperator part{
        term_name(what, patch_, dofs), patch_.cells(), rule_.rule, std::move(law), jacobian_.inputs, {output}};
    jacobian_passes_.push_back({BoundTerm<double>(patch_.backend(), std::move(part), Usage::repeated)});
    jacobian_.inputs.push_back(output);
  };
  add_pass("the Jacobian's volume strain", handle_of(kernels::TangentVolumeMoments<dim, has_hoop>{}), volume_);
  add_pass("the Jacobian's pressure", handle_of(kernels::TangentPressureMoments<dim, has_hoop>{}), pressure_);
  jacobian_.law = handle_of(kernels::ProjectedPlasticTangent<dim, has_hoop>{});
  jacobian_.first_pass = running(jacobian_passes_);
}

FirstPass YieldingCells::running(std::vector<Pass>& passes) {
  return [this, &passes](const TermArguments& last) {
    for (const auto& [term, active_input] : passes) {
      TermArguments arguments = term.arguments(nullptr, nullptr, 0);
      arguments.first_cell = last.first_cell;
      arguments.end_cell = last.end_cell;
      arguments.inputs[active_input] = last.inputs[0];
      arguments.outputs[0].exclusive_count = std::numeric_limits<int>::max();
      term.term().apply(arguments);
      if (!plane_stress_)
        projection_.solve(static_cast<double*>(arguments.outputs[0].data), last.first_cell, last.end_cell);
    }
  };
}

void YieldingCells::prepare() {
  for (std::vector<Pass>* passes : {&force_passes_, &jacobian_passes_})
    for (Pass& pass : *passes) pass.term.prepare();
}

SubOperator YieldingCells::approximation(const Dofs& level) const {
  const Binding u = active_field(level, cells(), rule_.rule);
  SubOperator part{term_name("the plastic tangent", patch_, level),
                   patch_.cells(),
                   rule_.rule,
                   {},
                   {u, geometry_, frozen_tangent_.snapshot()},
                   {u}};
  with_strains_of(*cells().mesh, [&](auto dim, auto has_hoop) {
    part.set_linear_law(kernels::PointwisePlasticTangent<decltype(dim)::value, decltype(has_hoop)::value>{
        .restores_bulk = plane_stress_ ? 0.0 : 1, .softens = preconditioned_softening});
  });
  return part;
}

}  // namespace lobatto
