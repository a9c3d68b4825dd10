#include "physics/solid/loaded_solid.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/laws/follower_pressure.h"
#include "kernels/laws/orthotropy.h"
#include "mesh/geometry/geometry.h"
#include "mesh/geometry/vectors.h"
#include "operators/bound_term.h"
#include "physics/solid/fields.h"
#include "physics/solid/laws/strain_kinds.h"
#include "physics/solid/stress_stiffness.h"

namespace lobatto {
namespace {

/// The stiffness of a pressure or of a spin is that of hyperelasticity, taken at the undeformed body.
class LoadedSolid final : public LoadedState {
 public:
  LoadedSolid(const SolidModel& model, const DiscreteSolid& solid, Solution state)
      : model_(&model),
        solid_(&solid),
        state_(std::move(state)),
        fields_(solid_fields(model, hookes_law(model), nullptr)),
        full_load_(solid.dofs->device(), std::array{kernels::Loading{.factor = 1}}) {
    for (int block = 0; block < std::ssize(model.mesh->blocks); ++block)
      blocks_.push_back(std::make_shared<const CellSet>(select_cells(*model.mesh, block)));
  }

  Form stiffness(const std::shared_ptr<Dofs>& dofs, double factor) const override {
    const int degree = dofs->space().degree;
    const bool is_finest = degree == solid_->space->degree;
    const int points = is_finest ? solid_->points : std::min(solid_->points, degree + 2);
    const double scale = factor * solid_->forms.scale();
    Form form{dofs, dofs, {}};
    for (const auto& cells : blocks_)
      form.parts.push_back(
          stress_stiffness_part(field("stress"), state_, cells, *dofs, gauss_rule(cells->shape, points), scale));
    for (const Patch& faces : solid_->forms.pressures())
      form.parts.push_back(pressure_part(faces, *dofs, points, scale, /*is_symmetric=*/true));
    if (const std::optional<Spin>& spin = model_->spin)
      for (SubOperator& part : solid_->forms.mass(dofs, points, scale * spin->rate * spin->rate).parts)
        form.parts.push_back(spin_softening(std::move(part), spin->axis));
    return form;
  }

  Form skew_stiffness() const override {
    const double scale = solid_->forms.scale();
    Form form{solid_->dofs, solid_->dofs, {}};
    for (const Patch& faces : solid_->forms.pressures())
      for (const bool is_symmetric : {false, true})
        form.parts.push_back(
            pressure_part(faces, *solid_->dofs, solid_->points, is_symmetric ? -scale : scale, is_symmetric));
    return form;
  }

  // At this strain the stresses are near the shear modulus, and any compressed spot has modes as fine as the mesh.
  // A rigid motion leaves strains that are only the solver's error, so the displacement sets a limit too.
  double largest_factor() const override {
    constexpr double largest_strain = 0.3;
    double peak = 0;
    for (const double value : state_.values) peak = std::max(peak, std::abs(value));
    const BoundingBox box = bounding_box(*model_->mesh);
    const double travel = model_->mesh->communicator.max(peak) / length_of(difference(box.upper, box.lower));
    return largest_strain / std::max(typical_strain(*model_, field("stress"), field("strain"), state_), 1e-3 * travel);
  }

 private:
  const Field& field(const char* name) const { return find_field(fields_, {name, {}}); }

  SubOperator spin_softening(SubOperator mass, const Point& axis) const {
    mass.name = "the spin softening of the " + mass.name;
    with_dimension<2>(model_->dimension(), [&](auto dim) {
      mass.set_linear_law(kernels::SpinSoftening<decltype(dim)::value>{full_load_.data(), {axis[0], axis[1], axis[2]}});
    });
    return mass;
  }

  SubOperator pressure_part(const Patch& faces, const Dofs& dofs, int points, double scale, bool is_symmetric) const {
    const Rule rule = gauss_rule(faces.cells()->shape, points);
    const Binding u = active_field(dofs, *faces.cells(), rule);
    SubOperator part{term_name("the turning of the pressure", faces, dofs), faces.cells(), rule, {}, {u}, {u}};
    with_strains_of(*model_->mesh, [&](auto dimension, auto hoop) {
      constexpr int dim = decltype(dimension)::value;
      constexpr bool has_hoop = decltype(hoop)::value;
      using Tangent = std::conditional_t<has_hoop, kernels::AxisymmetricPressureTangent, kernels::PressureTangent<dim>>;
      is_symmetric ? part.set_linear_law(kernels::SymmetricPart<Tangent>{}) : part.set_linear_law(Tangent{});

      std::conditional_t<has_hoop, kernels::AxisymmetricFollowerData, kernels::FollowerData<dim>> law{};
      law.table = faces.table();
      law.scale = scale;
      law.loading = full_load_.data();
      SubOperator source = faces.bind("the data of " + part.name, rule, handle_of(law));
      source.inputs.emplace_back(u).data =
          data_from_host(dofs.backend(), [size = dofs.size()] { return std::vector<double>(size); });
      part.inputs.push_back(stored(data_from_term(dofs.backend(), std::move(source))));
    });
    return part;
  }

  const SolidModel* model_;
  const DiscreteSolid* solid_;
  Solution state_;
  std::vector<Field> fields_;
  Array<kernels::Loading> full_load_;
  std::vector<std::shared_ptr<const CellSet>> blocks_;
};

}  // namespace

std::unique_ptr<LoadedState> make_loaded_solid(const SolidModel& model, const DiscreteSolid& solid, Solution state) {
  return std::make_unique<LoadedSolid>(model, solid, std::move(state));
}

SolidModel without_loads(SolidModel model) {
  const auto clear = [](Expression& value) { value = Expression(0, value.place(), value.key()); };
  for (SolidMaterial& material : model.materials) {
    clear(material.expansion);
    for (int axis = 0; axis < 3 && !material.orthotropy.empty(); ++axis)
      clear(material.orthotropy[kernels::orthotropic_expansion + axis]);
  }
  for (SurfaceLoad& load : model.loads) {
    std::ranges::for_each(load.traction, clear);
    clear(load.pressure);
  }
  for (Support& support : model.supports) clear(support.value);
  return model;
}

}  // namespace lobatto
