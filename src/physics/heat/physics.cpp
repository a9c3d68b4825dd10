#include "physics/heat/physics.h"

#include <utility>
#include <vector>

#include "model/interfaces/tied_model.h"
#include "physics/heat/checks.h"
#include "physics/heat/keys.h"
#include "physics/heat/observables.h"
#include "physics/heat/systems.h"
#include "solvers/earlier_solves.h"
#include "solvers/krylov/gmres.h"
#include "solvers/krylov/gmres_steps.h"

namespace lobatto {
namespace {

class BoundHeat final : public TiedModel {
 public:
  BoundHeat(const Case& input, const Mesh& mesh) : input_(heat_case_of(input)), model_(bind_heat_model(input_, mesh)) {}

  const Ties* ties() const override { return model_.ties.get(); }
  Observables observables() const override { return heat_observables(input_, model_); }

  std::vector<CellMatrix> cell_matrices() const override {
    if (input_.analysis == Analysis::steady) return {CellMatrix::diffusion};
    return {CellMatrix::diffusion, CellMatrix::mass};
  }

  void check_values(int points) const override {
    fix_nodes(model_.fixed, make_space(*model_.mesh, 1));
    if (!model_.is_nonlinear()) check_coefficients(model_, points);
  }

  Needs needs() const override {
    Needs needs = diffusion_needs(input_, *model_.mesh, model_.material_of, model_.conductivities());
    for (std::size_t i = 0; i < model_.materials.size(); ++i)
      if (!model_.materials[i].reaction.is_constant()) needs.material_varies[i] = true;
    needs.seams = model_.seams();

    MemoryNeeds& memory = needs.memory;
    memory.is_symmetric = model_.has_symmetric_jacobian();
    memory.operator_points = model_.points.count_in_operator();
    memory.load_points = model_.points.count_of_loads_alone();
    memory.levels_share_rule = model_.conductivity_may_jump_in_space();
    const bool is_transient = input_.analysis == Analysis::transient;
    if (input_.analysis == Analysis::modal) memory.extra_numbers = 1;
    if (is_transient || model_.varies()) {
      memory.extra_vectors = is_transient ? 19 : 10;
      if (is_transient && !input_.solver.deterministic) memory.extra_vectors += 2 * (EarlierSolves::most + 1);
      if (is_transient && !memory.is_symmetric) memory.checking_vectors = 12;  // of GMRES's longer solves
      memory.has_own_finest_level = true;
    }
    if (is_transient || model_.materials_vary()) {
      ++memory.point_numbers;
      memory.level_points = scalar_level_points(*model_.mesh, 0, 2, true);
      memory.stores_all_cells = model_.materials_vary();
      memory.extra_numbers = model_.materials_vary() ? 3 : 1;
    }
    if (model_.materials_vary()) {
      needs.material_varies = model_.needs_general_laws();
      memory.affine_point_numbers = 2;
    }
    if (model_.melts_at_nodes()) {
      memory.extra_vectors += 4;  // of the preconditioner
      ++memory.extra_numbers;     // the nodes' shares and slopes, which are fewer than the points
    }
    if (model_.carries_heat()) {
      const int dimension = model_.mesh->dimension;
      memory.has_convection = true;
      // The factors of the Jacobian's two parts, and those of the approximation in FP32.
      memory.extra_numbers += (1 + dimension) * (1 + dimension) + dimension + 1.5 * kernels::symmetric_size(dimension);
      memory.checking_vectors = 2 * (Gmres::longest_cycle + most_gmres_steps);
    }
    return needs;
  }

  AnySystem discretize(Backend& backend) const override {
    DiscreteHeat heat(input_, model_, backend);
    if (model_.coupling != nullptr) {
      const std::vector<double> typical(heat.level.dofs->size(), model_.typical_temperature);
      heat.coupled_physics =
          model_.coupling->begin({.space = heat.level.dofs->shared_space(), .values = typical}, backend);
    }
    if (input_.analysis == Analysis::modal) return make_heat_modes(std::move(heat));
    if (input_.analysis == Analysis::transient) return make_transient_heat(std::move(heat));
    // A linear model with contacts needs the preconditioner of the nonlinear equations, and takes one Newton step.
    if (model_.varies() || !model_.contacts.empty() || model_.has_resistive_ties() || model_.coupling != nullptr)
      return make_nonlinear_heat(std::move(heat));
    return make_linear_heat(std::move(heat));
  }

 private:
  HeatCase input_;
  HeatModel model_;
};

}  // namespace

Physics heat_physics() {
  return {.name = "heat",
          .analyses = {Analysis::steady, Analysis::transient, Analysis::modal},
          .keys = heat_keys(),
          .fields = field_list({{"temperature"}, vector_field_names("heat_flux"), {"liquid_fraction"}}),
          .default_fields = {"temperature", "heat_flux"},
          .bind = bind_as<BoundHeat>,
          .check = [](const Case& input) { heat_case_of(input); },
          .upgrade = drop_released_absolute_zero,
          .solves_temperature = true};
}

}  // namespace lobatto
