#include "physics/solid/path/elastic_body.h"

#include <utility>

#include "operators/vector_updates.h"

namespace lobatto {
namespace {

class ElasticBody final : public InternalForces {
 public:
  explicit ElasticBody(const DiscreteSolid& solid)
      : forms_(&solid.forms),
        form_{solid.dofs, solid.dofs, solid.forms.elasticity(*solid.dofs, solid.points)},
        stiffness_(form_) {
    const Form thermal = solid.forms.thermal_load(solid.dofs, solid.points);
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

 private:
  void follow_moduli() {
    if (!forms_->has_changing_moduli() || std::exchange(moduli_time_, level_.time) == level_.time) return;
    stiffness_.prepare();
    for (const SubOperator& part : form_.parts)
      for (const Binding& input : part.inputs)
        if (input.data) input.data->refresh();
    has_changed_ = true;
  }

  const SolidForms* forms_;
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
