#include "physics/maxwell/physics.h"

#include <algorithm>
#include <vector>

#include "model/interfaces/ties.h"
#include "model/model.h"
#include "physics/maxwell/fields.h"
#include "physics/maxwell/systems.h"

namespace lobatto {
namespace {

class BoundMaxwell final : public Model {
 public:
  BoundMaxwell(const Case& input, const Mesh& mesh)
      : input_(maxwell_case_of(input)), model_(bind_maxwell_model(input_, mesh)) {
    refuse_tied_seams(input, mesh);
  }

  Observables observables() const override { return maxwell_observables(model_); }

  /// None: bind_maxwell_model checks the quadrature of edge elements itself.
  std::vector<CellMatrix> cell_matrices() const override { return {}; }

  void check_values(int points) const override { check_coefficients(model_, points); }

  Needs needs() const override {
    Needs needs{model_.material_of, {}, {}};
    const std::vector<MaxwellMaterialEntry>& materials = input_.materials;
    for (const MaxwellMaterialEntry& material : materials)
      needs.material_varies.push_back(!material.permeability.is_constant() || !material.reaction.is_constant());

    const auto conducts = [](const MaxwellMaterialEntry& material) { return !material.reaction.is_zero(); };
    MemoryNeeds& memory = needs.memory;
    memory.has_edge_elements = memory.has_own_finest_level = true;
    memory.point_numbers = std::any_of(materials.begin(), materials.end(), conducts) ? 12 : 6;
    // Without a reaction everywhere, a second solver projects the gradients out.
    memory.extra_vectors = std::all_of(materials.begin(), materials.end(), conducts) ? 5.7 : 11;
    if (input_.analysis == Analysis::modal) memory.extra_stored_numbers = 6;
    memory.level_table_bytes = 14;
    memory.hierarchy_on_cpu = {.entry = 25, .row = 110};
    memory.hierarchy_on_gpu = {.entry = 52, .row = 80};
    memory.set_up_on_cpu = {.entry = 58, .row = 150};
    memory.set_up_on_gpu = {.entry = 41, .row = 150};
    return needs;
  }

  AnySystem discretize(Backend& backend) const override {
    if (input_.analysis == Analysis::modal) return make_cavity_modes(model_, backend);
    return make_magnetostatics(model_, backend);
  }

 private:
  MaxwellCase input_;
  MaxwellModel model_;
};

PhysicsKeys maxwell_keys() {
  using namespace schema;
  return {
      .material = record({
          expression().at_least(0).as("reaction", "The c of curl (1/mu curl A) + c A = J.").by_default("0"),
          expression().above(0).as("permeability", "mu.").required(),
          per_direction(expression()).loading().as("current_density", "J."),
          expression()
              .above(0)
              .as("permittivity", "The eps of curl (1/mu curl E) = lambda eps E.")
              .required_by({"modal"}),
      }),
      .boundary = record(
          {per_direction(expression()).loading().as("tangential", "A vector whose tangential part is imposed.")}),
      .report = record({energy_report_key("The magnetic energy")}),
  };
}

}  // namespace

Physics maxwell_physics() {
  return {.name = "maxwell",
          .analyses = {Analysis::steady, Analysis::modal},
          .keys = maxwell_keys(),
          .fields = field_list({vector_field_names("potential"), vector_field_names("flux_density")}),
          .default_fields = {"potential", "flux_density"},
          .bind = bind_as<BoundMaxwell>};
}

}  // namespace lobatto
