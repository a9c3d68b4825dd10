#include "physics/solid/hyper/body.h"

#include <utility>

#include "operators/links.h"
#include "physics/solid/mixed/saddle_point.h"

namespace lobatto {
namespace {

class HyperelasticBody final : public InternalForces {
 public:
  HyperelasticBody(const HyperelasticModel& model, const DiscreteSolid& solid)
      : solid_(&solid),
        body_(solid.dofs, model.materials, model.solid.material_of, model.solid.plane_stress, solid.forms.scale(),
              solid.mixed.get()),
        spin_(spin_parts(model.solid)),
        pressure_blocks_(solid.mixed
                             ? std::optional(body_.pressure_blocks(solid.points, Hyperelasticity::Data::current))
                             : std::nullopt),
        forces_(force_form(), Usage::once) {}

  Traits traits() const override {
    return {.is_symmetric = solid_->forms.pressures().empty(), .is_finite_strain = true, .ignores_translation = true};
  }

  void set_level(const LoadLevel& level) override {
    body_.set_load_factor(level.factor);
    body_.set_time(level.time);
  }

  void forces(const Array<double>& u, Array<double>& r) override { forces_.apply_to_all_rows(u, r); }

  std::vector<SubOperator> jacobian() override {
    symmetric_ = body_.jacobian(*solid_->dofs, solid_->points, Hyperelasticity::Data::current);
    if (pressure_blocks_)
      for (SubOperator& part : pressure_blocks_->parts()) symmetric_.push_back(std::move(part));
    symmetric_.insert(symmetric_.end(), spin_.jacobian.begin(), spin_.jacobian.end());
    std::vector<SubOperator> parts = symmetric_;
    for (const Patch& faces : solid_->forms.pressures())
      for (const SubOperator& part : body_.pressure_jacobian(faces, solid_->points)) {
        parts.push_back(part);
        symmetric_.push_back(body_.symmetric_part(part));
      }
    return parts;
  }

  std::vector<SubOperator> symmetric_jacobian() override { return symmetric_; }
  const PressureBlocks* pressure_blocks() const override { return pressure_blocks_ ? &*pressure_blocks_ : nullptr; }

  bool linearize(const Array<double>& u) override {
    body_.linearize(u);
    return true;
  }

  // This leaves out the pressures' part of the Jacobian, which is small and not symmetric, and the spin's, which is
  // negative.
  std::vector<SubOperator> approximation(const std::shared_ptr<Dofs>& level, int points) override {
    if (level == solid_->displacements || level->space().degree == 1)
      level->set_deformation([this, space = &level->space()] { return body_.frozen_displacement(*space); });
    return body_.jacobian(*level, points, Hyperelasticity::Data::frozen);
  }

  void freeze() override { body_.freeze(); }

  bool relax() override {
    if (body_.is_relaxed()) return false;
    body_.relax();
    return true;
  }

  void adjust(LinearSystem& system) override {
    system.definite = false;
    if (!pressure_blocks_) return;
    const int points = solid_->forms.level_points(solid_->mixed->pressures()->space().degree, solid_->points);
    solve_as_saddle_point(system, *pressure_blocks_, body_.pressure_blocks(points, Hyperelasticity::Data::frozen));
  }

  // "frozen displacement" is the state that the preconditioner was set up for.
  void declare(State& state) const override { solid_->declare(state, "frozen displacement"); }

  void save(State& state) const override {
    state.numbers["frozen load factor"] = body_.frozen_load_factor();
    state.numbers["is relaxed"] = body_.is_relaxed() ? 1 : 0;
    solid_->save(state, "frozen displacement", body_.frozen_unknowns());
  }

  void restore(State& state) override {
    body_.set_load_factor(state.number("frozen load factor"));
    Array<double> frozen = solid_->restored(state, "frozen displacement");
    values_to_unknowns(*solid_->dofs, frozen);
    body_.linearize(frozen);
    body_.freeze();
    if (state.number("is relaxed") != 0) body_.relax();
  }

 private:
  Hyperelasticity::SpinParts spin_parts(const SolidModel& model) const {
    if (!model.spin) return {};
    const double factor = solid_->forms.scale() * model.spin->rate * model.spin->rate;
    return body_.spin_parts(solid_->forms.mass(solid_->dofs, solid_->points, factor), model.spin->axis);
  }

  Form force_form() const {
    Form form{solid_->dofs, solid_->dofs, spin_.forces};
    for (SubOperator& part : body_.forces(solid_->points)) form.parts.push_back(std::move(part));
    if (pressure_blocks_)
      for (SubOperator& part : pressure_blocks_->stabilisation()) form.parts.push_back(std::move(part));
    for (const Patch& faces : solid_->forms.pressures())
      for (SubOperator& part : body_.pressure_forces(faces, solid_->points)) form.parts.push_back(std::move(part));
    return form;
  }

  const DiscreteSolid* solid_;
  Hyperelasticity body_;
  Hyperelasticity::SpinParts spin_;
  std::optional<PressureBlocks> pressure_blocks_;
  Operator<double> forces_;
  std::vector<SubOperator> symmetric_;
};

}  // namespace

std::unique_ptr<InternalForces> make_hyperelastic_body(const HyperelasticModel& model, const DiscreteSolid& solid) {
  return std::make_unique<HyperelasticBody>(model, solid);
}

}  // namespace lobatto
