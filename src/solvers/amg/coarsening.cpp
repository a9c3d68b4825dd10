#include "solvers/amg/coarsening.h"

#include <fmt/core.h>
#include <petscksp.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/log.h"
#include "solvers/amg/solid_matrix.h"

namespace lobatto::amg {
namespace {

using petsc::check;

/// Such an inverse has 18 MB, which a GPU reads in less time than a sparse level's six launches take.
constexpr int most_dense_rows = 1500;

constexpr const char* options_prefix = "coarse_";

struct Recipe {
  const char* strong_threshold;
  const char* max_row_sum;
  Polynomial smoothing;
  bool aggregates = false;
  bool in_large_aggregates = true;
};

/// The counts below are iterations of CG to 1e-8. A low threshold coarsens fastest: a box of 54³ cells gets three
/// sparse levels, where a threshold of 0.25 gives four, and both need 7 iterations. With aggressive coarsening the box
/// needs 12, and tetrahedra need 16 instead of 9.
constexpr Recipe for_even_cells{"0.1", "0.9", {2, 0.2}};

/// Kershaw's mesh at eps = 0.05 takes 15 iterations, against 55 with a threshold of 0.25 and degree 2.
constexpr Recipe for_stretched_cells{"0.7", "1", {3, 0.08}};

/// Smoothed aggregation carries the rigid motions down; BoomerAMG, which the user may name, only the translations.
/// Small aggregates double the set-up, and halve the iterations on a beam whose cells are four times as long as wide.
Recipe for_solids(double effort) {
  const int degree = static_cast<int>(std::lround(4 * effort));
  return {.strong_threshold = "0.5",
          .max_row_sum = "0.9",
          .smoothing = {degree, 0.5 / (degree * degree)},
          .aggregates = true,
          .in_large_aggregates = effort < 1.12};
}

/// Coarsening stalls where the diagonal dominates, as with a short time step; smoothing alone is then enough.
constexpr Polynomial without_coarser_level{3, 0.05};

/// Stretched quadrilaterals and hexahedra, and high degrees, show as positive entries off the diagonal.
Recipe choose_recipe(const SparseRows& matrix, const Communicator& communicator) {
  if (matrix.block_size > 1) return for_solids(matrix.smoothing_effort);
  constexpr double large = 0.4;  // of the diagonal; a brick that is twice as long as wide has a third
  std::int64_t coupled = 0, stretched = 0;
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    double diagonal = 0, positive = 0, negative = 0;
    for (std::int64_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      if (matrix.columns[k] == matrix.first_row + row) diagonal = matrix.values[k];
      positive += std::max(matrix.values[k], 0.0);
      negative += std::min(matrix.values[k], 0.0);
    }
    coupled += negative < 0 ? 1 : 0;
    stretched += positive - diagonal > large * diagonal ? 1 : 0;
  }
  return communicator.sum(10 * stretched - coupled) > 0 ? for_stretched_cells : for_even_cells;
}

struct Option {
  std::string name, value;
};

std::vector<Option> default_options(const Recipe& recipe, bool is_split) {
  const std::string coarsest = std::to_string(most_dense_rows);
#ifdef PETSC_HAVE_HYPRE
  constexpr const char* type = PCHYPRE;
#else
  constexpr const char* type = PCGAMG;
  [[maybe_unused]] static const bool announced =
      (log::notice("this PETSc has no hypre; using its GAMG, which may take more iterations"), true);
#endif
  return {
      {"pc_type", recipe.aggregates ? PCGAMG : type},
      // PMIS uses less memory, but the cube then needs 9 iterations instead of 7.
      {"pc_hypre_boomeramg_coarsen_type", "HMIS"},
      {"pc_hypre_boomeramg_interp_type", "ext+e-mm"},  // as good as ext+i, and quicker to build
      // With 3 entries in a row of the interpolation, 9 iterations are needed instead of 6. Coarse points are chosen
      // less well at partition boundaries, so on several ranks even 4 entries need 11 iterations instead of 9.
      {"pc_hypre_boomeramg_P_max", is_split ? "6" : "4"},
      {"pc_hypre_boomeramg_strong_threshold", recipe.strong_threshold},
      {"pc_hypre_boomeramg_max_row_sum", recipe.max_row_sum},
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
  DefaultOptions(const Recipe& recipe, bool is_split) {
    for (const Option& option : default_options(recipe, is_split)) {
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

std::vector<double> positive_diagonal(const SparseRows& matrix) {
  std::vector<double> diagonal(matrix.rows());
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    for (std::int64_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      if (!std::isfinite(matrix.values[k])) throw not_positive_definite();
      if (matrix.columns[k] == matrix.first_row + row) diagonal[row] = matrix.values[k];
    }
    if (diagonal[row] <= 0) throw not_positive_definite();
  }
  return diagonal;
}

/// Drops the entries that are zero but for rounding, as 6 of a row's 27 are on cubes, and adds them to the diagonal to
/// keep the row sums. In another rank's columns it drops only exact zeros, since that rank's diagonal is not known
/// here.
petsc::CompressedRows without_zeros(const SparseRows& matrix) {
  constexpr double negligible = 1e-12;
  const std::vector<double> diagonal = positive_diagonal(matrix);
  petsc::CompressedRows kept;
  kept.columns.reserve(matrix.columns.size());
  kept.values.reserve(matrix.values.size());
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    std::size_t diagonal_place = 0;
    double dropped = 0;
    for (std::int64_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k) {
      const std::int64_t column = matrix.columns[k] - matrix.first_row;
      const double scale = column >= 0 && column < matrix.rows() ? std::min(diagonal[row], diagonal[column]) : 0;
      if (std::abs(matrix.values[k]) <= negligible * scale) {
        dropped += matrix.values[k];
        continue;
      }
      if (column == row) diagonal_place = kept.values.size();
      kept.columns.push_back(static_cast<PetscInt>(matrix.columns[k]));
      kept.values.push_back(matrix.values[k]);
    }
    kept.values[diagonal_place] += dropped;
    kept.offsets.push_back(static_cast<PetscInt>(kept.values.size()));
  }
  return kept;
}

petsc::Matrix finest_matrix(const SparseRows& matrix, const Communicator& communicator) {
  petsc::require_index_range(matrix, communicator);
  if (matrix.block_size > 1) {
    communicator.together([&] { positive_diagonal(matrix); });
    return petsc::copy_solid_matrix(matrix, communicator);
  }
  petsc::CompressedRows rows;
  communicator.together([&] { rows = without_zeros(matrix); });
  return petsc::copy_matrix(rows, communicator);
}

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

std::vector<HostLevel> coarsen(const SparseRows& matrix, const Communicator& communicator) {
  std::vector<HostLevel> levels(1);
  levels[0].matrix = finest_matrix(matrix, communicator);
  Mat finest = levels[0].matrix.get();
  if (is_small(finest, communicator)) return levels;

  petsc::Owned<PC, PCDestroy> pc;
  check(PCCreate(communicator.handle(), pc.out()));
  check(PCSetOptionsPrefix(pc.get(), options_prefix));
  check(PCSetOperators(pc.get(), finest, finest));
  const Recipe recipe = choose_recipe(matrix, communicator);
  const DefaultOptions defaults(recipe, communicator.size() > 1);
  petsc::check_options(PCSetFromOptions(pc.get()));
  petsc::check_options(PCSetUp(pc.get()));
  std::vector<petsc::Matrix> interpolations = take(PCGetInterpolations, pc.get());
  std::vector<petsc::Matrix> matrices = take(PCGetCoarseOperators, pc.get());
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    levels.back().interpolation = std::move(interpolations[i]);
    levels.back().smoothing = recipe.smoothing;
    levels.emplace_back().matrix = std::move(matrices[i]);
    if (recipe.aggregates) petsc::fill_empty_rows(levels.back().matrix.get());
  }
  levels.back().smoothing = without_coarser_level;
  return levels;
}

bool is_small(Mat matrix, const Communicator& communicator) {
  std::int64_t coupled = 0;
  petsc::for_each_row(matrix, [&](std::span<const double> values) { coupled += values.size() > 1 ? 1 : 0; });
  return communicator.sum(coupled) <= most_dense_rows;
}

Error not_positive_definite() {
  return {ExitStatus::not_converged,
          {},
          "the multigrid's coarse matrix is singular or not positive definite",
          "Check that the material properties are positive, and that a boundary condition holds every part of the "
          "mesh."};
}

}  // namespace lobatto::amg
