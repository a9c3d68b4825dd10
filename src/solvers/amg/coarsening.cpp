#include "solvers/amg/coarsening.h"

#include <cmath>
#include <utility>

#include "base/petsc_gpu.h"
#include "operators/displacements.h"
#include "operators/sparse/download.h"
#include "solvers/amg/aggregation.h"
#include "solvers/amg/classical.h"
#include "solvers/amg/level_checks.h"
#include "solvers/amg/petsc_hierarchy.h"

namespace lobatto::amg {
namespace {

/// Such an inverse has 18 MB, which a GPU reads in less time than a sparse level's six launches take.
constexpr int most_dense_rows = 1500;

/// A scalar hierarchy loses no iterations by going on to this size, and its inverse is then much cheaper to make.
constexpr int coarsest_scalar_rows = 400;

/// hypre takes a scalar level of at most so many rows, for which it needs some tens of milliseconds.
constexpr int most_host_rows = 2500;

struct Recipe {
  Strength strength;
  Polynomial smoothing;
};

/// The counts below are iterations of CG to 1e-8. A low threshold coarsens fastest: a box of 54³ cells gets three
/// sparse levels, where a threshold of 0.25 gives four, and both need 7 iterations.
constexpr Recipe for_even_cells{{0.1, 0.9}, {2, 0.2}};

/// Kershaw's mesh at eps = 0.05 takes about 15 iterations, against 55 with a threshold of 0.25 and degree 2.
constexpr Recipe for_stretched_cells{{0.75, 1}, {4, 0.05}};

/// Coarsening stalls where the diagonal dominates, as with a short time step; smoothing alone is then enough.
constexpr Polynomial without_coarser_level{3, 0.05};

/// Whether there are coarse unknowns. If so, their level is added.
bool add_galerkin_level(std::vector<GalerkinLevel>& levels, DistributedMatrix interpolation) {
  if (interpolation.communicator.all(interpolation.own_columns() == 0)) return false;
  GalerkinLevel& fine = levels.back();
  fine.restriction = transposed(interpolation);
  DistributedMatrix coarse = product(*fine.restriction, product(fine.matrix, interpolation));
  fine.interpolation = std::move(interpolation);
  levels.push_back({std::move(coarse)});
  return true;
}

/// PETSc's levels take the place of the last.
void finish_with_petsc(std::vector<GalerkinLevel>& levels, SparseRows rows, const PetscRecipe& recipe,
                       Polynomial smoothing) {
  const DistributedMatrix& last = levels.back().matrix;
  PetscHierarchy built = petsc_hierarchy(std::move(rows), recipe, last.device(), last.communicator);
  levels.back().matrix = std::move(built.matrices[0]);
  for (std::size_t i = 0; i < built.interpolations.size(); ++i) {
    levels.back().restriction = transposed(built.interpolations[i]);
    levels.back().interpolation = std::move(built.interpolations[i]);
    levels.back().smoothing = smoothing;
    levels.push_back({with_full_diagonal(std::move(built.matrices[i + 1]))});
  }
  levels.back().smoothing = without_coarser_level;
  levels.back().is_dense = survey_rows(levels.back().matrix).coupled <= most_dense_rows;
}

void coarsen_scalar(std::vector<GalerkinLevel>& levels, RowSurvey survey) {
  const Recipe recipe = survey.is_stretched ? for_stretched_cells : for_even_cells;
  const bool is_steered = user_steers_hierarchy();
  const int last_own_rows = petsc::has_host_hypre() ? most_host_rows : coarsest_scalar_rows;
  while (!is_steered && survey.coupled > last_own_rows) {
    levels.back().smoothing = recipe.smoothing;
    if (!add_galerkin_level(levels, classical_interpolation(levels.back().matrix, recipe.strength))) {
      levels.back().smoothing = without_coarser_level;
      return;
    }
    survey = survey_rows(levels.back().matrix);
  }
  levels.back().is_dense = survey.coupled <= coarsest_scalar_rows;
  if (levels.back().is_dense) return;
  finish_with_petsc(levels, download_rows(levels.back().matrix), {recipe.strength, coarsest_scalar_rows},
                    recipe.smoothing);
}

/// BoomerAMG, which the user may name, knows only the translations.
void coarsen_solid_with_petsc(std::vector<GalerkinLevel>& levels, const Dofs& displacements) {
  SparseRows rows = download_rows(levels.back().matrix);
  rows.block_size = displacements.components();
  rows.rigid_modes = rigid_modes(displacements);
  const int degree = static_cast<int>(std::lround(4 * displacements.smoothing_effort()));
  // Small aggregates double the set-up, and halve the iterations on a beam whose cells are four times as long as wide.
  finish_with_petsc(levels, std::move(rows), {{0.5, 0.9}, most_dense_rows, displacements.smoothing_effort() < 1.12},
                    {degree, 0.5 / (degree * degree)});
}

void coarsen_solid(std::vector<GalerkinLevel>& levels, const Dofs& displacements) {
  // The aggregates take care of stretched cells, and more steps gain little here.
  const int degree = static_cast<int>(std::lround(4 * std::pow(displacements.smoothing_effort(), 0.3)));
  Aggregation aggregation(displacements);
  do {
    const DistributedMatrix& matrix = levels.back().matrix;
    const JacobiBlocks jacobi = jacobi_blocks(matrix);
    const double largest = largest_eigenvalue(matrix, jacobi);
    levels.back().smoothing = {degree, 0.6 / (degree * degree), 1.1 * largest};
    if (!add_galerkin_level(levels, aggregation.interpolation(matrix, jacobi, largest))) return;
    levels.back().matrix = with_full_diagonal(std::move(levels.back().matrix));
  } while (survey_rows(levels.back().matrix).coupled > most_dense_rows);
  levels.back().is_dense = true;
}

}  // namespace

std::vector<GalerkinLevel> coarsen(DistributedMatrix matrix, const Dofs* displacements) {
  if (!displacements) matrix = without_zeros(std::move(matrix));
  const RowSurvey survey = survey_rows(matrix);
  std::vector<GalerkinLevel> levels;
  levels.push_back({std::move(matrix)});
  if (survey.coupled <= most_dense_rows) {
    levels.back().is_dense = true;
  } else if (!displacements) {
    coarsen_scalar(levels, survey);
  } else if (user_steers_hierarchy()) {
    coarsen_solid_with_petsc(levels, *displacements);
  } else {
    coarsen_solid(levels, *displacements);
  }
  return levels;
}

}  // namespace lobatto::amg
