#include "physics/solid/path/elastic_body.h"

#include <utility>

#include "operators/vector_updates.h"
#include "physics/solid/mixed/linear_system.h"
#include "physics/solid/mixed/saddle_point.h"

namespace lobatto {
namespace {

class ElasticBody final : public InternalForces {
 public:
  explicit ElasticBody(const DiscreteSolid& solid)
      : solid_(&solid),
        forms_(&solid.forms),
        pressures_(solid.mixed ? std::optional(solid.linear_pressure->blocks(*solid.mixed, solid.points))
                               : std::nullopt),
        form_(stiffness_form()),
        stiffness_(form_) {
    Form thermal = solid.forms.thermal_load(solid.dofs, solid.points);
    for (SubOperator& part : thermal_dilatation(solid)) thermal.parts.push_back(std::move(part));
    if (!thermal.parts.empty()) expansion_.emplace(thermal, Usage::once);
  }

  Traits traits() const override { return {.is_linear = true, .ignores_translation = true}; }
  void set_level(const LoadLevel& level) override { level_ = level; }

  void forces(const Array<double>& u, Array<double>& r) override {
    follow_moduli();
    stiffness_.apply_to_all_rows(u, r);
    if (!expansion_) return;
    if (thermal_load_.size() == 0) thermal_load_ = form_.test->zeros<double>();
    if (std::exchange(thermal_time_, level_.time) != level_.time) expansion_->apply_to_all_rows({}, thermal_load_);
    add_multiple(r, -level_.factor, thermal_load_);
  }

  std::vector<SubOperator> jacobian() override { return form_.parts; }

  // The equations are linear, so their Jacobian must be that of the last forces().
  bool linearize(const Array<double>& /*u*/) override { return std::exchange(has_changed_, false); }

  std::vector<SubOperator> approximation(const std::shared_ptr<Dofs>& level, int points) override {
    return forms_->elasticity(*level, points);
  }

  void adjust(LinearSystem& system) override {
    if (pressures_) solve_as_saddle_point(system, *pressures_, approximate_pressure_blocks(*solid_));
  }

 private:
  Form stiffness_form() const {
    Form form{solid_->dofs, solid_->dofs, forms_->elasticity(*solid_->dofs, solid_->points)};
    if (pressures_)
      for (SubOperator& part : pressures_->parts()) form.parts.push_back(std::move(part));
    return form;
  }

  void follow_moduli() {
    if (!forms_->has_changing_moduli() || std::exchange(moduli_time_, level_.time) == level_.time) return;
    stiffness_.prepare();
    for (const SubOperator& part : form_.parts)
      for (const Binding& input : part.inputs)
        if (input.data) input.data->refresh();
    has_changed_ = true;
  }

  const DiscreteSolid* solid_;
  const SolidForms* forms_;
  std::optional<PressureBlocks> pressures_;
  Form form_;
  Operator<double> stiffness_;
  std::optional<Operator<double>> expansion_;
  Array<double> thermal_load_;
  LoadLevel level_;
  double thermal_time_ = -1, moduli_time_ = -1;  ///< of what has been computed
  bool has_changed_ = false;
};

}  // namespace

std::unique_ptr<InternalForces> make_elastic_body(const DiscreteSolid& solid) {
  return std::make_unique<ElasticBody>(solid);
}

}  // namespace lobatto
