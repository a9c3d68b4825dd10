#include "physics/solid/physics.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "model/binding/bad_numbers.h"
#include "model/case/spectral.h"
#include "model/model.h"
#include "physics/solid/combinations.h"
#include "physics/solid/contact/forces.h"
#include "physics/solid/contact/held_bodies.h"
#include "physics/solid/contact/reports.h"
#include "physics/solid/elastic.h"
#include "physics/solid/hyper/body.h"
#include "physics/solid/keys.h"
#include "physics/solid/loaded_solid.h"
#include "physics/solid/path/elastic_body.h"
#include "physics/solid/path/load_path.h"
#include "physics/solid/plastic/body.h"
#include "physics/solid/plastic/material.h"
#include "physics/solid/plastic/response.h"
#include "physics/solid/reports.h"
#include "physics/solid/restraints.h"
#include "physics/solid/spectral.h"

namespace lobatto {
namespace {

Needs solid_needs(const SolidCase& input, const SolidModel& model) {
  Needs needs{model.material_of, {}, {}};
  bool has_orthotropy = false;
  for (const SolidMaterial& material : model.materials) {
    has_orthotropy = has_orthotropy || !material.orthotropy.empty();
    // An orthotropic material counts as stored at every point, which it is unless its cells are affine.
    needs.material_varies.push_back(!material.young.is_constant() || !material.poisson.is_constant() ||
                                    !material.orthotropy.empty());
  }
  MemoryNeeds& memory = needs.memory;
  memory.components = model.dimension();
  memory.smoother = plan_smoother(*model.mesh, nullptr, input.degree.value, input.solver.smoother);
  memory.smoothing_effort = model.smoothing_step_factor;
  memory.point_numbers = model.dimension() * model.dimension() + (model.is_axisymmetric() ? 2 : 1);
  if (has_orthotropy) memory.point_numbers += model.dimension() == 3 ? 20 : model.is_axisymmetric() ? 9 : 5;
  memory.hierarchy_on_cpu = {.entry = 6, .row = 240};
  memory.set_up_on_cpu = {.entry = 23, .row = 500};
  const double modes_squared = model.dimension() == 3 ? 36 : 9;  // a coarse block couples two nodes' rigid motions
  memory.hierarchy_on_gpu = {.entry = 2, .row = 19 * modes_squared};
  memory.set_up_on_gpu = {.entry = 9, .row = 39 * modes_squared};
  memory.operator_points = model.points.count_in_operator();
  memory.load_points = model.points.count_of_loads_alone();
  return needs;
}

/// The rates at three instants, a stage's known and trial vectors, and the mass.
void add_needs_of_inertia(const Case& input, MemoryNeeds& memory) {
  if (input.analysis != Analysis::transient) return;
  memory.extra_vectors = std::max(memory.extra_vectors, 5.0) + 11;
  memory.checking_vectors = 0;
  memory.extra_numbers += 1.5;
  memory.has_own_finest_level = true;
}

void check_solid_values(const SolidModel& model, int points) {
  restrain_nodes(model, *solid_space(model, 1));
  check_coefficients(model, points);
}

/// The normals are those of the undeformed faces, so a node that slid far would leave a curved surface.
void refuse_curved_sliding(const SolidModel& model) {
  for (const Support& support : model.supports)
    if (support.surface)
      throw input_error(support.value.place(), "a hyperelastic body cannot slide on curved faces",
                        "Use `physics: elasticity`. A body of revolution can slide along a cylinder or a cone with "
                        "`plane: axisymmetric`.");
}

class BoundElasticity final : public Model {
 public:
  BoundElasticity(const Case& input, const Mesh& mesh)
      : input_(solid_case_of(input, Kinematics::small_strain)), model_(bind_solid_model(input_, mesh)) {
    const bool has_static_state = input.study.has_loads && !input.study.is_among({"harmonic", "transient"});
    if (has_static_state) require_held(input_, model_);
    if (has_static_state && finds_modes(input.analysis)) {
      refuse_unbuilt_loaded_modes(input_, model_);
      unloaded_ = without_loads(model_);
    }
  }

  Observables observables() const override {
    const SolidModel& model = unloaded_ ? *unloaded_ : model_;
    const SolidLaw law = has_plasticity(model) ? plastic_law(model) : hookes_law(model);
    return with_contact(solid_observables(input_, model, law), input_, *model.mesh);
  }

  std::vector<CellMatrix> cell_matrices() const override {
    // A hoop strain is made from values, as a mass is.
    if (has_mass() || model_.is_axisymmetric()) return {CellMatrix::elasticity, CellMatrix::mass};
    return {CellMatrix::elasticity};
  }

  void check_values(int points) const override { check_solid_values(model_, points); }

  Needs needs() const override {
    Needs needs = solid_needs(input_, model_);
    if (has_mass() && !input_.has_steps) needs.memory.extra_numbers = 1;
    if (unloaded_) needs.memory.extra_numbers += 2 * kernels::symmetric_size(model_.dimension());
    if (has_plasticity(model_)) add_plastic_needs(model_, needs.memory);
    add_needs_of_inertia(input_, needs.memory);
    add_needs_of_pressures(input_, model_, needs.memory);
    add_contact_needs(input_, needs.memory);
    return needs;
  }

  AnySystem discretize(Backend& backend) const override {
    if (input_.analysis == Analysis::buckling) return make_solid_buckling(input_, model_, backend);
    if (input_.analysis == Analysis::harmonic) return make_driven_solid(input_, model_, backend);
    if (has_prestress(input_)) return make_prestressed_modes(input_, model_, backend);
    const auto solid = [&] { return std::make_shared<DiscreteSolid>(input_, model_, backend); };
    if (is_modal()) return make_solid_modes(input_, model_, solid());
    if (!input_.has_steps) return make_elastic_statics(input_, model_, solid());
    return make_load_path(input_, model_,
                          {std::bind_front(&BoundElasticity::terms, this), [this] { explain_bad_numbers(); }}, backend);
  }

 private:
  bool is_modal() const { return input_.analysis == Analysis::modal; }
  bool has_mass() const { return input_.study.is_among({"modal", "harmonic", "transient"}); }

  InternalForcesList terms(DiscreteSolid& solid) const {
    InternalForcesList all;
    if (has_plasticity(model_)) all.push_back(make_plastic_body(model_, solid));
    if (!std::ranges::all_of(model_.materials, &may_yield)) all.push_back(make_elastic_body(solid));
    add_contact_forces(input_, model_, solid, all);
    return all;
  }

  void explain_bad_numbers() const {
    throw_bad_coefficient(input_, "the moduli, the loads", [this](int points) { check_coefficients(model_, points); });
  }

  SolidCase input_;
  SolidModel model_;
  std::optional<SolidModel> unloaded_;  ///< for the modes of a loaded body
};

class BoundHyperelasticity final : public Model {
 public:
  BoundHyperelasticity(const Case& input, const Mesh& mesh)
      : input_(solid_case_of(input, Kinematics::finite_strain)), model_(bind_hyperelastic_model(input_, mesh)) {
    refuse_curved_sliding(model_.solid);
    if (input.analysis != Analysis::transient) require_held(input_, model_.solid);
  }

  Observables observables() const override {
    return with_contact(solid_observables(input_, model_.solid, hyperelastic_law(model_)), input_, *model_.solid.mesh);
  }

  std::vector<CellMatrix> cell_matrices() const override {
    if (model_.solid.is_axisymmetric() || input_.analysis == Analysis::transient)
      return {CellMatrix::elasticity, CellMatrix::mass};
    return {CellMatrix::elasticity};
  }

  void check_values(int points) const override {
    check_strain_energies(input_, model_, points);
    check_solid_values(model_.solid, points);
  }

  Needs needs() const override {
    Needs needs = solid_needs(input_, model_.solid);
    MemoryNeeds& memory = needs.memory;
    memory.is_symmetric = std::none_of(input_.boundaries.begin(), input_.boundaries.end(),
                                       [](const SolidBoundaryEntry& entry) { return entry.pressure.has_value(); });
    memory.point_numbers = model_.solid.dimension() == 3 ? 17 : model_.solid.is_axisymmetric() ? 15 : 10;
    if (model_.solid.spin) ++memory.point_numbers;
    memory.stores_all_cells = memory.has_own_finest_level = true;
    memory.extra_vectors = 8.1;
    memory.checking_vectors = 6;  // for the tests of each step's stability and path
    add_needs_of_inertia(input_, memory);
    add_needs_of_pressures(input_, model_.solid, memory);
    add_contact_needs(input_, memory);
    return needs;
  }

  AnySystem discretize(Backend& backend) const override {
    const auto terms = [this](DiscreteSolid& solid) {
      InternalForcesList all;
      all.push_back(make_hyperelastic_body(model_, solid));
      add_contact_forces(input_, model_.solid, solid, all);
      return all;
    };
    return make_load_path(input_, model_.solid, {terms, [this] { throw_bad_hyperelastic_coefficient(input_, model_); }},
                          backend);
  }

 private:
  SolidCase input_;
  HyperelasticModel model_;
};

void check_case(const Case& input, Kinematics kinematics) {
  refuse_unbuilt_combinations(solid_case_of(input, kinematics), kinematics);
}

std::vector<std::string> tensor_field_names(const std::string& name) {
  return {name, name + "_xx", name + "_yy", name + "_zz", name + "_xy", name + "_yz", name + "_xz"};
}

std::vector<std::string> solid_field_names() {
  return field_list({vector_field_names("displacement"),
                     tensor_field_names("stress"),
                     tensor_field_names("strain"),
                     {"von_mises", "tresca", "principal_1", "principal_2", "principal_3", "contact_pressure"},
                     vector_field_names("velocity"),
                     vector_field_names("acceleration"),
                     {"kinetic_energy"}});
}

}  // namespace

Physics elasticity_physics() {
  return {.name = "elasticity",
          .analyses = {Analysis::steady, Analysis::modal, Analysis::buckling, Analysis::harmonic, Analysis::quasistatic,
                       Analysis::transient},
          .keys = solid_keys(),
          .fields = field_list({solid_field_names(), {"plastic_strain"}}),
          .default_fields = {"displacement", "stress", "von_mises"},
          .bind = bind_as<BoundElasticity>,
          .check = [](const Case& input) { check_case(input, Kinematics::small_strain); },
          .has_material_temperature = true,
          .has_load_steps = has_yield_or_contact};
}

Physics hyperelasticity_physics() {
  return {.name = "hyperelasticity",
          .analyses = {Analysis::steady, Analysis::quasistatic, Analysis::transient},
          .keys = solid_keys(),
          .fields = solid_field_names(),
          .default_fields = {"displacement", "stress", "von_mises"},
          .bind = bind_as<BoundHyperelasticity>,
          .check = [](const Case& input) { check_case(input, Kinematics::finite_strain); },
          .has_material_temperature = true,
          .has_load_steps = [](const Value&) { return true; }};
}

}  // namespace lobatto
