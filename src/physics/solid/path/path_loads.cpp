#include "physics/solid/path/path_loads.h"

#include <algorithm>
#include <cmath>

#include "operators/vector_updates.h"
#include "physics/solid/connections/tightening.h"
#include "physics/solid/path/translation.h"

namespace lobatto {

PathLoads::PathLoads(const SolidModel& model, DiscreteSolid& solid, bool is_finite_strain)
    : model_(&model),
      solid_(&solid),
      is_finite_strain_(is_finite_strain),
      loading_(make_loading()),
      supports_change_(std::ranges::any_of(
          model.supports, [](const Support& support) { return support.value.depends_on(kernels::variable_time); })),
      has_moving_supports_(
          supports_change_ ||
          !given_displacements(solid.restraints, model.dimension()).is_zero(model.mesh->communicator)) {}

Operator<double> PathLoads::make_loading() const {
  const auto form_of = is_finite_strain_ ? &SolidForms::dead_load : &SolidForms::applied_load;
  return Operator<double>((solid_->forms.*form_of)(solid_->dofs, solid_->points), Usage::once);
}

void PathLoads::translate(const Point& translation) {
  translation_ = translation;
  load_time_.reset();
}

void PathLoads::set_level(const LoadLevel& level) {
  level_ = level;
  solid_->forms.set_time(level.time);
  if (solid_->linear_pressure) solid_->linear_pressure->set_time(level.time);
}

const Array<double>& PathLoads::full_load() {
  if (load_time_ && (*load_time_ == level_.time || !solid_->forms.has_changing_loads())) return load_;
  load_time_ = level_.time;
  Dofs& dofs = *solid_->dofs;
  if (load_.size() == 0) load_ = dofs.zeros<double>();
  if (solid_->forms.has_changing_bearings()) loading_ = make_loading();
  loading_.apply_to_all_rows({}, load_);
  if (translation_ != Point{})
    if (const Form springs = solid_->forms.springs(solid_->dofs, solid_->points); !springs.parts.empty()) {
      Array<double> forces(dofs.device(), dofs.size());
      Operator<double>(springs, Usage::once).apply_to_all_rows(uniform_displacement(*solid_, translation_), forces);
      add_multiple(load_, -1, forces);
    }
  load_norm_ = std::sqrt(dofs.dot(load_, load_));
  return load_;
}

void PathLoads::subtract_from(Array<double>& r) {
  add_multiple(r, -level_.factor, full_load());
  if (tightening_ != 0)
    tightening_loads(*model_, restraints(), -tightening_ * solid_->forms.scale()).add_to(*solid_->dofs, r);
}

double PathLoads::norm() {
  full_load();
  return level_.factor * load_norm_;
}

Array<double> PathLoads::given_at(double time) const {
  const Dofs& dofs = *solid_->dofs;
  if (!supports_change_) return given_displacements(solid_->restraints, dofs.components()).dense(dofs);
  return given_displacements(restrain_nodes(*model_, *solid_->space, time), dofs.components()).dense(dofs);
}

Array<double> PathLoads::shift(const LoadLevel& from, const LoadLevel& to) const {
  const Dofs& dofs = *solid_->dofs;
  if (!has_moving_supports_ || (!supports_change_ && from.factor == to.factor)) return dofs.zeros<double>();
  Array<double> shift = given_at(to.time);
  if (supports_change_) {
    blend(shift, -from.factor, given_at(from.time), to.factor);
    return shift;
  }
  const Array<double> carried = uniform_displacement(*solid_, translation_);
  Array<double> constrained(dofs.device(), dofs.size());
  constrained.copy_from(carried);
  dofs.zero_fixed(constrained);
  blend(constrained, 1, carried, -1);
  add_multiple(shift, -1, constrained);
  rescale(shift, to.factor - from.factor);
  return shift;
}

}  // namespace lobatto
