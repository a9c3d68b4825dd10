#include "solvers/amg/petsc_hierarchy.h"

#include <fmt/core.h>
#include <petscksp.h>

#include <string>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "base/petsc_gpu.h"
#include "solvers/amg/petsc_objects.h"

namespace lobatto::amg {
namespace {

using petsc::check;

constexpr const char* options_prefix = "coarse_";

struct Option {
  std::string name, value;
};

std::vector<Option> default_options(const PetscRecipe& recipe, bool is_solid, bool is_split) {
  const std::string coarsest = std::to_string(recipe.coarsest_rows);
#ifdef PETSC_HAVE_HYPRE
  constexpr const char* type = PCHYPRE;
#else
  constexpr const char* type = PCGAMG;
  [[maybe_unused]] static const bool announced =
      (log::notice("this PETSc has no hypre; using its GAMG, which may take more iterations"), true);
#endif
  return {
      {"pc_type", is_solid ? PCGAMG : type},
      // PMIS uses less memory, but the cube then needs 9 iterations instead of 7. On a GPU, hypre has no other.
      {"pc_hypre_boomeramg_coarsen_type", petsc::has_host_hypre() ? "HMIS" : "PMIS"},
      {"pc_hypre_boomeramg_interp_type", "ext+e-mm"},  // as good as ext+i, and quicker to build
      // With 3 entries in a row of the interpolation, 9 iterations are needed instead of 6. Coarse points are chosen
      // less well at partition boundaries, so on several ranks even 4 entries need 11 iterations instead of 9.
      {"pc_hypre_boomeramg_P_max", is_split ? "6" : "4"},
      {"pc_hypre_boomeramg_strong_threshold", std::to_string(recipe.strength.threshold)},
      {"pc_hypre_boomeramg_max_row_sum", std::to_string(recipe.strength.max_row_sum)},
      {"pc_hypre_boomeramg_max_coarse_size", coarsest},
      {"pc_hypre_boomeramg_relax_type_all", "Jacobi"},  // never applied, and it needs no set-up
      {"pc_gamg_coarse_eq_limit", coarsest},
      // This keeps each aggregate within one material. A body with a soft layer then needs 15 iterations instead of 76.
      {"pc_gamg_threshold", "0.01"},
      {"pc_gamg_aggressive_coarsening", recipe.in_large_aggregates ? "1" : "0"},
      {"mg_levels_ksp_type", "richardson"},  // neither these nor the next are applied, so they need no set-up
      {"mg_levels_pc_type", "none"},
      {"mg_coarse_pc_type", "none"},
  };
}

/// Puts our choices among PETSc's options for as long as it lives, where the user has made none.
class DefaultOptions {
 public:
  explicit DefaultOptions(const std::vector<Option>& options) {
    for (const Option& option : options) {
      const std::string name = fmt::format("-{}{}", options_prefix, option.name);
      if (petsc::user_gave(name.c_str())) continue;
      check(PetscOptionsSetValue(nullptr, name.c_str(), option.value.c_str()));
      added_.push_back(name);
    }
  }
  DefaultOptions(const DefaultOptions&) = delete;
  DefaultOptions& operator=(const DefaultOptions&) = delete;
  ~DefaultOptions() {
    for (const std::string& name : added_) static_cast<void>(PetscOptionsClearValue(nullptr, name.c_str()));
  }

 private:
  std::vector<std::string> added_;
};

/// Takes over what PCGetInterpolations or PCGetCoarseOperators returns, and puts it finest first.
std::vector<petsc::Matrix> take(PetscErrorCode (*get)(PC, PetscInt*, Mat**), PC pc) {
  PetscInt levels = 0;
  Mat* handles = nullptr;
  if (petsc::refused(get(pc, &levels, &handles)))
    throw input_error({}, "-coarse_pc_type names a method that builds no hierarchy", "Use hypre or gamg.");
  std::vector<petsc::Matrix> matrices(levels - 1);
  for (PetscInt i = 0; i < levels - 1; ++i) *matrices[i].out() = handles[levels - 2 - i];
  check(PetscFree(handles));
  return matrices;
}

}  // namespace

bool user_steers_hierarchy() { return petsc::user_gave_any(fmt::format("-{}pc_", options_prefix)); }

PetscHierarchy petsc_hierarchy(SparseRows matrix, const PetscRecipe& recipe, Device& device,
                               const Communicator& communicator) {
  const DefaultOptions defaults(default_options(recipe, matrix.block_size > 1, communicator.size() > 1));
  const petsc::Matrix finest = petsc::copy_matrix(std::move(matrix), communicator);
  petsc::Owned<PC, PCDestroy> pc;
  check(PCCreate(communicator.handle(), pc.out()));
  check(PCSetOptionsPrefix(pc.get(), options_prefix));
  check(PCSetOperators(pc.get(), finest.get(), finest.get()));
  petsc::check_options(PCSetFromOptions(pc.get()));
  petsc::check_options(PCSetUp(pc.get()));
  PetscHierarchy hierarchy;
  hierarchy.matrices.push_back(petsc::to_device(finest.get(), device, communicator));
  for (const petsc::Matrix& interpolation : take(PCGetInterpolations, pc.get()))
    hierarchy.interpolations.push_back(petsc::to_device(interpolation.get(), device, communicator));
  for (const petsc::Matrix& coarse : take(PCGetCoarseOperators, pc.get()))
    hierarchy.matrices.push_back(petsc::to_device(coarse.get(), device, communicator));
  return hierarchy;
}

}  // namespace lobatto::amg
