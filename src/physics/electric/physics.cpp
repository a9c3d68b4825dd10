#include "physics/electric/physics.h"

#include <fmt/core.h>

#include <vector>

#include "model/interfaces/tied_model.h"
#include "physics/electric/observables.h"
#include "physics/electric/problem.h"

namespace lobatto {
namespace {

template <Medium medium>
class BoundElectric final : public TiedModel {
 public:
  BoundElectric(const Case& input, const Mesh& mesh) : model_(electric_case_of(input, medium), mesh) {}

  const Ties* ties() const override { return model_.circuit.ties.get(); }
  Observables observables() const override { return electric_observables(model_); }
  std::vector<CellMatrix> cell_matrices() const override { return {CellMatrix::diffusion}; }
  void check_values(int points) const override { model_.check_coefficients(points); }

  Needs needs() const override {
    const Circuit& circuit = model_.circuit;
    Needs needs = diffusion_needs(model_.input, *circuit.mesh, circuit.material_of, model_.tensors);
    needs.seams = circuit.seams();
    if (!circuit.contacts.empty() || circuit.has_resistive_ties()) needs.memory.has_own_finest_level = true;
    // The solution, its remainder and a correction wait on the host while the terminals' solves run.
    if (!circuit.terminals.empty() || !model_.matrices.empty()) needs.memory.checking_vectors = 3;
    return needs;
  }

  AnySystem discretize(Backend& backend) const override { return make_electric_problem(model_, backend); }

 private:
  ElectricModel model_;
};

using namespace schema;

KeyRule voltage_key() { return expression().loading().as("voltage", "A fixed voltage."); }

KeyRule terminal_key(const char* key, const char* meaning) {
  return expression()
      .uniform()
      .loading()
      .as(key, meaning)
      .advising(
          "Give the total as a number. The terminal is at one voltage, and that decides how the total is spread.");
}

KeyRule floating_key() {
  return boolean().as("floating", "The groups are one conductor, at one voltage, that is connected to nothing else.");
}

KeyRule matrix_key(const char* key) {
  return groups().as(key, fmt::format("The {} matrix of these conductors. Other fixed voltages are ground.", key));
}

PhysicsKeys electric_keys() {
  return {
      .top_level = record({plane_key()}),
      .material = record({
          tensor_key(expression())
              .as("electrical_conductivity", "sigma: a scalar, a diagonal, or a symmetric positive definite matrix.")
              .required(),
      }),
      .boundary = record({
                             voltage_key(),
                             terminal_key("current", "The current that enters in all. The groups are at one voltage."),
                             floating_key(),
                             expression().above(0).as("resistance",
                                                      "On inner faces: the jump in voltage over the current density."),
                         })
                      .with_at_most_one_of({"voltage", "current", "floating"}),
      .report = record({groups().as("current", "The current that leaves the body through these groups."),
                        matrix_key("conductance")}),
  };
}

PhysicsKeys electrostatic_keys() {
  return {
      .top_level = record({plane_key()}),
      .material = record({
          tensor_key(expression())
              .as("permittivity", "The absolute eps: a scalar, a diagonal, or a symmetric positive definite matrix.")
              .required(),
          expression().loading().as("charge_density", "The free charge per volume.").by_default("0"),
      }),
      .boundary = record({voltage_key(), terminal_key("charge", "The charge in all. The groups are at one voltage."),
                          floating_key()})
                      .with_at_most_one_of({"voltage", "charge", "floating"}),
      .report = record({groups().as("charge", "The charge on these conductors."), matrix_key("capacitance"),
                        energy_report_key("Half the integral of eps E . E")}),
  };
}

}  // namespace

Physics electric_physics() {
  return {
      .name = "electric",
      .analyses = {Analysis::steady},
      .keys = electric_keys(),
      .fields = field_list(
          {{"voltage"}, vector_field_names("electric_field"), vector_field_names("current_density"), {"joule_heat"}}),
      .default_fields = {"voltage", "electric_field", "current_density", "joule_heat"},
      .bind = bind_as<BoundElectric<Medium::conductor>>,
      .check = [](const Case& input) { electric_case_of(input, Medium::conductor); }};
}

Physics electrostatic_physics() {
  return {.name = "electrostatic",
          .analyses = {Analysis::steady},
          .keys = electrostatic_keys(),
          .fields = field_list({{"voltage"}, vector_field_names("electric_field")}),
          .default_fields = {"voltage", "electric_field"},
          .bind = bind_as<BoundElectric<Medium::dielectric>>,
          .check = [](const Case& input) { electric_case_of(input, Medium::dielectric); }};
}

}  // namespace lobatto
